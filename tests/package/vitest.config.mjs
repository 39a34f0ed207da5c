// Apart from the other tests, because these need Midcall to be installed.
import { defineConfig } from "vitest/config";
import base from "../vitest.config.mjs";
import { CARGO_ROOT } from "./installed.mjs";

const include = CARGO_ROOT ? ["package/use.test.mjs"] : ["package/*.test.mjs"];

export default defineConfig({ test: { ...base.test, include } });
