// Each limit, in both eras and on every transport, with the host under a memory cap. A host that passes the cap aborts.
// The servers' timeout is an hour, so no refusal here comes from waiting.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { scripted, startBridge } from "../ui/bridge.mjs";
import { HTTP_FLAGS } from "./fleet.mjs";
import { startRemote } from "./remote.mjs";
import { eventually } from "./waiting.mjs";
import { watch } from "./watch.mjs";

const MIB = 1 << 20;
const CAP = 256 * MIB;
const TOOLS = fileURLToPath(new URL("servers/excess.mjs", import.meta.url));
const [OLD, NEW] = ["2025-11-25", "2026-07-28"];
const WAYS = [...["stdio", "http", "json"].flatMap((kind) => [OLD, NEW].map((era) => [kind, era])), ["sse", OLD]];

async function startCapped(kind, protocol, { cap = CAP, flags = [] } = {}) {
  const home = mkdtempSync(join(tmpdir(), "midcall-limits-"));
  const program = scripted("--tools", TOOLS, ...(HTTP_FLAGS[kind] ?? []), ...flags);
  const remote = kind === "stdio" ? undefined : await startRemote(program);
  const address = remote
    ? { url: remote.url, type: kind === "sse" ? "sse" : "http" }
    : { command: "prlimit", args: ["--data=unlimited", program.command, ...program.args], cwd: home };
  writeFileSync(
    join(home, "mcp.json"),
    JSON.stringify({ mcpServers: { s: { ...address, protocol, timeout: 3600, gateway: true } } }),
  );
  // As on a machine with 200 cores. Each thread's stack counts against the cap, so the host must not start one for each.
  const env = { TOKIO_WORKER_THREADS: "200", BROWSER: "true", RUST_BACKTRACE: "0" };
  const bridge = startBridge(home, { env, launcher: ["prlimit", "--core=0", `--data=${cap}:`] });
  let onQuestion;
  const seen = watch(bridge, (question) => onQuestion?.(question));
  const died = bridge.exited.then((status) => ({ type: "the host ended", message: status }));
  await eventually(() => seen.servers.get("s")?.type === "connected");

  return {
    bridge,
    seen,
    connectAgent: () => connectAgent({ env: { MIDCALL_HOME: home } }),
    /** Gives `answer` to each question. Resolves to how the call ended, what it said, and how many were shown. */
    async run(tool, args = {}, answer = "decline") {
      let shown = 0;
      onQuestion = ({ id }) => {
        shown++;
        if (answer) bridge.ask({ type: "answer", id, answer: { type: answer } });
      };
      const { type, message, result } = await this.end(tool, args);
      return { type, said: message ?? result.blocks[0].text, shown };
    },
    /** Resolves to the call's last state, with its result as the window would fetch it. */
    end(tool, args) {
      const ended = bridge.startTool("s", tool, args).then(async (id) => {
        const state = await seen.call(id).ended;
        if (!state.result?.withheld) return state;
        return { ...state, result: await bridge.rpc({ type: "results", request: { type: "read", id } }) };
      });
      return Promise.race([ended, died]);
    },
    async close() {
      await bridge.stop();
      await remote?.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

const failure = (part, shown = 0) => ({ type: "failed", said: expect.stringContaining(part), shown });

describe.runIf(process.platform === "linux").each(WAYS)("over %s in %s", (kind, era) => {
  let host;
  beforeAll(async () => {
    host = await startCapped(kind, era);
  });
  afterAll(() => host.close());

  async function expectRefusal(what, count, reason) {
    const ended = await host.run("ask_for", { what, count });
    if (era === NEW) return expect(ended).toEqual(failure(reason));
    expect(ended).toMatchObject({ type: "done", shown: 0 });
    expect(JSON.parse(ended.said).error).toEqual({ code: -32602, message: expect.stringContaining(reason) });
  }

  test("a frame may have 16 MiB and no more", async () => {
    expect(await host.run("frame_of", { bytes: 16 * MIB })).toEqual({ type: "done", said: "fits", shown: 0 });
    expect(await host.run("frame_of", { bytes: 16 * MIB + 1 })).toEqual(failure("16 MiB"));
  });

  const endless = ["endless_reply", era === OLD && "endless_question", kind === "stdio" && "endless_lines"];
  test.each(endless.filter(Boolean))("%s is cut off, and the server works again", async (tool) => {
    expect(await host.run(tool)).toEqual(failure("16 MiB"));
    expect(await host.run("frame_of", { bytes: 1000 })).toMatchObject({ said: "fits" });
  });

  test.each([
    ["levels", 65, "64 levels"],
    ["levels", 100_000, "64 levels"],
    ["fields", 5001, "5000 fields"],
    ["options", 100_001, "100000 options"],
    ["doublings", 25, "too large"],
    ["tinyObjects", 200_000, "800,000 values"],
  ])("a question with %s at %i is refused", expectRefusal);

  test("a result may have 400,000 values beside its structure", async () => {
    const many = { item: "[[0]]", count: 58_000 };
    expect(await host.run("many_values", { place: "meta", ...many })).toEqual(failure("400,000 values"));
    const { result } = await host.end("many_values", { place: "structure", ...many });
    expect(result.structured).toHaveLength('{"many":[]}'.length + 6 * many.count - 1);
  });

  test("a server may have 1,000 questions waiting and no more", async () => {
    if (era === NEW) return expect(await host.run("ask_at_once", { count: 1001 })).toEqual(failure("1,000"));
    const before = host.seen.questions.size;
    const ended = host.run("ask_at_once", { count: 1010 }, null);
    await expect.poll(() => host.seen.questions.size - before).toBe(1010);
    await host.bridge.rpc({ type: "declineAll", server: "s" });
    const { said, shown } = await ended;
    expect({ shown, ...JSON.parse(said) }).toEqual({ shown: 1000, decline: 1000, [-32602]: 10 });
  });

  test("a call may have 100 rounds and no more", async () => {
    if (era === NEW) return expect(await host.run("ask_rounds", { count: 101 })).toEqual(failure("100 rounds", 100));
    const link = { url: "http://127.0.0.1/never-opened", times: 101, completeAfterMs: -1 };
    expect(await host.run("link_required", link, "open")).toEqual(failure("100 rounds", 100));
  });
});

describe.runIf(process.platform === "linux")("under the cap", () => {
  test("what is just within each limit is shown", async ({ onTestFinished }) => {
    const host = await startCapped("stdio", NEW);
    onTestFinished(host.close);
    for (const [what, count] of Object.entries({ levels: 64, fields: 5000, options: 100_000 })) {
      expect(await host.run("ask_for", { what, count }), what).toMatchObject({ type: "done", shown: 1 });
    }
    expect(await host.run("ask_at_once", { count: 1000 })).toMatchObject({ type: "done", shown: 1000 });
    expect(await host.run("ask_rounds", { count: 100 })).toEqual({ type: "done", said: "after 100", shown: 100 });
  });

  // The last two stay just under 800,000 values, so they are parsed whole.
  test.for([
    ["a frame full of options", "ask_for", { what: "tinyOptions", count: 8_000_000 }, "800,000 values"],
    ["159,000 objects", "ask_for", { what: "tinyObjects", count: 159_000 }, "200,000 values"],
    ["25,000 questions", "ask_at_once", { count: 25_000 }, "25000 questions at once"],
  ])("what costs the most memory is refused: %s", async ([, tool, args, reason], { onTestFinished }) => {
    const host = await startCapped("stdio", NEW);
    onTestFinished(host.close);
    expect(await host.run(tool, args)).toEqual(failure(reason));
  });

  test("a form lives on while millions of small values arrive or are refused", async ({ onTestFinished }) => {
    const host = await startCapped("stdio", NEW);
    onTestFinished(host.close);
    const asked = host.run("ask_for", { what: "fields", count: 1 }, null);
    await expect.poll(() => host.seen.waiting.size).toBe(1);
    const send = (place, count, item = "0") => host.end("many_values", { place, item, count });

    expect((await send("structure", 2_000_000)).result.structured).toHaveLength(4_000_010);
    expect((await send("text", 2_000_000)).result.blocks[0].text).toHaveLength(4_000_001);
    expect((await send("content", 399_000)).result.blocks[0].text).toHaveLength(798_013);
    expect((await send("notification", 500_000)).type).toBe("done");
    expect((await send("error", 500_000)).message).toContain("Too many");
    expect((await send("tools", 900_000)).message).toContain("800,000 values");

    await host.bridge.rpc({ type: "declineAll", server: "s" });
    expect(JSON.parse((await asked).said)).toEqual({ action: "decline" });
  });

  test("a list that is near its limit reaches several AI apps", async ({ onTestFinished }) => {
    // Each of these tools counts as 15 values.
    const host = await startCapped("stdio", OLD, { flags: ["--extra-tools", "53000"] });
    onTestFinished(host.close);
    const agents = [await host.connectAgent(), await host.connectAgent()];
    for (const tools of await Promise.all(agents.map((agent) => agent.tools()))) {
      expect(tools.filter((name) => name.startsWith("s__extra_"))).toHaveLength(53_000);
    }
  });

  test("one tool may have 200,000 values, and a larger one costs no other tool", async ({ onTestFinished }) => {
    const host = await startCapped("stdio", OLD);
    onTestFinished(host.close);
    const agent = await host.connectAgent();
    await host.run("add_large_tool", { item: "[0]", count: 49_000 });
    await agent.listed("s__added");
    expect((await agent.call("s__added")).content[0].text).toBe("ran");

    await host.run("add_large_tool", { item: "[0]", count: 199_000 });
    await expect.poll(agent.tools).not.toContain("s__added");
    expect((await agent.call("s__added")).error.message).toContain("200,000 values");
    expect(await agent.tools()).toContain("s__add_large_tool");
  });

  test("a host that needs more than its cap ends", async ({ onTestFinished }) => {
    const host = await startCapped("stdio", NEW, { cap: 40 * MIB });
    onTestFinished(host.close);
    expect(await host.run("frame_of", { bytes: 1000 })).toMatchObject({ said: "fits" });
    expect(await host.run("frame_of", { bytes: 16 * MIB })).toMatchObject({ type: "the host ended", said: "SIGABRT" });
  });
});
