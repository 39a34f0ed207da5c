// Each server in the guide gets the template's panel, and its answer.
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { guideServer, guideSource } from "../packs/guide.mjs";
import { puppetWith } from "../packs/support.mjs";
import { openWithPack, panelOf } from "./panel.support.mjs";
import { built, SDK } from "./sdk.support.mjs";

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

let html;
beforeAll(async () => {
  html = await built(readFileSync(`${SDK}template/react/src/panel.tsx`, "utf8"));
});

test.each(SERVERS)("the guide's server on $name, in $protocol", async ({ source, ...how }) => {
  const path = puppetWith({ html, handlers: ["my-pack:feedback"] });
  const app = await openWithPack({ path, servers: { imports: guideServer(source, how) } });
  const rated = await app.startTool("imports", "feedback");
  const panel = await panelOf(app);
  await panel.getByRole("slider").press("End");
  await panel.getByRole("button", { name: "Send" }).click();
  expect((await app.resultOf(rated)).blocks[0].text).toBe("Rated 5 of 5");

  const declined = await app.startTool("imports", "feedback");
  await app.button("Decline").click();
  expect((await app.resultOf(declined)).blocks[0].text).toBe("Not rated");
});
