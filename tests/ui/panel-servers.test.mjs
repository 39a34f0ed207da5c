// Each server in the guide gets its `_meta` to a frame, and the frame's answer back. The host alone shows that.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { guideServer, guideSource } from "../packs/guide.mjs";
import { puppetWith } from "../packs/support.mjs";
import { startBridge } from "./bridge.mjs";

const [OLD, NEW] = ["2025-11-25", "2026-07-28"];
const OLD_PYTHON = guideSource("FastMCP 2 and Python SDK 1");
const SERVERS = [
  ["FastMCP 4", [OLD, NEW], "fastmcp4_server"],
  ["Python SDK 2", [OLD, NEW], "py_mcp2"],
  ["TypeScript SDK 2", [OLD, NEW]],
  ["TypeScript SDK 1", [OLD]],
  ["Python SDK 1", [OLD], "py_mcp1", OLD_PYTHON],
  ["FastMCP 2", [OLD], "fastmcp2_server", OLD_PYTHON.replace("from mcp.server.fastmcp ", "from fastmcp ")],
].flatMap(([name, protocols, python, source = guideSource(name)]) =>
  protocols.map((protocol) => ({ name, protocol, python, source })),
);
const FIVE = JSON.stringify({ action: "accept", content: { rating: 5 } });

async function hostWith(imports) {
  const home = mkdtempSync(join(tmpdir(), "midcall-guide-"));
  writeFileSync(join(home, "mcp.json"), JSON.stringify({ mcpServers: { imports } }));
  const host = startBridge(home);
  onTestFinished(async () => {
    await host.stop();
    rmSync(home, { recursive: true });
  });
  await expect.poll(() => host.listsTools("imports")).toBe(true);
  return {
    ...host,
    /** Runs the tool, has `answer` deal with its question, and gives the result's text. */
    async feedback(answer) {
      const call = await host.startTool("imports", "feedback");
      await expect.poll(async () => (await host.snapshot()).questions).toHaveLength(1);
      await answer((await host.snapshot()).questions[0]);
      const state = async () => (await host.snapshot()).calls.find(({ id }) => id === call).state;
      await expect.poll(state).toMatchObject({ type: "done" });
      return (await state()).result.blocks[0].text;
    },
  };
}

test.each(SERVERS)("the guide's server on $name, in $protocol", async ({ source, ...how }) => {
  const { rpc, feedback } = await hostWith(guideServer(source, how));
  await rpc({ type: "installPack", path: puppetWith({ handlers: ["my-pack:feedback"] }), replace: false });
  const replying = (result) => async (question) => {
    const { id, panel } = question;
    if (panel.type === "consent") {
      const { name: server, identity } = panel.server;
      await rpc({ type: "setPackAccess", pack: panel.packId, server, identity, access: "allowed" });
    }
    const { frame, params } = await rpc({ type: "openPanel", subject: { type: "question", id } });
    expect(params._meta.handlerType).toBe("my-pack:feedback");
    await rpc({ type: "answerPanel", frame, result });
  };
  expect(await feedback(replying(FIVE))).toBe("Rated 5 of 5");
  expect(await feedback(replying('{"action":"decline"}'))).toBe("Not rated");
});

test.each([OLD, NEW])("the guide's server that sends its page, in %s", async (protocol) => {
  const files = { "my-pack.app.html": "<p>The page" };
  const host = await hostWith(guideServer(guideSource("Send the page with the question"), { protocol, files }));
  const apps = async (request) => (await host.rpc({ type: "app", request })).value;
  async function answer({ id }) {
    const open = () => apps({ type: "open", subject: { type: "question", id, inPrompt: false }, retry: false });
    const { identity } = await open();
    await apps({ type: "decide", server: "imports", identity, decision: { type: "allow", domains: [] } });
    const { frame, url } = await open();
    expect((await host.panelPage(url)).body).toContain("<p>The page");
    await apps({ type: "answer", frame, result: FIVE });
  }
  expect(await host.feedback(answer)).toBe("Rated 5 of 5");
});
