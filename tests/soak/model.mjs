// A scripted model on loopback, with OpenAI's API. It makes the call that the message spells out, and notes the result.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export async function startModel() {
  const told = new Map();

  function reply({ messages }) {
    const [asked, last] = [messages.find(({ role }) => role === "user").content, messages.at(-1)];
    if (last.role !== "tool") {
      const call = { index: 0, id: "call-1", type: "function", function: JSON.parse(asked) };
      return [{ delta: { tool_calls: [call] } }, { delta: {}, finish_reason: "tool_calls" }];
    }
    told.set(asked, last.content);
    return [...["That ", "is ", "**done**."].map((content) => ({ delta: { content } })), { finish_reason: "stop" }];
  }

  const server = createServer(async (request, response) => {
    // A turn that is stopped cuts its request.
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const events = reply(body).map((choice) => JSON.stringify({ choices: [{ index: 0, delta: {}, ...choice }] }));
    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
    response.end([...events, "[DONE]"].map((data) => `data: ${data}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    name: "scripted",
    entry: { api: "openai", url: `http://127.0.0.1:${server.address().port}`, model: "soak", propose: false },
    toldAfter: (message) => told.get(message),
    close: () => server.close().closeAllConnections(),
  };
}
