import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { CLIENTS, startClient } from "../clients/start.mjs";
import { openApp, scripted } from "./harness.mjs";

const request = JSON.stringify({
  message: "Who?",
  requestedSchema: { type: "object", properties: { name: { type: "string", title: "Name" } }, required: ["name"] },
});
const accepted = JSON.stringify({ action: "accept", content: { name: "Ada" } });

async function answer(page) {
  await page.getByRole("dialog").getByRole("textbox", { name: "Name" }).fill("Ada");
  await page.getByRole("button", { name: "Submit" }).click();
}

test.each(CLIENTS)("%s reads a handle for a tool with an output schema, and collects it", async (name) => {
  const app = await openApp({ servers: { s: { ...scripted(), gateway: true } } });
  const client = startClient(name, app.home, { flags: ["--patience", "1"] });
  const tool = (await client.list()).tools.find((listed) => listed.outputSchema);
  const waiting = await client.call(tool.name, { request });
  expect(waiting.isError).toBe(true);
  const [{ protocol }] = (await app.snapshot()).clients.filter((connected) => connected.name === name);
  expect(protocol).toContain(name.split(" ")[1]);

  await answer(app.page);
  const collect = () => client.call("midcall__wait", { handle: waiting._meta["midcall/handle"] });
  await expect.poll(async () => (await collect()).content[0].text).toBe(accepted);
});

test("a TypeScript client on its default timeout gets an answer given after 60 s, and the tool runs once", async () => {
  const folder = await mkdtemp(join(tmpdir(), "midcall-frames-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const log = join(folder, "frames");
  const app = await openApp({ servers: { s: { ...scripted("--log", log), protocol: "2025-11-25", gateway: true } } });
  const client = startClient("TypeScript 2025", app.home);
  await client.list();

  const pastTheTimeout = sleep(62_000);
  const waiting = await client.call("s__ask", { request });
  expect(waiting.content[0].text).toContain("still waiting for the user");
  const collected = client.call("midcall__wait", { handle: waiting._meta["midcall/handle"] });
  await pastTheTimeout;
  await answer(app.page);
  expect((await collected).content[0].text).toBe(accepted);
  expect(readFileSync(log, "utf8").match(/tools\/call/g)).toHaveLength(1);
});
