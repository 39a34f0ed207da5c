// Apart from the other tests, because the first run downloads and converts a model.
import { defineConfig } from "vitest/config";
import base from "../vitest.config.mjs";

const MINUTES = 60_000;

export default defineConfig({
  test: { ...base.test, include: ["model/*.test.mjs"], testTimeout: 20 * MINUTES, hookTimeout: 60 * MINUTES },
});
