// Tools for `--tools`, which frame and time their messages as few servers do.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { cue } from "./cue.mjs";
import { listeners } from "./protocol.mjs";
import { never, text } from "./tools.mjs";
import { beforeFailing, forgetSession, refusals } from "./transports.mjs";

const frame = (body) => ({ jsonrpc: "2.0", ...body });
const pretty = (value) => JSON.stringify(value, null, 2);
const params = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
const QUESTION = frame({ id: 0, method: "elicitation/create", params });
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
      channel.write(pretty(QUESTION));
      channel.write(pretty(frame({ id, result: { action: "decline" } })));
      channel.write('{\n  "cut": [');
      return text("replied");
    },
  },
  ping_back: {
    description: "Pings under the call's own id. With `complain`, it answers the reply with an error that has no id.",
    takes: { complain: "boolean" },
    async run({ complain }, { id, channel }) {
      channel.write(JSON.stringify(frame({ id, method: "ping" })));
      await once(process.stdin, "data");
      if (complain) channel.write(WITHOUT_ID);
      return text("replied");
    },
  },
  empty_id: { run: (_, call) => replyWith(call, WITHOUT_ID.replace("null", '""')) },
  no_id: { run: (_, call) => replyWith(call, WITHOUT_ID) },
  no_id_for_a_notification: {
    description: "Replies after an error that is about something else.",
    run(_, { channel }) {
      channel.write(WITHOUT_ID);
      return text("replied");
    },
  },
  ask_afterwards: {
    description: "Asks on the GET stream, outside any call, once `ready` exists. Then it forgets the session.",
    takes: { ready: "string" },
    run({ ready }) {
      cue(ready).then(() => {
        forgetSession();
        for (const listener of listeners) listener.write(JSON.stringify(QUESTION));
      });
      return text("later");
    },
  },
  forget_session: {
    description: "Forgets the session, and never replies.",
    run() {
      forgetSession();
      return never();
    },
  },
  cut_under_answer: {
    description: "Asks, and breaks its stream as the answer's POST arrives. That POST then fails.",
    run(_, { push, channel }) {
      push(JSON.stringify(params));
      beforeFailing.push(async () => {
        channel.drop();
        await sleep(300);
      });
      return never();
    },
  },
  break_stream: {
    description:
      "Breaks the GET stream, and replies before the client has opened another. It refuses `tries` of those.",
    takes: { tries: "integer" },
    async run({ tries }) {
      refusals.push(...Array(tries).fill(503));
      for (const listener of listeners) listener.drop();
      await sleep(100);
      return text("broken");
    },
  },
  odd_fields: {
    run(_, { channel }) {
      channel.raw(true).write("\nx-trace: 7\nstray\nretry: soon\nevent: a\nevent: b\n\n");
      return text("replied");
    },
  },
};
