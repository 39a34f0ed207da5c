// Apart from the other tests, because the first run installs the server and converts a model.
import { defineConfig } from "vitest/config";
import slow from "../model/vitest.config.mjs";

export default defineConfig({ test: { ...slow.test, include: ["memory/*.test.mjs"] } });
