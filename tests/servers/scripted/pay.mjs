// For `--tools`: a tool whose question does not say whom it is about.
import { tools as usual } from "./tools.mjs";

const properties = { account: { type: "string", title: "Account" } };
const request = JSON.stringify({ message: "Which account?", requestedSchema: { type: "object", properties } });

export const tools = {
  pay: {
    takes: { payee: "string", amount: "string", currency: "string", due: "string", reference: "string" },
    run: (_, call) => usual.ask.run({ request }, call),
  },
};
