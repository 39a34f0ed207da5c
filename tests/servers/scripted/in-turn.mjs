// A tool for `--tools` that asks one question after another, as a server does that rejects an answer.
import { readFileSync } from "node:fs";
import { inputRequests } from "./tools.mjs";

const done = (answers) => ({ content: [{ type: "text", text: JSON.stringify(answers) }] });

async function askInTurn(args, call) {
  const requests = JSON.parse(args.requests ?? readFileSync(args.file, "utf8")).map((request) =>
    JSON.stringify(request),
  );
  if (!call.modern) {
    const answers = [];
    for (const request of requests) answers.push(await call.push(request).answer);
    return done(answers);
  }
  const { requestState, inputResponses } = call.params;
  const answers = requestState ? [...JSON.parse(requestState), inputResponses.q1] : [];
  if (answers.length === requests.length) return done(answers);
  const [asked, state] = [inputRequests([requests[answers.length]]), JSON.stringify(JSON.stringify(answers))];
  return `{"resultType":"input_required","inputRequests":${asked},"requestState":${state}}`;
}

// With `file`, calls that have the same arguments can ask different things.
export const tools = { ask_in_turn: { takes: { requests: "string", file: "string" }, run: askInTurn } };
