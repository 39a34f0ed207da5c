// The playground: a pasted request, its form, its findings and its answer.
import { expect, test } from "vitest";
import { goTo, shown } from "./app.steps.mjs";
import { expectInvalid, form } from "./dialog.support.mjs";
import { openApp } from "./harness.mjs";

async function openPlayground(options) {
  const app = await openApp(options);
  const { page } = app;
  await goTo(page, "Activity");
  await page.getByRole("button", { name: "Playground" }).click();
  const editor = page.getByRole("textbox", { name: "Request" });
  const [question, findings, answer] = ["Question", "Findings", "Answer"].map((name) =>
    page.getByRole("region", { name, exact: true }),
  );
  const paste = (request) => editor.fill(JSON.stringify(request));
  return { ...app, editor, question, findings, answer, paste };
}

test("the example shows its form, its finding and the answer, live and side by side", async () => {
  const { page, question, findings, answer, editor, axeViolations } = await openPlayground({ colorScheme: "dark" });
  expect(await axeViolations()).toEqual([]);
  await page.getByRole("button", { name: "Use an example" }).click();
  await shown(findings).toMatch(/seating:.*MCP Inspector:.*Fix:.*"Hall"/s);
  await shown(page.getByRole("region", { name: "In other hosts" })).toContain("Codex CLI:");
  await shown(page.getByRole("region", { name: "Outcome" })).toContain("A host that is not named may fail too.");
  await shown(answer).toMatch(/Not ready to send:\s+name:/);

  await question.getByRole("textbox", { name: "Name" }).fill("Ada");
  await question.getByRole("radio", { name: "Patio" }).click();
  const content = { name: "Ada", guests: 2, seating: "Patio" };
  await shown(answer).toContain(JSON.stringify({ action: "accept", content }, null, 2));
  const [request, middle, right] = await Promise.all([editor, question, answer].map((part) => part.boundingBox()));
  expect(middle.x).toBeGreaterThan(request.x + request.width);
  expect(right.x).toBeGreaterThan(middle.x + middle.width);
  expect(await axeViolations()).toEqual([]);

  const guests = question.getByRole("textbox", { name: "Guests" });
  await guests.fill("9");
  await shown(answer).toMatch(/Not ready to send:\s+guests:.*8/);
  await guests.press("Enter");
  await expectInvalid(guests);
});

test("the text and what was entered outlast another screen, a broken edit and a reload", async () => {
  const { page, editor, question, answer, paste } = await openPlayground();
  const count = { type: "integer" };
  const request = { jsonrpc: "2.0", id: 1, method: "elicitation/create", params: form({ count }) };
  await paste(request);
  await question.getByRole("textbox").fill("9007199254740993");
  await goTo(page, "Settings");
  await goTo(page, "Activity");
  expect(await editor.inputValue()).toBe(JSON.stringify(request));
  await shown(answer).toContain('"count": 9007199254740993');

  await editor.fill('{\n  "message": oops\n}');
  await shown(page.getByRole("alert")).toMatch(/not valid JSON.*line 2/);
  await expectInvalid(editor);
  expect(await answer.count()).toBe(0);

  await paste(form({ first: { type: "string", default: "new" }, count }));
  await shown(answer).toMatch(/"first": "new",\s+"count": 9007199254740993/);
  await page.reload();
  await shown(answer).toContain('"first": "new"');
});

test("each question of an input_required result has its own form and answer, which outlast an edit", async () => {
  const { page, question, paste, axeViolations } = await openPlayground();
  const part = (name) => page.getByRole("region", { name, exact: true });
  const params = form({ city: { type: "string" } });
  const ask = { method: "elicitation/create", params };
  const response = (inputRequests) => ({ id: 1, result: { resultType: "input_required", inputRequests } });
  await paste(response({ from: ask, to: ask }));
  await part("Question: from").getByRole("textbox").fill("Oslo");
  await part("Question: to").getByRole("textbox").fill("Kyoto");

  await paste(response({ roots: { method: "roots/list" }, to: ask, from: ask }));
  await shown(part("Findings: roots")).toContain("roots/list");
  await shown(part("Outcome")).toContain("Midcall would fail the call");
  await shown(part("Answer: from")).toContain('"city": "Oslo"');
  await shown(part("Answer: to")).toContain('"city": "Kyoto"');
  expect(await axeViolations()).toEqual([]);

  await paste(params.requestedSchema);
  await question.getByRole("textbox", { name: "city" }).waitFor();
});

test("links, panels, refusals and secrets are shown for what they are, and nothing happens", async () => {
  const { page, question, answer, paste, openedLinks, snapshot, axeViolations } = await openPlayground();
  await paste({ mode: "url", message: "Connect", url: "https://login.calendar.example/connect" });
  await shown(question.getByRole("strong")).toBe("calendar.example");
  expect(await question.locator("a, button").count()).toBe(0);

  await paste({ mode: "url", message: "Connect", url: "javascript:alert(1)" });
  await shown(question).toContain("Midcall would refuse this request.");
  expect(await axeViolations()).toEqual([]);

  await paste({ message: "Pick a seat", handlerType: "seat-map" });
  await shown(question).toMatch(/panel seat-map.*no form to show instead/);
  await paste({ ...form({ seat: { type: "string" } }), handlerType: "seat-map" });
  await question.getByRole("textbox", { name: "seat" }).waitFor();
  await shown(question).toContain("panel seat-map");

  await paste(form({ password: { type: "string" } }));
  await question.getByLabel(/^password/).fill("correct-horse");
  await shown(answer).toContain('"password":');
  await shown(answer).not.toContain("correct-horse");

  await paste({ jsonrpc: "2.0", id: 1, method: "tools/call", params: {} });
  await shown(page.getByRole("alert")).toContain("tools/call");
  expect(openedLinks()).toEqual([]);
  expect(page.frames()).toHaveLength(1);
  expect(await snapshot()).toMatchObject({ questions: [], ended: [], calls: [] });
});
