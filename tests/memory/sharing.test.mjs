// Remembered answers on two computers, through the real open server.
import { expect, onTestFinished, test } from "vitest";
import { shareEditAndForgetTheTrip } from "../ui/sharing.support.mjs";
import { startOpenServer } from "./open-server.mjs";

test("two profiles share, edit and forget the trip's answers", async () => {
  const server = await startOpenServer();
  onTestFinished(server.stop);
  async function stored() {
    const response = await fetch(`${server.url}/v1/long-term-memory/search`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ search_mode: "keyword", user_id: { eq: "ana" }, limit: 100 }),
    });
    expect(response.status).toBe(200);
    // A text that is too long for the embedding model travels in an entity.
    const carried = (entities) => entities?.map((one) => Buffer.from(one.replace("midcall-text-", ""), "base64url"));
    return (await response.json()).memories.map(({ text, entities }) => [text, ...(carried(entities) ?? [])].join(""));
  }
  await shareEditAndForgetTheTrip({ api: "agent-memory-server", url: server.url, user: "ana" }, stored);
});
