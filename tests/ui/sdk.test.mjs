import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { built, openPanel, SDK, variables } from "./sdk.support.mjs";

const REACT = 'import { useState } from "react"; import { useElicit } from "@midcall/sdk";';
const PLAIN = 'import { onElicit } from "@midcall/sdk/plain";';
const question = (handlerType = "t:a", more = {}) => ({ message: "Hello", _meta: { handlerType }, ...more });
const ERRORS = [{ field: "text", message: "Too short." }];

async function asked(source, params = question()) {
  const panel = await openPanel(await built(source));
  await panel.ask(params);
  return panel;
}

const ENTRIES = {
  React: `${REACT} useElicit("t:a", (props) => { window.props = props; return <p>Shown</p>; });`,
  plain: `${PLAIN} onElicit("t:a", (root, props) => {
    window.props = props;
    root.append("Shown");
    return { update: (changed) => { window.props = changed; } };
  });`,
};

test.each(Object.keys(ENTRIES))("the %s entry has every prop, and each action reaches Midcall", async (entry) => {
  const params = question("t:a", { requestedSchema: { type: "object", properties: {} } });
  const { frame, ask, next, serve, send } = await asked(ENTRIES[entry], params);
  await frame.getByText("Shown").waitFor();
  const props = () => frame.evaluate(() => JSON.parse(JSON.stringify(window.props)));
  expect(await props()).toEqual({
    ...{ message: "Hello", schema: params.requestedSchema, server: "travel", errors: [], kept: {} },
    ...{ meta: { handlerType: "t:a", "midcall/server": "travel" }, theme: "light", locale: "en-GB" },
  });

  const open = () => frame.evaluate(() => window.props.openLink("https://a.example/").catch((error) => error.message));
  for (const [response, outcome] of [
    [{ result: {} }, true],
    [{ result: { isError: true } }, false],
    [{ error: { code: -32602, message: "Not a link." } }, "Not a link."],
  ]) {
    expect(await Promise.all([open(), serve("ui/open-link", response)])).toEqual([
      outcome,
      { url: "https://a.example/" },
    ]);
  }
  const picking = frame.evaluate(() => window.props.pickFile({ multiple: true }));
  expect(await serve("midcall/pick-file", { result: { paths: ["/a", "/b"] } })).toEqual({ multiple: true });
  expect(await picking).toEqual(["/a", "/b"]);

  const dark = { theme: "dark", styles: { variables: variables("dark") } };
  await send({ method: "ui/notifications/host-context-changed", params: dark });
  await expect.poll(props).toMatchObject({ theme: "dark", locale: "en-GB" });
  const surface = await frame.evaluate(() => getComputedStyle(document.body).getPropertyValue("--surface"));
  expect(surface).toBe(dark.styles.variables["--surface"]);

  await frame.evaluate(() => [window.props.accept({ at: new Date(0), none: undefined }), window.props.cancel()]);
  const content = { at: "1970-01-01T00:00:00.000Z" };
  expect(await next()).toStrictEqual({ jsonrpc: "2.0", id: 1, result: { action: "accept", content } });
  for (const action of ["decline", "cancel"]) {
    const errors = [{ field: "", message: action }];
    await ask(params, errors);
    await expect.poll(props).toMatchObject({ errors });
    await frame.evaluate((name) => window.props[name](), action);
    expect((await next()).result).toEqual({ action });
  }
  await send({ id: "x", method: "unheard/of" });
  expect(await next()).toMatchObject({ id: "x", error: { code: -32601 } });
});

test("state survives a rejected answer, and another question starts afresh", async () => {
  const { frame, ask, next } = await asked(`${REACT}
    function Panel({ errors, accept }) {
      useElicit("t:a", Panel);
      const [text, setText] = useState("");
      return <form onSubmit={() => accept({ text })}>
        <input value={text} onChange={(event) => setText(event.target.value)} /><p>{errors[0]?.message}</p>
      </form>;
    }
    useElicit("t:a", Panel);
    useElicit("t:b", () => <p>The other panel</p>);`);
  const field = frame.getByRole("textbox");
  await field.fill("a");
  await field.press("Enter");
  expect((await next()).result.content).toEqual({ text: "a" });
  await ask(question(), ERRORS);
  await frame.getByText("Too short.").waitFor();
  await field.press("b");
  await field.press("Enter");
  expect(await next()).toMatchObject({ id: 2, result: { content: { text: "ab" } } });

  await ask(question("t:a", { message: "Another" }));
  await expect.poll(() => field.inputValue()).toBe("");
  await ask(question("t:b"));
  await frame.getByText("The other panel").waitFor();
  expect(await field.count()).toBe(0);
});

test("a plain panel with no update is mounted again with its errors", async () => {
  const { frame, ask } = await asked(
    `${PLAIN} onElicit("t:a", (root, { errors }) => root.append("n=" + errors.length))`,
  );
  await ask(question(), ERRORS);
  await expect.poll(() => frame.locator("body").innerText()).toBe("n=1");
});

