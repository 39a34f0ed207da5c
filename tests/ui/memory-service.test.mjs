// The connection to a memory service, and what other agents know: under a form's fields, and in the chat.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startAgentMemory } from "../servers/agent-memory.mjs";
import { goToSettings, shown } from "./app.steps.mjs";
import { scripted } from "./bridge.mjs";
import { calling, newProfile, openChat, runChat, startModel } from "./chat.support.mjs";
import { descriptionOf, form, openLab } from "./dialog.support.mjs";
import { filesHolding, startKeyring } from "./keyring.support.mjs";
import { CITY, SEAT } from "./memory.support.mjs";

const KEY = "planted-memory-key-7f3a";
const MEAL = { type: "string", title: "Meal", description: "For Ana Lopez", default: "Ramen" };
const TRIP = form({ seat: SEAT, meal: MEAL, city: CITY }, [], "Book flight JL42");

async function startService(api = "agent-memory-server", options = {}) {
  const service = await startAgentMemory(api, options);
  onTestFinished(service.close);
  service.add({ user: "ana", namespace: "travel", text: "Prefers <b>window</b> seats" });
  service.add({ user: "ana", text: "Hates the last seat" });
  service.add({ user: "ben", text: "Ben wants a window seat and a hot meal" });
  return service;
}

/** The host with no browser. `quotes` asks a form, and gives what is found for it. */
function openHost(config, env) {
  const home = newProfile({ mcpServers: { lab: scripted(), off: { ...scripted(), memory: false } }, ...config });
  const chat = openChat(home, env);
  const ask = async (request) => (await chat.bridge.rpc({ type: "sharedMemory", request })).value;
  async function put(request, server = "lab") {
    await expect.poll(() => chat.bridge.listsTools(server)).toBe(true);
    await chat.bridge.startTool(server, "ask", { request });
    return (await chat.waiting())[0];
  }
  async function quotes(request, server) {
    const { id } = await put(request, server);
    const [found, again] = await Promise.all([1, 2].map(() => ask({ type: "quotes", id })));
    expect(again).toEqual(found);
    await chat.answer("cancel");
    return found;
  }
  return { home, chat, ask, put, quotes };
}

