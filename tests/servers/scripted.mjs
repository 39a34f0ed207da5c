// A server that does what its arguments say, for requests and faults that the real SDKs cannot produce.
// It speaks both eras, on stdio or (with --http) on a loopback port whose URL it prints on stdout.
//
// Flags: --era 2025|2026 (only that one)    --discover exit|hang|empty|500    --banner (noise on stdout)
//        --log FILE (each frame received)   --page-size N    --extra-tools N   --start-delay MS
//        --start-on FILE (reads nothing until FILE appears)
//        --fail-answers N (HTTP 500 to the first N POSTs that carry an answer)
//        --fail-with STATUS (that status instead, with a JSON-RPC error as its body)
//        --stubborn FILE (outlives stdin and SIGTERM, as does its child; both ids go to FILE)
//        --json (with --http: replies are plain JSON)   --sse (with --http: the old HTTP+SSE transport)
//        --tools FILE (a module whose `tools` are served as well)
// The tools are listed in scripted/tools.mjs. `ask` takes a question's params as JSON text and returns the answer.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { cue } from "./scripted/cue.mjs";
import { flags } from "./scripted/flags.mjs";
import { tools } from "./scripted/tools.mjs";
import { serveHttp, serveStdio } from "./scripted/transports.mjs";

if (flags.stubborn) {
  const linger = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 120000)";
  const child = spawn(process.execPath, ["-e", linger], { stdio: "ignore" });
  process.on("SIGTERM", () => {});
  setTimeout(() => process.exit(), 120_000);
  writeFileSync(flags.stubborn, JSON.stringify([process.pid, child.pid]));
}
if (flags.tools) Object.assign(tools, (await import(pathToFileURL(flags.tools))).tools);
await sleep(Number(flags["start-delay"] ?? 0));
if (flags["start-on"]) await cue(flags["start-on"]);
if (flags.http) serveHttp();
else serveStdio();
