// Entries for mcp.json, and ways to use their tools without going through the screens.
import { join } from "node:path";
import { ROOT } from "./app.mjs";
import { until } from "./processes.mjs";

export const DEMO = { command: "midcall", args: ["demo"] };
export const OFFERED_DEMO = { ...DEMO, gateway: true, review: { create_issue: ["title", "body"] } };

export function scripted(...flags) {
  return { command: process.execPath, args: [join(ROOT, "tests/servers/scripted.mjs"), ...flags] };
}

/** Sends a Tauri command from the page. Gives `{ value }` or `{ refused }`. */
export function invoke(app, command, args) {
  const send = (command, args) =>
    window.__TAURI_INTERNALS__.invoke(command, args).then(
      (value) => ({ value }),
      (refused) => ({ refused }),
    );
  return app.page.evaluate(send, command, args);
}

export async function rpc(app, request) {
  const { value: reply, refused } = await invoke(app, "rpc", { request });
  if (refused) throw new Error(JSON.stringify(refused));
  return reply.value;
}

/** Waits until the server lists the tool. */
export function openTool(app, server, name) {
  const target = { server, kind: "tool", name };
  return until(`${server}'s ${name}`, async () => ({ target, ...(await rpc(app, { type: "openArguments", target })) }));
}

/** `args` has text values only. */
export async function startTool(app, server, name, args = {}) {
  const { target, form } = await openTool(app, server, name);
  const index = (key) => form.fields.findIndex((field) => field.name === key);
  const draft = Object.entries(args).map(([key, text]) => [index(key), { type: "text", text }]);
  await rpc(app, { type: "startCall", target, draft });
}
