// Tools for `--tools`, whose replies are framed as few servers frame them.
import { never, text } from "./tools.mjs";

const frame = (body) => ({ jsonrpc: "2.0", ...body });
const pretty = (value) => JSON.stringify(value, null, 2);
const WITHOUT_ID = JSON.stringify(frame({ id: null, error: { code: -32603, message: "out of ink" } }));

function replyWith({ channel }, written) {
  channel.reply(written);
  return never();
}

export const tools = {
  pretty: { run: (_, call) => replyWith(call, pretty(frame({ id: call.id, result: text('a "}" \\') }))) },
  batched: {
    takes: { indent: "integer" },
    run({ indent }, call) {
      const log = frame({ method: "notifications/message", params: { level: "info", data: "]" } });
      return replyWith(call, JSON.stringify([log, frame({ id: call.id, result: text("batched") })], null, indent));
    },
  },
  pretty_log: {
    description: "Logs a question, an answer and some cut JSON before it replies.",
    run(_, { id, channel }) {
      const params = { message: "Logged", requestedSchema: { type: "object", properties: {} } };
      channel.write(pretty(frame({ id: 0, method: "elicitation/create", params })));
      channel.write(pretty(frame({ id, result: { action: "decline" } })));
      channel.write('{\n  "cut": [');
      return text("replied");
    },
  },
  no_id: { run: (_, call) => replyWith(call, WITHOUT_ID) },
  no_id_for_a_notification: {
    description: "Replies after an error that is about something else.",
    run(_, { channel }) {
      channel.write(WITHOUT_ID);
      return text("replied");
    },
  },
  odd_fields: {
    run(_, { channel }) {
      channel.raw(true).write("\nx-trace: 7\nstray\nretry: soon\nevent: a\nevent: b\n\n");
      return text("replied");
    },
  },
};
