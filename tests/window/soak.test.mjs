// The soak in the real window, and the proof that it sees the page's memory. `cargo xtask soak --window` runs it fully.
import { expect, test } from "vitest";
import { soak } from "../soak/soak.mjs";

test("the soak answers each dialog once it is drawn, and reports a leak in the page", async () => {
  const leak = () => {
    window.leaked = new Uint8Array(64 << 20).fill(1);
  };
  const { problems, drawn } = await soak({
    seed: 1,
    stages: [15, 16],
    servers: 2,
    faultShare: 0,
    inWindow: true,
    sabotage: { afterWarmUp: ({ page }) => page.evaluate(leak) },
  });
  expect(problems).toMatchObject({ ends: [], starts: [], answers: [], processes: [] });
  expect(problems.memory.join()).toContain("The webview's memory grew");
  expect(drawn).toBeGreaterThan(5);
});
