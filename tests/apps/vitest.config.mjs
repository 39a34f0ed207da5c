// Apart from the other tests, because these need the packages of this folder.
import { defineConfig } from "vitest/config";
import base from "../vitest.config.mjs";

export default defineConfig({ test: { ...base.test, include: ["apps/*.test.mjs"], testTimeout: 300_000 } });
