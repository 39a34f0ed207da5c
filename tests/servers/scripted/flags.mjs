import { parseArgs } from "node:util";

const text = { type: "string" };
export const { values: flags } = parseArgs({
  options: {
    http: { type: "boolean" },
    banner: { type: "boolean" },
    era: text,
    discover: text,
    log: text,
    stubborn: text,
    "page-size": text,
    "extra-tools": text,
    "start-delay": text,
    "fail-answers": text,
  },
});
