// What goes wrong with a server, and the wait until it works again.
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, inTime } from "./waiting.mjs";

export function faultsFor({ bridge, seen, fleet, routes }) {
  /** The call's last state, or `undefined` if it did not start or end. */
  async function run(server, tool) {
    const call = await routes[server.wrapper ? "wrapper" : "direct"](server, tool).catch(() => undefined);
    return call && inTime(call.ended);
  }

  // Each edit of the file waits for the host to have seen the one before.
  let edits = Promise.resolve();
  function inTurn(edit) {
    edits = edits.then(edit);
    return edits;
  }

  async function editFile(server, change, isSeen) {
    Object.assign(server, change);
    fleet.writeConfig();
    if (!(await eventually(isSeen))) throw new Error(`The host did not notice the edit of ${server.name}.`);
  }

  const faults = {
    async crash(server, random) {
      if (!server.remote) return run(server, "die");
      await server.remote.crash();
      await sleep(random.between(0, 400));
      await server.remote.start();
    },
    drop: (server) => (server.remote ? server.remote.cutConnections() : run(server, "hang_up")),
    restart: ({ name }) => bridge.rpc({ type: "restartServer", name }),
    disable: ({ name }, random) =>
      inTurn(async () => {
        await bridge.rpc({ type: "enableServer", name, enabled: false });
        await sleep(random.between(0, 100));
        await bridge.rpc({ type: "enableServer", name, enabled: true });
      }),
    edit(server) {
      const before = seen.starts.get(server.name);
      const isReplaced = () => seen.starts.get(server.name) !== before;
      return inTurn(() => editFile(server, { generation: server.generation + 1 }, isReplaced));
    },
    remove: (server) =>
      inTurn(async () => {
        await editFile(server, { listed: false }, () => !seen.servers.has(server.name));
        await editFile(server, { listed: true }, () => seen.servers.has(server.name));
      }),
  };

  const ofWrapped = { crash: faults.crash, drop: faults.drop, "AI app quits": ({ wrapper }) => wrapper.close() };

  /** Resolves to whether the server answers again. */
  async function recover(server) {
    const state = await eventually(async () => {
      await server.wrapper?.open();
      const shown = seen.servers.get(server.name);
      // After seven quick failures a command waits for the person.
      if (shown?.type === "failed" && shown.retryAt === null) await faults.restart(server);
      const state = await run(server, "status");
      return state?.type === "done" && state;
    });
    if (state) server.pid = JSON.parse(state.result.blocks[0].text).pid;
    return Boolean(state);
  }

  return { faultsOf: (server) => (server.wrapper ? ofWrapped : faults), recover };
}
