// A short soak, and the proof that each of its checks can fail. `cargo xtask soak` runs the full one.
import { describe, expect, test } from "vitest";
import { asInput } from "../ui/bridge.mjs";
import { soak } from "./soak.mjs";

describe.runIf(process.platform === "linux")("the soak", { timeout: 300_000 }, () => {
  test("finds nothing wrong in a short run", async () => {
    const { problems, events, questions, questionsByRoute, undisturbedCalls } = await soak({
      seed: 1,
      stages: [1500, 2000],
      busyCores: 1,
    });
    expect(problems).toEqual({ ends: [], starts: [], answers: [], processes: [], memory: [] });
    const faults = ["AI app quits", "crash", "disable", "drop", "edit", "remove", "restart", "stop", "window reload"];
    expect(Object.keys(events).sort()).toEqual(faults);
    expect(Object.keys(questions)).toEqual(expect.arrayContaining(["accepted", "declined", "cancelled", "withdrawn"]));
    for (const route of ["direct", "chat", "wrapper"]) expect(questionsByRoute[route], route).toBeGreaterThan(50);
    expect(undisturbedCalls).toBeGreaterThan(100);
  });

  test("reports a second end, a form that starts filled, a changed answer, a process that is left, and a leak", async ({
    onTestFinished,
  }) => {
    let escaped;
    onTestFinished(() => escaped && process.kill(escaped));
    const isAccepted = ({ type, ended }) => type === "questionEnded" && ended.outcome.type === "accepted";
    const filled = (event) => {
      if (event.type === "question") event.question.body.draft = [[0, asInput("left over")]];
      return event;
    };
    const { problems } = await soak({
      seed: 1,
      stages: [40, 41],
      servers: 2,
      faultShare: 0,
      sabotage: {
        patience: 200,
        bridge: (bridge) => ({
          ...bridge,
          subscribe: (onEvents) =>
            bridge.subscribe((events) => onEvents([...events.map(filled), ...events.filter(isAccepted)])),
          ask(request) {
            const note = request.answer?.draft?.[0][1];
            if (note?.type === "text") note.text += " ";
            return bridge.ask(request);
          },
        }),
        async afterWarmUp(bridge, seen, { servers: [{ name }] }) {
          const { result } = await seen.call(await bridge.startTool(name, "escape")).ended;
          escaped = Number(result.blocks[0].text);
          // The host keeps a draft of arguments for as long as it runs.
          const target = { server: name, kind: "tool", name: "reply" };
          await bridge.rpc({ type: "openArguments", target });
          const form = { type: "arguments", target };
          await bridge.rpc({ type: "edit", form, field: 0, input: asInput("x".repeat(8 << 20)) });
        },
      },
    });
    expect(problems.ends.join()).toContain("ended more than once");
    expect(problems.starts.join()).toContain("left over");
    expect(problems.answers.join()).toMatch(/received .* which is .* returned/s);
    for (const route of ["chat", "wrapper"]) expect(problems.answers.join()).toContain(`(${route}) returned`);
    expect(problems.processes.join()).toContain(`Left after the host: {"pid":${escaped},`);
    expect(problems.memory.join()).toContain("Midcall's memory grew");
  });
});
