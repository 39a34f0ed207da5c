// For `--tools`: a tool that asks only once a file appears.
import { cue } from "./cue.mjs";
import { tools as usual } from "./tools.mjs";

export const tools = {
  ask_late: {
    takes: { request: "string", askOn: "string" },
    run: (args, call) => cue(args.askOn).then(() => usual.ask.run(args, call)),
  },
};