test("forms submit as they do outside a sandbox", async () => {
  const { frame } = await asked(`${PLAIN} onElicit("t:a", (root) => {
    window.submitted = [];
    root.innerHTML = '<form><input required><textarea></textarea><button>Send</button>' +
      '<button type="button">Other</button><button onclick="event.preventDefault()">Prevented</button></form>';
    root.onsubmit = ({ submitter }) => window.submitted.push(submitter?.textContent ?? "code");
  });`);
  await frame.getByText("Send").click();
  await frame.locator("input").fill("a");
  await frame.locator("textarea").press("Enter");
  await frame.getByText("Other").click();
  await frame.getByText("Prevented").click();
  expect(await frame.evaluate(() => window.submitted)).toEqual([]);
  await frame.getByText("Send").click();
  await frame.locator("input").press("Enter");
  await frame.evaluate(() => document.forms[0].requestSubmit());
  expect(await frame.evaluate(() => window.submitted)).toEqual(["Send", "Send", "code"]);
});

test("the reported height grows and shrinks with the panel", async () => {
  const { frame, received } = await asked(`${PLAIN} onElicit("t:a", () => { document.body.style.margin = 0; });`);
  const reported = async () => (await received()).findLast(({ params }) => params?.height !== undefined)?.params.height;
  for (const height of [500, 90]) {
    await frame.locator("div").evaluate(({ style }, pixels) => style.setProperty("height", `${pixels}px`), height);
    await expect.poll(reported).toBe(height);
  }
});

test.each([
  ["a render that throws", `${REACT} useElicit("t:a", () => { throw new Error("Boom"); });`, "Boom"],
  ["a mount that throws", `${PLAIN} onElicit("t:a", () => { throw new Error("Boom"); });`, "Boom"],
  ["a mount that rejects", `${PLAIN} onElicit("t:a", async () => { throw new Error("Boom"); });`, "Boom"],
  ["an unknown handler type", `${PLAIN} onElicit("t:b", () => {});`, 'no panel for "t:a". It has: t:b.'],
])("%s fails the question, so that Midcall falls back", async (_, source, cause) => {
  const { next } = await asked(source);
  expect((await next()).error.message).toContain(cause);
  expect((await next("midcall/error")).params.message).toContain(cause);
});

test("an error before any registration is reported with its stack", async () => {
  const { next } = await openPanel(await built(`${PLAIN} onElicit(JSON.parse("{"), () => {});`));
  expect((await next("midcall/error")).params.stack).toContain("SyntaxError");
});

test("an error in a listener is reported, and the question stays open", async () => {
  const { frame, next } = await asked(`${REACT} useElicit("t:a", ({ accept }) => <>
    <button onClick={() => Promise.reject(new Error("Later"))}>Fail</button><button onClick={() => accept()}>Go</button>
  </>);`);
  await frame.getByText("Fail").click();
  expect((await next("midcall/error")).params.message).toBe("Later");
  await frame.getByText("Go").click();
  expect((await next()).result).toEqual({ action: "accept", content: {} });
});

test("text that looks like HTML does not end the bundled script", async () => {
  const text = "<!-- <script> </script> </style>";
  const { frame } = await asked(`${PLAIN} onElicit("t:a", (root) => root.append("${text}"));`);
  await expect.poll(() => frame.locator("body").innerText()).toBe(text);
});

test.each(["tsx", "ts", "html"])("the guide's %s panel answers", async (language) => {
  const page = language === "html" ? "reference/panel-sdk.md" : "panels.md";
  const guide = readFileSync(`${SDK}../../docs/${page}`, "utf8");
  const [, source] = new RegExp(`\`{3}${language}\\s(.*?)\`{3}`, "s").exec(guide);
  const { frame, ask, next } = await openPanel(language === "html" ? source : await built(source));
  await ask(question("my-pack:feedback"));
  await frame.getByRole("button", { name: /5|Five/ }).click();
  expect((await next()).result).toEqual({ action: "accept", content: { rating: 5 } });
});

test.each(["react/src/panel.tsx", "plain/src/panel.ts"])("the template's %s answers and shows errors", async (path) => {
  const params = question("my-pack:feedback");
  const { frame, ask, next, axeViolations } = await asked(readFileSync(`${SDK}template/${path}`, "utf8"), params);
  await frame.getByRole("slider").press("End");
  await frame.getByRole("textbox").press("Enter");
  expect((await next()).result.content).toStrictEqual({ rating: 5 });
  await ask(params, ERRORS);
  await frame.getByText("Too short.").waitFor();
  expect(await axeViolations()).toEqual([]);
});

test("the plain template shows what was kept in the other window, and keeps what is typed", async () => {
  const source = readFileSync(`${SDK}template/plain/src/panel.ts`, "utf8");
  const { frame, send, next } = await asked(source, question("my-pack:feedback"));
  await frame.getByRole("textbox").fill("Fine");
  await send({ method: "ui/notifications/host-context-changed", params: { theme: "dark" } });
  await frame.locator("[data-theme=dark]").waitFor();
  expect(await frame.getByRole("textbox").inputValue()).toBe("Fine");
  await send({ method: "ui/notifications/host-context-changed", params: { viewState: { rating: "1" } } });
  await expect.poll(() => frame.getByRole("slider").inputValue()).toBe("1");
  await frame.getByRole("button").click();
  expect((await next()).result.content).toEqual({ rating: 1 });
});

test("a BigInt and NaN reach Midcall as they are", async () => {
  const { frame, next } = await asked(ENTRIES.plain);
  await frame.getByText("Shown").waitFor();
  await frame.evaluate(() => window.props.accept({ wei: 2n ** 70n, all: [Number.NaN, null, 0n] }));
  expect((await next()).result.content).toEqual({ wei: 2n ** 70n, all: [Number.NaN, null, 0n] });
});