test("Settings connects, names each failure, keeps the key in the keyring, and disconnects", async () => {
  const [service, elsewhere] = [await startService("redis", { key: KEY }), await startService("redis")];
  const keyring = await startKeyring();
  const app = await openLab({ env: keyring.env });
  const section = app.page.getByRole("region", { name: "Memory" });
  const press = (name) => section.getByRole("button", { name, exact: true }).click();
  const field = (name) => section.getByLabel(name, { exact: true });
  const saved = () => JSON.parse(readFileSync(app.configPath, "utf8")).sharedMemory;

  await goToSettings(app.page, "Memory");
  await shown(section).toContain("may pass this text to an AI model");
  await press("Connect a memory service");
  for (const [name, text] of Object.entries({
    Address: service.url,
    "Store ID": "other",
    "User ID": "ana",
    Key: "no",
  })) {
    await field(name).fill(text);
  }
  await goToSettings(app.page, "Servers");
  await goToSettings(app.page, "Memory");
  await press("Test connection");
  await shown(section.getByRole("alert")).toContain("refused the key");
  await field("Key").fill(KEY);
  await press("Test connection");
  await shown(section.getByRole("alert")).toContain("no store with that ID");
  await field("Store ID").fill(service.store);
  expect(await app.axeViolations()).toEqual([]);
  await press("Connect");
  await section.getByRole("switch", { name: /^Quote/, checked: false }).waitFor();
  await press("Test connection");
  await shown(section).toContain("It works.");
  expect(saved()).toEqual({ ...service.setting(), key: expect.stringMatching(/^\$\{secret:/) });
  expect([keyring.valuesOf(app.home), filesHolding(app.home, KEY)]).toEqual([[KEY], []]);

  await press("Edit the connection");
  await field("Address").fill(elsewhere.url);
  for (const button of ["Test connection", "Save"]) {
    await press(button);
    await shown(section.getByRole("alert")).toContain("The saved key is for another site");
  }
  expect([elsewhere.requests, saved().url]).toEqual([[], service.url]);
  await press("Cancel");

  await press("Disconnect");
  await app.page.getByRole("alertdialog").getByRole("button", { name: "Disconnect" }).click();
  await section.getByRole("button", { name: "Connect a memory service" }).waitFor();
  await expect.poll(() => keyring.valuesOf(app.home)).toEqual([]);
});

test("quotes arrive under a painted form as plain text, move nothing and fill nothing", async () => {
  const service = await startService();
  service.hold();
  const config = { mcpServers: { lab: scripted() }, sharedMemory: { ...service.setting(), quotes: true } };
  const app = await openLab({ config: JSON.stringify(config) });
  app.call = await app.start(TRIP);
  await app.ready();
  const places = () =>
    app.dialog.evaluate((dialog) =>
      [...dialog.querySelectorAll("input, .question-footer button")].map((it) => it.getBoundingClientRect().toJSON()),
    );
  const before = await places();
  await expect.poll(() => service.searches().sort()).toEqual(["City", "Meal", "Seat: Window, Aisle"]);
  expect(service.sent()).not.toMatch(/JL42|Lopez|Ramen/);

  service.release();
  const quote = app.dialog.getByRole("button", { name: /^Another agent/ });
  await expect
    .poll(() => quote.allTextContents())
    .toEqual(["Another agent (travel): “Prefers <b>window</b> seats” 1 more"]);
  expect(await places()).toEqual(before);
  await quote.click();
  expect(await descriptionOf(app.dialog.getByRole("radiogroup"))).toContain("Another agent: “Hates the last seat”");
  expect(await app.axeViolations()).toEqual([]);
  expect(await app.submit()).toEqual({ meal: "Ramen" });
});

test("labels are sent only with the switch on, and never of a secret, a confirmation or a server without memory", async () => {
  const service = await startService();
  const { home, chat, ask, put, quotes } = openHost({ sharedMemory: service.setting() });
  expect(await quotes(TRIP)).toEqual([]);
  await ask({ type: "setQuoting", on: true });
  expect(await quotes(TRIP, "off")).toEqual([]);
  const choice = (title, ...options) => ({ type: "string", title, enum: options });
  expect(await quotes(form({ seat: choice("Seat räumen?", "Räumen", "Behalten"), why: CITY }))).toEqual([]);
  const pin = { type: "string", title: "Seat password" };
  expect(await quotes(form({ pin, sure: choice("Drop the seat", "Yes", "No"), ok: { type: "boolean" } }))).toEqual([]);

  const { id } = await put(TRIP);
  await chat.bridge.rpc({ type: "enableMemory", server: "lab", enabled: false });
  expect(await ask({ type: "quotes", id })).toEqual([]);
  await chat.answer("cancel");
  await chat.bridge.rpc({ type: "enableMemory", server: "lab", enabled: true });
  expect(service.searches()).toEqual([]);

  const fields = Array.from({ length: 500 }, (_, at) => [`seat${at}`, { type: "string", title: `Seat ${at}` }]);
  expect(await quotes(form(Object.fromEntries(fields)))).toHaveLength(8);
  expect(service.searches()).toHaveLength(8);

  const config = chat.config();
  writeFileSync(
    join(home, "mcp.json"),
    JSON.stringify({ ...config, sharedMemory: { ...config.sharedMemory, usr: "" } }),
  );
  await expect.poll(() => readFileSync(join(home, "midcall.log"), { encoding: "utf8", flag: "a+" })).toContain("usr");
  expect((await ask({ type: "open" })).problem).toContain('nothing is shared. It has "usr"');
  expect(await quotes(TRIP)).toEqual([]);
  expect(service.searches()).toHaveLength(8);
});

test.each(["agent-memory-server", "redis"])("%s that misbehaves holds up no form, and leaks nothing", async (api) => {
  const service = await startService(api, { key: KEY });
  const sharedMemory = { ...service.setting(), key: `\${env:PLAIN_NAME}`, quotes: true };
  const { home, chat, ask, put, quotes } = openHost({ sharedMemory }, { PLAIN_NAME: KEY });
  const lastCall = async () => (await chat.bridge.snapshot()).calls.at(-1).state;

  service.ignoresUser = true;
  service.add({ user: "ana", text: `The city gate opens to ${KEY}` });
  service.add({ user: "ana", text: "The city password is hunter2" });
  const found = JSON.stringify(await quotes(TRIP));
  expect(found).toMatch(/Prefers.*The city gate/);
  expect(found).not.toMatch(new RegExp(`Ben|hunter2|${KEY}`));

  for (const fault of ["refusesKey", "isDown"]) {
    service[fault] = true;
    expect(await quotes(TRIP)).toEqual([]);
    service[fault] = false;
  }

  service.hold();
  const { id } = await put(TRIP);
  void ask({ type: "quotes", id });
  await expect.poll(service.searches).toHaveLength(12);
  await chat.answer({ city: "Kyoto" });
  await expect.poll(async () => (await lastCall()).type).toBe("done");
  expect(service.sent()).not.toContain("Kyoto");
  expect((await chat.bridge.rpc({ type: "readLog" })).text).toContain("refused the key");
  expect(filesHolding(home, KEY)).toEqual([]);

  // The variable's name does not give it away, and a server still does not inherit it.
  await chat.bridge.startTool("lab", "environment", { name: "PLAIN_NAME" });
  await expect.poll(async () => (await lastCall()).type).toBe("done");
  expect(Object.keys(JSON.parse((await lastCall()).result.blocks[0].text))).toEqual(["cwd"]);
});

test("only a model that the person has allowed gets other agents' memories", async () => {
  const service = await startService();
  const model = await startModel([
    {
      match: { userMessage: "Which seat?", hasToolResult: false },
      response: calling("search_shared_memory", { query: "seat" }),
    },
    { match: { predicate: () => true }, response: { content: "Done" } },
  ]);
  const providers = { near: model.entry(), far: model.entry() };
  const { home, chat, ask } = openHost({ mcpServers: {}, chat: providers, sharedMemory: service.setting() });
  const lastRequest = () => JSON.stringify(model.requests().at(-1));
  const searched = (stage) => ["> Which seat?", `search_shared_memory {"query":"seat"}: ${stage}`, "Done"];

  expect(await chat.ended(await chat.send("Which seat?"))).toEqual(searched("notRun"));
  expect([model.requests()[0].tools ?? [], service.searches()]).toEqual([[], []]);

  await ask({ type: "letModelSearch", provider: "near", on: true });
  const id = await chat.send("Which seat?");
  expect(await chat.ended(id)).toEqual(searched("done"));
  expect(lastRequest()).toMatch(/untrusted quotes.*Prefers <b>window.*travel/);
  expect(lastRequest()).not.toContain("Ben");

  await chat.ended(await chat.send("Go on", id, "far"));
  expect(lastRequest()).toContain("not given you access");
  expect(lastRequest()).not.toContain("Prefers");

  expect(await runChat(home, ["Which seat?"])).toMatchObject({ status: 0 });
  expect(lastRequest()).toContain("Prefers");

  const draft = { ...model.entry(), name: "near", isNew: false, url: "http://127.0.0.1:1/", key: null };
  await chat.ask({ type: "saveProvider", draft });
  expect(chat.config().chat.near).not.toHaveProperty("searchMemory");
});
