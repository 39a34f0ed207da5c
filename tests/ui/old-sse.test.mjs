// Servers on the HTTP+SSE transport of 2024, as the official TypeScript SDK serves it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { nodeServer, openApp } from "./harness.mjs";

async function openWith(serversAt) {
  const { command, args } = nodeServer("old_sse.mjs");
  const server = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void server.kill());
  const [origin] = await once(createInterface(server.stdout), "line");
  const app = await openApp({ servers: serversAt(origin) });
  const latest = (pick) => expect.poll(async () => JSON.stringify(pick(await app.snapshot())) ?? "");
  const stateOf = (name) => latest(({ servers }) => servers.find((it) => it.name === name)?.state);
  async function answer(text) {
    await latest(({ questions }) => questions).toContain("Who is it?");
    const [{ id, attempt }] = (await app.snapshot()).questions;
    await app.rpc({ type: "answer", id, attempt, answer: { type: "submit", draft: [[0, { type: "text", text }]] } });
  }
  return { ...app, origin, latest, stateOf, answer };
}

test("an old server asks questions, by its type or by a bare URL, and gets the entry's headers", async () => {
  const { startTool, latest, stateOf, answer } = await openWith((origin) => ({
    typed: { type: "sse", url: `${origin}/keyed`, headers: { "X-Key": "k" } },
    bare: { url: `${origin}/sse` },
  }));
  for (const server of ["typed", "bare"]) {
    await startTool(server, "ask");
    await answer(server);
    await latest(({ calls }) => calls).toContain(`Hello, ${server}`);
  }
  const id = await startTool("bare", "hang_up");
  await latest(({ calls }) => calls.find((call) => call.id === id)?.state).toContain("failed");
  await stateOf("bare").toContain("connected");
});

test("an answer whose POST fails is kept, and can be sent again", async () => {
  const { page, startTool, latest, answer } = await openWith((origin) => ({
    s: { type: "sse", url: `${origin}/sse` },
  }));
  await startTool("s", "ask_flaky");
  await answer("Ada");
  await latest(({ questions }) => questions).toMatch(/^(?=.*503)(?=.*"Ada")/);
  await page.getByRole("dialog").getByText(/503/).waitFor();
  await answer("Ada");
  await latest(({ calls }) => calls).toContain("Hello, Ada");
});

test("an endpoint on another origin gets nothing, and a wrong URL keeps its own error", async () => {
  const { origin, stateOf } = await openWith((origin) => ({
    typed: { type: "sse", url: `${origin}/elsewhere` },
    bare: { url: `${origin}/elsewhere` },
    wrong: { url: `${origin}/nothing` },
    keyless: { type: "sse", url: `${origin}/keyed` },
  }));
  await stateOf("typed").toContain(`outside ${origin}`);
  await stateOf("bare").toContain(`outside ${origin}`);
  await stateOf("wrong").toContain("HTTP 404");
  await stateOf("keyless").toContain("HTTP 403");
  expect(await (await fetch(`${origin}/strays`)).text()).toBe("0");
});
