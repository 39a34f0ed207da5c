// Importing from other apps, and dropping files.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { goTo, shown } from "./app.steps.mjs";
import { scripted } from "./harness.mjs";
import { openWith } from "./import.support.mjs";

function drop(page, name, bytes) {
  return page.getByRole("main").evaluate(
    (main, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      main.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, [...bytes]],
  );
}

test("the first launch imports the picked servers, asking for their inputs", async () => {
  // The server starts in the 2025 era only if the answer reaches it.
  const lab = scripted("--era", `\${input:era}`);
  const inputs = [{ type: "promptString", id: "era", description: "Lab password", password: true }];
  const { page, button, flow, row, saved, axeViolations } = await openWith({
    ".config/Code/User/mcp.json": { inputs, servers: { lab } },
    ".cursor/mcp.json": { mcpServers: { other: { command: "other" }, live: { type: "ws", url: "wss://a.example" } } },
  });
  await button("Import from another app").click();
  await shown(flow.getByRole("group", { name: "Cursor" })).toMatch(/mcp\.json.*other.*Skipped live: .*"ws"/s);
  expect(await axeViolations()).toEqual([]);
  await flow.getByRole("checkbox", { name: /^other/ }).uncheck();
  await button("Continue").click();

  const password = flow.getByLabel(/^Lab password/).first();
  expect(await password.getAttribute("type")).toBe("password");
  await button("Continue").click();
  await flow.locator('[aria-invalid="true"]').waitFor();
  await password.fill("2025");
  await password.press("Enter");
  await shown(flow.getByRole("region", { name: "Approval" })).toContain("scripted.mjs --era");
  await page.keyboard.press("Enter");
  expect([saved(), await axeViolations()]).toEqual([{}, []]);

  await button("Approve and add").click();
  await shown(row("lab")).toMatch(/Connected.*Protocol 2025-11-25/s);
  expect(Object.keys(saved())).toEqual(["lab"]);
  expect(saved().lab.args.at(-1)).toMatch(/^\$\{secret:/);
});

test("each value is listed before an import, and its switch outlasts a visit to Tools", async () => {
  const remote = { url: "http://127.0.0.1:1/mcp", headers: { "X-Team": "tulip", "X-Api-Key": "public-demo" } };
  const { page, button, flow, row, saved, axeViolations } = await openWith({
    ".cursor/mcp.json": { mcpServers: { remote, local: { command: "other", args: ["--level", "debug"] } } },
  });
  await button("Import from another app").click();
  await flow.getByRole("button", { name: "Continue" }).click();
  await shown(flow.getByRole("group", { name: "Where each value is kept" })).toMatch(
    /X-Team\s*tulip.*X-Api-Key\s*•+.*--level\s*debug/s,
  );
  await flow.getByLabel("X-Team is secret").check();
  await flow.getByLabel("X-Api-Key is secret").uncheck();
  await shown(flow).toMatch(/X-Team\s*•+.*X-Api-Key\s*public-demo/s);
  expect(await axeViolations()).toEqual([]);
  await goTo(page, "Tools");
  await goTo(page, "Settings");
  await button("Approve and add").click();
  await row("remote").waitFor();
  expect(saved().remote.headers).toEqual({
    "X-Team": expect.stringMatching(/^\$\{secret:/),
    "X-Api-Key": "public-demo",
  });
});

test("a dropped file is read by content, and a missing runtime is named", async () => {
  const { page, button, flow, saved } = await openWith({});
  await goTo(page, "Settings");
  await drop(page, "broken.json", Buffer.from('{\n"a" 1}'));
  await shown(page.getByRole("alert")).toMatch(/broken\.json.*line 2/);

  const text = '\ufeff[mcp_servers.gone]\r\ncommand = "no-such-runtime"\r\nenabled = false\r\n';
  await drop(page, "notes.txt", Buffer.from(text, "utf16le"));
  await flow.getByRole("checkbox", { name: /^gone/ }).waitFor();
  await button("Continue").click();
  await shown(flow).toContain("no-such-runtime was not found");
  await button("Approve and add").click();
  await expect.poll(saved).toEqual({ gone: { command: "no-such-runtime", enabled: false } });
});

test("a file is read from its link, which is all that WebKitGTK drops", async () => {
  const { page, home, flow } = await openWith({ "a & b.json": { mcpServers: { linked: { command: "x" } } } });
  await goTo(page, "Settings");
  const html = `<a>${pathToFileURL(join(home, "a & b.json")).href.replace("&", "&amp;")}</a>`;
  await page.getByRole("textbox", { name: "Add a server" }).evaluate((box, html) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.setData("text/uri-list", "");
    dataTransfer.setData("text/html", html);
    box.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, html);
  await shown(flow).toMatch(/a & b\.json.*linked/s);
});

test("a paste with something to explain goes to the list, and no apps is said plainly", async () => {
  const { page, button, flow } = await openWith({});
  await button("Import from another app").click();
  await shown(flow).toMatch(/No new servers were found.*Claude Desktop/s);
  await button("Back").click();
  await page.getByRole("textbox", { name: "Add a server" }).fill('{"mcpServers": {"a": {"command": "x"}, "b": {}}}');
  await button("Continue").click();
  await shown(flow).toMatch(/Choose the servers.*Skipped b: The entry needs/s);
});

test("a chosen project's servers run in that project, and a folder without any says so", async () => {
  const off = { command: "notes-server", disabled: true };
  const { page, home, button, flow, saved } = await openWith({
    "shop/.vscode/mcp.json": { servers: { notes: off } },
    ".cursor/mcp.json": { mcpServers: { other: { command: "other" } } },
  });
  await goTo(page, "Settings");
  const choose = async (folder) => {
    await button("Import a project").click();
    writeFileSync(join(home, "chosen.json"), JSON.stringify([join(home, folder)]));
  };
  await choose("empty");
  await shown(page.getByRole("alert")).toMatch(/empty has no file with servers/);
  await choose("shop");
  await shown(flow).toMatch(/Choose the servers.*notes/s);
  await button("Continue").click();
  await button("Approve and add").click();
  await expect.poll(saved).toEqual({ notes: { command: "notes-server", enabled: false, cwd: join(home, "shop") } });
});
