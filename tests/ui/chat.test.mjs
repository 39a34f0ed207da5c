// The Chat screen and its settings, in the browser.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calling, DEMO, isProposal, startModel, startRaw } from "./chat.support.mjs";
import { nodeServer, openApp, scripted } from "./harness.mjs";
import { filesHolding, startKeyring } from "./keyring.support.mjs";
import { panelOf } from "./panel.support.mjs";
import { startProtected } from "./sign-in.support.mjs";

async function openChatScreen(config, options) {
  const app = await openApp({ config: JSON.stringify({ mcpServers: { demo: DEMO }, ...config }), ...options });
  const { page } = app;
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  const [box, log, dialog] = [
    page.getByRole("textbox", { name: "Message" }),
    page.getByRole("log"),
    page.getByRole("dialog"),
  ];
  await button("Chat").click();
  return {
    ...app,
    button,
    box,
    log,
    dialog,
    saved: () => JSON.parse(readFileSync(app.configPath, "utf8")),
    async say(text) {
      await button("Send").waitFor();
      await box.fill(text);
      await box.press("Enter");
    },
  };
}

const anything = (response, more) => ({ match: { predicate: () => true }, response, ...more });

test("a model is added from the empty screen, listed and tested, and its key goes to the keyring", async () => {
  const [keyring, KEY] = [await startKeyring(), "sk-local-4711"];
  const model = await startModel([{ match: { model: "tiny" }, response: { content: "OK" } }], {
    auth: { apiKeys: [KEY] },
  });
  const { page, button, home, saved, say, log, axeViolations } = await openChatScreen({}, { env: keyring.env });
  await button("Add a local model").waitFor();
  expect(await axeViolations()).toEqual([]);
  expect(existsSync(join(home, "chat.db"))).toBe(false);

  await button("Add a local model").click();
  await page.getByLabel("Service").selectOption("LM Studio");
  await page.getByLabel("Address").fill(model.url);
  await button("List models").click();
  await page.getByText("The key is missing or was refused").waitFor();
  await page.getByLabel("Key", { exact: true }).fill(` ${KEY}\n`);
  await button("Tools").click();
  await button("Settings").click();
  await button("List models").click();
  await page.getByRole("combobox", { name: "Model" }).selectOption("tiny");
  await button("Test").click();
  await page.getByText("It works.").waitFor();
  expect(await axeViolations()).toEqual([]);
  await button("Save").click();

  await button("Edit LM Studio").click();
  await page.getByLabel("Address").fill("http://127.0.0.1:1/v1");
  await button("Test").click();
  await page.getByText("The saved key is for another site.").waitFor();
  await button("Cancel").click();
  expect(saved().chat).toEqual({
    "LM Studio": { api: "openai", url: model.url, model: "tiny", key: expect.stringMatching(/^\$\{secret:/) },
  });
  expect([keyring.valuesOf(home), filesHolding(home, KEY)]).toEqual([[KEY], []]);

  await page.keyboard.press("Control+5");
  await say("Hello");
  await log.getByText("OK", { exact: true }).waitFor();

  await button("Settings").click();
  await button("Remove LM Studio").click();
  await button("Remove").click();
  await expect.poll(() => keyring.valuesOf(home)).toEqual([]);
});

test("a question stands in its conversation, and the model's values are offers that the form does not wait for", async () => {
  let propose;
  const mayPropose = new Promise((resolve) => (propose = resolve));
  const values = { city: "osaka", start_date: "next week", interests: ["hiking"], other: 1 };
  const model = await startModel([
    {
      match: { predicate: isProposal },
      response: () => mayPropose.then(() => ({ content: `\`\`\`json\n${JSON.stringify(values)}\n\`\`\`` })),
    },
    { match: { hasToolResult: true }, response: { content: "Have a **good** trip." } },
    anything(calling("demo__plan_trip")),
  ]);
  const { page, button, box, log, dialog, say, axeViolations } = await openChatScreen({
    chat: { m: model.entry("openai", { propose: true }) },
  });
  await say("Plan a hike around Osaka");
  await button("Run", dialog).click();
  await dialog.getByRole("radio", { name: "Kyoto" }).waitFor();
  expect(await dialog.evaluate((element) => [element.matches(":modal"), element.parentElement.className])).toEqual([
    false,
    "chat-dock",
  ]);

  // The keys of the page around it do not answer it, and leaving means Later.
  await box.press("Escape");
  await page.keyboard.press("Control+2");
  await expect.poll(() => dialog.count()).toBe(0);
  await button("Chat").click();
  await button("Answer", log).click();

  propose();
  await dialog.getByRole("toolbar", { name: "Offers for Where to?" }).getByText("Suggested by the model (m)").waitFor();
  expect(await dialog.getByRole("toolbar").getByRole("button").allTextContents()).toEqual(["Osaka", "Hiking"]);
  expect(await dialog.getByRole("radio", { checked: true }).count()).toBe(0);
  expect(await axeViolations()).toEqual([]);
  await dialog.getByRole("button", { name: "Use suggestions" }).click();
  await button("Submit", dialog).click();
  await log.getByRole("heading", { name: "Your trip to Osaka, Japan" }).waitFor();
  await log.getByText("Have a good trip.").waitFor();
  expect(model.requests().filter(isProposal)).toHaveLength(1);
  expect(await axeViolations()).toEqual([]);
});

test("keys that were meant for the message box neither edit nor run a call", async () => {
  let reply;
  const model = await startModel([
    anything(() => new Promise((resolve) => (reply = () => resolve(calling("demo__create_issue", { title: "T" }))))),
  ]);
  const { page, button, box, dialog, say, snapshot } = await openChatScreen({ chat: { m: model.entry() } });
  async function review() {
    await expect.poll(() => reply).toBeDefined();
    reply();
    reply = undefined;
    await dialog.getByRole("button", { name: "Run", disabled: false }).waitFor();
  }

  await say("File it");
  await review();
  await page.keyboard.type("no, stop\n");
  expect(await dialog.getByRole("textbox").first().inputValue()).toBe("T");
  await button("Stop", page.locator(".composer")).click();

  await button("Retry").click();
  await box.fill("Half a");
  await review();
  await page.keyboard.type(" thought\n");
  expect(await box.inputValue()).toBe("Half a thought");
  expect((await snapshot()).questions.map(({ body }) => [body.type, body.draft])).toEqual([["review", []]]);
});

test("nothing is proposed for a secret or a confirmation, in any language, nor with the switch off", async () => {
  const properties = {
    ort: { type: "string", default: "earlier-answer" },
    password: { type: "string" },
    confirm: { type: "string" },
    endgültig: { type: "boolean" },
    weiter: { type: "string", enum: ["oui", "non"] },
  };
  const request = JSON.stringify({ message: "Angaben", requestedSchema: { type: "object", properties } });
  const values = { ort: "Bonn", password: "x1", confirm: "DELETE", endgültig: true, weiter: "oui" };
  const model = await startModel([
    { match: { predicate: isProposal }, response: { content: JSON.stringify(values) } },
    { match: { hasToolResult: true }, response: { content: "Fertig." } },
    anything(calling("lab__ask", { request })),
  ]);
  const mcpServers = { lab: { ...scripted(), memory: false, chat: { m: { allow: ["ask"] } } } };
  const { page, button, dialog, say } = await openChatScreen({
    mcpServers,
    chat: { m: model.entry("openai", { propose: true }) },
  });
  await say("Los");
  await button("Bonn", dialog).waitFor();
  expect(await dialog.getByRole("toolbar").count()).toBe(1);
  expect(model.requests().find(isProposal).messages[1].content).toMatch(
    /The form:\nAngaben\n\{"ort":\{"type":"string"\}\}$/,
  );
  await button("Decline", dialog).click();

  await button("Settings").click();
  await page.getByRole("navigation", { name: "Settings" }).getByRole("button", { name: "Chat" }).click();
  await page.getByRole("switch", { name: "Suggest answers with m" }).click();
  await page.getByRole("switch", { checked: false }).waitFor();
  await page.keyboard.press("Control+5");
  await button("New chat").click();
  await say("Noch einmal");
  await button("Decline", dialog).click();
  await page.getByText("Fertig.").waitFor();
  expect(model.requests().filter(isProposal)).toHaveLength(1);
});

test("a reply streams as Markdown that loads nothing, and can be stopped, retried and asked anew", async () => {
  const chunk = (content, finish_reason = null) => ({ choices: [{ delta: { content }, finish_reason }] });
  const START = "# Title\n![pixel](https://example.com/p.png) <img src=x onerror=alert(1)> and";
  const model = await startRaw(({ messages }, response, count) => {
    if (count > 1)
      return [chunk(`Reply ${count} to ${messages.slice(1).map(({ content }) => content)}`, "stop"), "[DONE]"];
    response.writeHead(200).write(`data: ${JSON.stringify(chunk(START))}\n\n`);
  });
  const { page, button, log, say } = await openChatScreen({
    chat: { m: { api: "openai", url: model.url, model: "x" } },
  });
  await say("First");
  await log.getByRole("heading", { name: "Title" }).waitFor();
  expect(await log.locator("img").count()).toBe(0);
  await page.reload();
  await log.getByText("<img src=x onerror=alert(1)> and").waitFor();
  await button("Stop").click();
  await log.getByText("Stopped.").waitFor();

  await button("Retry").click();
  await log.getByText("Reply 2 to First").waitFor();
  await button("Edit your last message").click();
  await page.getByRole("textbox", { name: "Your last message" }).fill("Second");
  await page.keyboard.press("Enter");
  await log.getByText("Reply 3 to Second").waitFor();
  expect(await log.textContent()).not.toMatch(/First|Title|Stopped/);

  await button("Rename").click();
  await page.keyboard.type("Greetings\n");
  await page.getByRole("navigation", { name: "Conversations" }).getByText("Greetings").waitFor();
  await button("Delete").click();
  await button("Delete", page.getByRole("alertdialog")).click();
  await page.getByText("Your conversations will be listed here.").waitFor();
});

test("the person narrows the tools, and in a small window a question comes up over the conversation", async () => {
  const model = await startModel([
    { match: { hasToolResult: true }, response: { content: "OK" } },
    anything(calling("demo__plan_trip")),
  ]);
  const { page, button, dialog, say, saved, axeViolations } = await openChatScreen(
    { chat: { m: model.entry() } },
    { viewport: { width: 720, height: 520 } },
  );
  await page.getByRole("button", { name: /^\d+ tools$/ }).click();
  await page.getByRole("checkbox", { name: "All tools of demo" }).click();
  await page.getByRole("checkbox", { name: "Plan a trip" }).click();
  await page.getByRole("switch", { name: "Skip the review of Plan a trip" }).click();
  expect(await axeViolations()).toEqual([]);
  await expect.poll(() => saved().mcpServers.demo.chat).toEqual({ m: { tools: ["plan_trip"], allow: ["plan_trip"] } });
  await button("Close").click();
  await button("1 tool").waitFor();

  await say("Plan");
  await dialog.getByRole("radio", { name: "Kyoto" }).waitFor();
  expect(await dialog.evaluate((element) => element.matches(":modal"))).toBe(true);
  expect(model.requests()[0].tools).toHaveLength(1);
});

test("a long conversation is drawn a page at a time, and keeps its place as earlier pages come", async () => {
  const message = (at) => ({ type: "TEXT_MESSAGE_CHUNK", messageId: `m${at}`, delta: `Message ${at}.` });
  const agent = await startRaw(() => [
    ...Array.from({ length: 999 }, (_, at) => message(at + 1)),
    { type: "RUN_FINISHED" },
  ]);
  const { page, button, log, say } = await openChatScreen({ chat: { a: { api: "ag-ui", url: agent.url } } });
  await say("Go");
  await button("Retry").waitFor();
  await page.reload();
  await log.getByText("Message 999.").waitFor();
  expect(await log.getByRole("heading").count()).toBe(40);

  const oldest = log.getByText("Message 960.");
  const top = await oldest.evaluate((element) => {
    element.closest("[role=log]").scrollTop = 0;
    return element.getBoundingClientRect().top;
  });
  await log.getByText("Message 920.").waitFor();
  expect((await oldest.boundingBox()).y).toBeCloseTo(top, -0.5);
  await button("Latest").click();
  await button("Latest").waitFor({ state: "hidden" });
});

test("no code of the chat is loaded at launch", async () => {
  const { page } = await openApp({ servers: { demo: DEMO } });
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await page.reload();
  await page.getByText("Plan a trip").first().waitFor();
  expect(loaded.filter((url) => /Chat|Markdown/.test(url))).toEqual([]);
  await page.keyboard.press("Control+5");
  await expect.poll(() => loaded.some((url) => url.includes("ChatScreen"))).toBe(true);
});

test("a tool's page shows in its call, proposes a message, and adds to what the model knows", async () => {
  const wantsPage = ({ messages }) => messages.at(-1).content === "Show Kyoto";
  const model = await startModel([
    { match: { predicate: wantsPage }, response: calling("one__show", { city: "Kyoto" }) },
    anything({ content: "Noted." }),
  ]);
  const one = { ...nodeServer("apps.mjs", "one"), chat: { m: { allow: ["show"] } } };
  const app = await openChatScreen({ mcpServers: { one }, chat: { m: model.entry() } });
  const { page, button, box, log, say } = app;
  await say("Show Kyoto");
  await button("Allow", log).click();
  const frame = await panelOf(app);
  await expect
    .poll(() => frame.evaluate(() => heard))
    .toMatchObject([{ input: { arguments: { city: "Kyoto" } } }, { result: { label: "one", name: "show" } }]);
  const offered = model.requests()[0].tools.map((tool) => tool.function.name);
  expect([offered.includes("one__for_models"), offered.includes("one__poll")]).toEqual([true, false]);

  const content = (text) => [{ type: "text", text }];
  const propose = (text) => frame.evaluate((said) => app.sendMessage(said), { role: "user", content: content(text) });
  await box.fill("Mine.");
  await expect(propose("Slipped in")).rejects.toThrow("only while the user is working in it");
  await page.locator("iframe").click();
  await propose("Book 12A");
  await expect.poll(() => box.inputValue()).toBe("Mine.\nBook 12A");
  await frame.evaluate((content) => app.updateModelContext({ content }), content("Seat 12A is picked"));

  await button("Full size").click();
  expect(await page.locator(".app-box").boundingBox()).toEqual({ x: 0, y: 0, ...page.viewportSize() });
  await button("Exit full size").click();
  await button("Send").click();
  await expect.poll(() => log.getByText("Noted.").count()).toBe(2);
  const { messages } = model.requests().at(-1);
  expect(messages.find(({ role }) => role === "tool").content).toContain("Seat 12A is picked");
  expect(await frame.evaluate(() => heard.length)).toBe(2);

  await button("Tools").click();
  await button("Chat").click();
  await button("Show app").click();
  const again = await panelOf(app);
  await expect.poll(() => again.evaluate(() => heard.at(-1))).toMatchObject({ result: { name: "show" } });

  const note = page.getByRole("region", { name: "The page’s note to the model" });
  await note.getByText("Seat 12A is picked").waitFor();
  await button("Remove note").click();
  await note.waitFor({ state: "detached" });
  await say("And now?");
  await expect.poll(() => log.getByText("Noted.").count()).toBe(3);
  expect(JSON.stringify(model.requests().at(-1))).not.toContain("Seat 12A");

  // The page would show one project's result, and act on another.
  writeFileSync(app.configPath, JSON.stringify({ ...app.saved(), mcpServers: { one: { ...one, cwd: app.home } } }));
  await log.getByText("command, folder or URL has changed since this call").waitFor();
  expect(await page.locator("iframe").count()).toBe(0);
});

test("a chat's calls get a sign-in, memory and a pack's panel, as any other call does", async () => {
  const notes = await startProtected();
  const tools = { Write: "notes__write_note", Name: "notes__confirm", Seat: "demo__pick_seat" };
  const model = await startModel([
    anything(({ messages }) => {
      const { role, content } = messages.at(-1);
      return role === "tool" ? { content: `Got ${content}` } : calling(tools[content]);
    }),
  ]);
  const allowing = (...allow) => ({ chat: { m: { allow } } });
  const app = await openChatScreen({
    mcpServers: {
      demo: { ...DEMO, ...allowing("pick_seat") },
      notes: { url: notes.url, ...allowing("write_note", "confirm") },
    },
    chat: { m: model.entry() },
  });
  const { button, dialog, log, say, openedLinks } = app;
  const replies = (text) => expect.poll(() => log.locator(".chat-reply", { hasText: text }).count());
  async function signIn(times) {
    await button("Sign in", dialog).click();
    await expect.poll(openedLinks).toHaveLength(times);
    await notes.control("visit", { url: openedLinks().at(-1) });
  }
  await expect.poll(async () => (await app.snapshot()).servers[1].state.type).toBe("needsSignIn");
  await Promise.all([app.rpc({ type: "signIn", name: "notes" }), signIn(1)]);
  await expect.poll(async () => (await app.snapshot()).servers[1].state.type).toBe("connected");

  await say("Write");
  await signIn(2);
  await replies(/notes:write/).toBe(1);

  await say("Name");
  await dialog.getByRole("textbox", { name: "title" }).fill("Saatgut für März");
  await dialog.getByRole("checkbox", { name: /^Remember/ }).check();
  await button("Submit", dialog).click();
  await replies(/Saatgut für März/).toBe(1);
  await say("Name");
  await button("Submit", dialog).click();
  await replies(/Saatgut für März/).toBe(2);

  await say("Seat");
  const panel = await panelOf(app);
  await panel.getByRole("radio", { name: "8A" }).click();
  await panel.getByRole("button", { name: "Take seat 8A" }).click();
  await replies(/8A/).toBe(1);
});

test("the person is told when the model got only the start of a result", async () => {
  const model = await startModel([
    { match: { userMessage: "short", sequenceIndex: 0 }, response: calling("s__huge", { bytes: 100_000 }) },
    { match: { userMessage: "long", sequenceIndex: 0 }, response: calling("s__huge", { bytes: 100_001 }) },
    anything({ content: "Read." }),
  ]);
  const s = { ...scripted(), chat: { m: { allow: ["huge"] } } };
  const { say, log } = await openChatScreen({ mcpServers: { s }, chat: { m: model.entry() } });
  for (const [turn, text] of ["short", "long"].entries()) {
    await say(text);
    await log.getByText("Read.").nth(turn).waitFor();
    expect(await log.getByText("too long for the model").count()).toBe(turn);
  }
});
