// The servers of docs/panel-servers.md, taken from the page itself.
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "../ui/bridge.mjs";

export function guideSource(heading) {
  const sections = readFileSync(join(ROOT, "docs/panel-servers.md"), "utf8").split(/^## /m);
  const section = sections.find((text) => text.split(/\r?\n/, 1)[0] === heading);
  return /```\w+\s(.*?)```/s.exec(section)[1];
}

/** The `mcp.json` entry that runs `source` on one of the test servers' Pythons, or else on Node, beside `files`. */
export function guideServer(source, { python, protocol, files = {} }) {
  const folder = mkdtempSync(join(tmpdir(), "midcall-guide-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const script = python ? "server.py" : "server.mjs";
  for (const [name, text] of Object.entries({ ...files, [script]: source })) writeFileSync(join(folder, name), text);
  symlinkSync(join(ROOT, "tests/node_modules"), join(folder, "node_modules"), "junction");
  const installed = JSON.parse(readFileSync(join(ROOT, "target/test-tools/servers.json"), "utf8"));
  const env = { FASTMCP_CHECK_FOR_UPDATES: "off", FASTMCP_TELEMETRY_MODE: "off" };
  return {
    command: python ? installed[python].command : process.execPath,
    args: [join(folder, script)],
    env,
    protocol,
  };
}
