// The three ways in which a call starts. Each gives `{ ended, stop }`, where `ended` resolves to the call's last state.

export function routesFor(bridge, seen, model) {
  async function direct(server, tool, args) {
    const id = await bridge.startTool(server.name, tool, args);
    return { ended: seen.call(id).ended, stop: () => bridge.ask({ type: "stopCall", id }) };
  }

  /** Its state is what the model was told. */
  async function chat(server, tool, args) {
    const ask = async (request) => (await bridge.rpc({ type: "chat", request })).value;
    const text = JSON.stringify({ name: `${server.name}__${tool}`, arguments: JSON.stringify(args) });
    const id = await ask({ type: "send", id: null, provider: model.name, text });
    const ended = seen.turn(id).ended.then(() => {
      const told = model.toldAfter(text);
      if (told === undefined) return { type: "stopped" };
      return told.startsWith("{") ? done({ content: [{ text: told }] }) : { type: "failed", message: told };
    });
    return { ended, stop: () => ask({ type: "stop", id }) };
  }

  async function wrapper(server, tool, args) {
    const { reply, cancel } = server.wrapper.call(tool, args);
    const stateOf = ({ result, error }) => (result ? done(result) : { type: error ? "failed" : "stopped", ...error });
    return { ended: reply.then(stateOf), stop: cancel };
  }

  return { direct, chat, wrapper };
}

const done = ({ content, isError }) => ({ type: "done", result: { isError, blocks: content } });
