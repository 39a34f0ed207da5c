// Typing and scrolling in a conversation of 1,000 messages, once all of them are drawn.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { until } from "../window/harness/processes.mjs";
import { rpc } from "../window/harness/servers.mjs";
import { timeKeys } from "./alone.mjs";
import { Midcall } from "./midcall.mjs";
import { figures } from "./samples.mjs";

const REPLIES = 999;
const SCROLL_STEP = 120;

/** An AG-UI agent that says them all in one run. */
function serveAgent() {
  const text = (at) =>
    `Day **${at}** starts early, with a walk by the river.\n\n- Lunch at the market\n- A \`ticket\` for later`;
  const replies = Array.from({ length: REPLIES }, (_, at) => ({
    type: "TEXT_MESSAGE_CHUNK",
    messageId: `m${at}`,
    delta: text(at),
  }));
  const body = [...replies, { type: "RUN_FINISHED" }].map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  return createServer((_, response) => response.end(body)).listen(0, "127.0.0.1");
}

/** Runs in the page. Scrolls a step in each frame, and gives the time from each frame to the next. */
async function scroll({ step, frames }) {
  const [log, times] = [document.querySelector("[role=log]"), []];
  let last = await new Promise(requestAnimationFrame);
  while (times.length < frames) {
    log.scrollTop += step;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

export async function chat({ desktop, rounds }) {
  const agent = serveAgent();
  await once(agent, "listening");
  const measure = async (host) => {
    await host.drive({});
    const chat = { agent: { api: "ag-ui", url: `http://127.0.0.1:${agent.address().port}` } };
    writeFileSync(join(host.folder, "mcp.json"), JSON.stringify({ mcpServers: {}, chat }));
    const ask = async (request) => (await rpc(host.app, { type: "chat", request })).value;
    await ask({ type: "send", id: null, provider: "agent", text: "Plan a long trip" });
    await until(
      "the whole turn",
      async () => (await ask({ type: "listConversations", query: `**${REPLIES - 1}**`, limit: 1 }))[0],
    );
    await host.click("nav button", "^Chat");
    await host.click(".chat-row", "^Plan");

    const drawn = () => host.page.evaluate(() => document.querySelectorAll(".chat-reply").length);
    await until("the last page", drawn);
    const paging = await host.page.evaluate(scroll, { step: -SCROLL_STEP, frames: 10 * rounds });
    while ((await drawn()) < REPLIES) await host.page.evaluate(scroll, { step: -1e6, frames: 5 });
    const scrolling = await host.page.evaluate(scroll, { step: SCROLL_STEP, frames: 10 * rounds });
    await host.page.evaluate(() => document.querySelector(".composer textarea").focus());
    return {
      keyChat1000: await timeKeys(host, rounds),
      frameChat1000: figures("midcall", scrolling),
      frameChatPaging: figures("midcall", paging),
    };
  };
  return Midcall.use(desktop, measure).finally(() => agent.close());
}
