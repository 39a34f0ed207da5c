// A model for Codex and Gemini CLI, on loopback. It makes the tool calls that it is given, one for each turn.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Each reads what the tools have returned so far from a request, and words the next call or the closing line. */
const PROTOCOLS = {
  responses: {
    results: ({ input }) => input.filter((item) => item.type === "function_call_output").map((item) => item.output),
    tools: ({ tools }) =>
      tools.flatMap((group) => group.tools?.map(({ name }) => ({ name, namespace: group.name })) ?? []),
    reply(turn, tool, args) {
      const item = tool
        ? { type: "function_call", call_id: `call-${turn}`, ...tool, arguments: JSON.stringify(args) }
        : { type: "message", role: "assistant", id: "closing", content: [{ type: "output_text", text: "Done." }] };
      const response = { id: `turn-${turn}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
      return [
        { type: "response.created", response },
        { type: "response.output_item.done", item },
        { type: "response.completed", response },
      ];
    },
  },
  streamGenerateContent: {
    results: ({ contents }) =>
      contents.flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse?.response ?? [])),
    tools: ({ tools }) => tools.flatMap((group) => group.functionDeclarations ?? []),
    reply(_turn, tool, args) {
      const part = tool ? { functionCall: { name: tool.name, args } } : { text: "Done." };
      return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
    },
  },
};

/**
 * `calls` has a `[server, tool, arguments]` for each turn. `results` fills with what the model is told of each, as
 * JSON text. The port also serves as a proxy that lets nothing through.
 */
export async function startModel(calls) {
  const model = { results: [], missing: [] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const protocol = request.url.startsWith("/") && PROTOCOLS[/(\w+)(\?|$)/.exec(request.url)?.[1]];
    if (!protocol) return response.writeHead(404).end("{}");
    const asked = JSON.parse(body);
    model.results = protocol.results(asked).map((result) => JSON.stringify(result));
    const turn = model.results.length;
    const [owner, name, args] = calls[turn] ?? [];
    const isWanted = (tool) => new RegExp(`${owner}_+${name}$`).test(`${tool.namespace}_${tool.name}`);
    const tool = name && protocol.tools(asked).find(isWanted);
    if (name && !tool) model.missing.push(`${owner}: ${name}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol.reply(turn, tool, args)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}
