import { parseArgs } from "node:util";

const text = { type: "string" };
export const { values: flags } = parseArgs({
  options: {
    http: { type: "boolean" },
    json: { type: "boolean" },
    sse: { type: "boolean" },
    tools: text,
    banner: { type: "boolean" },
    era: text,
    discover: text,
    log: text,
    stubborn: text,
    "page-size": text,
    "extra-tools": text,
    "start-delay": text,
    "start-on": text,
    "fail-answers": text,
    "fail-with": text,
    "refuse-streams": text,
    "log-pretty": { type: "boolean" },
  },
});
