// The model test's tools for the scripted server. Each answer goes into the ledger before anything else happens.
import { appendFileSync } from "node:fs";
import { askAll, text } from "../../servers/scripted/tools.mjs";

const properties = {
  note: { type: "string", title: "Note" },
  count: { type: "integer", title: "Count", default: 15 },
  gift: { type: "boolean", title: "Gift", default: false },
  deck: { type: "string", title: "Deck", enum: ["lower", "main", "upper", "sun"], default: "main" },
};
const requestedSchema = { type: "object", properties, required: ["count", "gift", "deck"] };
let diesOnAnswer = false;

export const tools = {
  order: {
    takes: { tag: "string" },
    run: ({ tag }, call) =>
      askAll([JSON.stringify({ message: `Order ${tag}`, requestedSchema })], {}, call, ([answer]) => {
        if (answer.action) appendFileSync(process.env.LEDGER, `${JSON.stringify({ tag, answer })}\n`);
        if (diesOnAnswer) process.kill(process.pid, "SIGKILL");
        return answer;
      }),
  },
  die_on_answer: {
    run() {
      diesOnAnswer = true;
      return text("armed");
    },
  },
};
