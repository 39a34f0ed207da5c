import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["ui/**/*.test.mjs", "soak/**/*.test.mjs", "window/**/*.test.mjs"],
    // Each file starts a browser or a window, and real servers. `test:ui` runs two at a time.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
  },
});
