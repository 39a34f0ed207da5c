// A bundle over its life: updates, a second install, and removal.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the syntax of manifest.json and mcp.json
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { goTo, shown } from "./app.steps.mjs";
import { bundle, openInstaller, sample, scratchFolder, startInstaller } from "./install.support.mjs";
import { startKeyring } from "./keyring.support.mjs";

const KEY = { key: "open-sesame" };
const MAIN = "${__dirname}/server/main.mjs";

function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
}

/** Each of the names of `files` with what it holds, or null. */
function read(folder, files) {
  const content = (path) => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : null);
  return Object.fromEntries(Object.keys(files).map((name) => [name, content(join(folder, name))]));
}

const expectFiles = (folder, files) => expect(read(folder, files)).toEqual(files);
const started = (folder) => JSON.parse(fs.readFileSync(join(folder, "started.json"), "utf8"));
const versionIn = (folder) => JSON.parse(read(folder, { "manifest.json": "" })["manifest.json"])?.version;

/** The sample with other arguments, variables and settings. */
function variant(version, { command = "node", args = [], env = {}, settings = {} }, files = {}) {
  const server = { type: "node", mcp_config: { command, args: [MAIN, ...args], env } };
  return bundle({ version, server, user_config: settings, compatibility: {} }, files);
}

function editEntry(app, change) {
  const mcpServers = app.saved();
  change(mcpServers.notes);
  fs.writeFileSync(app.configPath, JSON.stringify({ mcpServers }));
}

test("an update keeps what was written in the folder, and replaces what came with the bundle", async () => {
  const app = startInstaller();
  const shipped = ["seed.db", "open.db", "help.txt", "gone.txt", "lib/gone.js", "lib/fixed.js", "lib/same.js"];
  const v1 = Object.fromEntries(shipped.map((name) => [name, "1"]));
  await app.install(bundle({}, { ...v1, "store/a.txt": "1" }), KEY);
  const [folder] = app.folders();
  const mine = { "seed.db": "mine", "open.db-wal": "mine", "own/a.json": "mine", "new.json": "mine" };
  write(folder, { ...mine, "lib/fixed.js": "mine", "lib/same.js": "mine", clash: "mine" });
  fs.chmodSync(join(folder, "own"), 0o700);
  fs.mkdirSync(join(folder, "empty"));
  fs.rmSync(join(folder, "store"), { recursive: true });
  const elsewhere = scratchFolder();
  write(elsewhere, { "a.txt": "mine" });
  fs.symlinkSync(elsewhere, join(folder, "store"));

  const changed = ["seed.db", "open.db", "help.txt", "new.json", "lib/fixed.js", "store/a.txt", "clash/a.txt"];
  const v2 = { ...Object.fromEntries(changed.map((name) => [name, "2"])), "lib/same.js": "1" };
  const { earlier } = await app.install(bundle({ version: "2.0.0" }, v2));
  expect(earlier).toMatchObject([{ name: "notes", version: "1.0.0", setAside: ["clash", "lib/fixed.js"] }]);
  expect([app.folders(), versionIn(folder)]).toEqual([[folder], "2.0.0"]);
  const expected = {
    ...mine,
    ...{ "open.db": "1", "lib/same.js": "mine", "store/a.txt": "mine" },
    ...{ "help.txt": "2", "lib/fixed.js": "2", "clash/a.txt": "2", "gone.txt": null, "lib/gone.js": null },
    ...{ "midcall-replaced/1/lib/fixed.js": "mine", "midcall-replaced/1/clash": "mine" },
  };
  expectFiles(folder, expected);
  expect([fs.statSync(join(folder, "own")).mode & 0o777, fs.readdirSync(join(folder, "empty"))]).toEqual([0o700, []]);

  await app.install(bundle({ version: "3.0.0" }, v2));
  expectFiles(folder, expected);
});

test("what a server writes as it stops is kept, and the new version runs though its command is the same", async () => {
  const app = startInstaller();
  const server = (version) => `import { appendFileSync } from "node:fs";
    appendFileSync("log.txt", "start ${version};");
    process.on("exit", () => appendFileSync("last.txt", "${version}"));
    await import("${new URL("../servers/scripted.mjs", import.meta.url)}");`;
  for (const version of ["1", "2"]) await app.install(variant(version, {}, { "server/main.mjs": server(version) }));
  expectFiles(app.folders()[0], { "log.txt": "start 1;start 2;", "last.txt": "1" });
});

test("an update keeps settings, secrets and what was changed by hand, and takes what is typed", async () => {
  const keyring = await startKeyring();
  const app = startInstaller({ env: keyring.env });
  const settings = { ...sample("manifest.json").user_config, locked: { type: "boolean", default: false } };
  const env = { KEY: "${user_config.key}", LIMIT: "${user_config.limit}", READ_ONLY: "${user_config.locked}" };
  const args = ["--key=${user_config.key}", "--port", "80", "--loud", "${user_config.folders}"];
  const first = variant("1", { args, env: { ...env, LEVEL: "info", MODE: "a", OLD: "1", ADS: "1" }, settings });
  await app.install(first, { ...KEY, folders: ["/a b", "/c"], limit: 7, locked: true });
  const [folder] = app.folders();
  const others = { timeout: 9, gateway: true, review: { find: ["text"] }, note: "mine" };
  editEntry(app, (entry) => {
    Object.assign(entry, others);
    entry.env = { ...entry.env, LIMIT: "8", LEVEL: "debug", PROXY: "${env:HOME}", ADS: undefined };
    entry.args = ["--no-warnings", ...entry.args.slice(0, 3), "90", ...entry.args.slice(5), "--log", "all"];
  });

  const second = variant("2", {
    args: ["--new", ...args],
    env: { ...env, LEVEL: "warn", MODE: "b", ADS: "1", UNIT: "${user_config.unit}" },
    settings: { ...settings, unit: { type: "string", default: "cm" } },
  });
  const { form } = await app.install(second);
  expect(Object.fromEntries(form.fields.map((it) => [it.name, it.initial]))).toMatchObject({
    key: undefined,
    folders: { rows: [{ text: "/a b" }, { text: "/c" }] },
    limit: { text: "8" },
    locked: { value: true },
  });
  const words = (key, ...folders) => ["--new", `--key=${key}`, "--port", "90", ...folders, "--log", "all"];
  expect(started(folder)).toEqual({ args: words(KEY.key, "/a b", "/c"), KEY: KEY.key, LIMIT: "8" });
  const { notes } = app.saved();
  expect([notes, notes.args[0]]).toMatchObject([others, "--no-warnings"]);
  const kept = { LIMIT: "8", READ_ONLY: "true", LEVEL: "debug", PROXY: "${env:HOME}" };
  expect(notes.env).toEqual({ KEY: expect.stringContaining("${secret:"), ...kept, MODE: "b", UNIT: "cm" });

  await app.install(second, { key: "another-word", folders: ["/d"], limit: 3 });
  expect(started(folder)).toEqual({ args: words("another-word", "/d"), KEY: "another-word", LIMIT: "3" });
  await expect.poll(() => new Set(keyring.valuesOf(app.home))).toEqual(new Set(["another-word"]));
});

test("a setting outlasts a new default, a new name, and a value that its field cannot hold", async () => {
  const app = startInstaller();
  const release = (version, tag, isLocked) =>
    variant(version, {
      args: ["--at=${user_config.host}:${user_config.port}"],
      env: { TAG: `\${user_config.${tag}}`, A: "${user_config.a}", B: "${user_config.b}", C: "${user_config.c}" },
      settings: {
        ...{ host: { required: true }, port: { type: "number" }, [tag]: { required: true } },
        ...{ a: { type: "boolean", default: isLocked }, b: { type: "boolean" }, c: { default: "x" } },
      },
    });
  await app.install(release("1", "tag", true), { host: "db", port: 5, tag: "work", c: "" });
  editEntry(app, (entry) => {
    entry.env.B = "yes";
    entry.args[1] = "--at=${env:NOTES_HOST:-db}:5";
  });
  await app.install(release("2", "label", false), { port: 6 });
  const { args, env } = app.saved().notes;
  expect([args[1], env]).toEqual(["--at=${env:NOTES_HOST:-db}:6", { TAG: "work", A: "true", B: "yes" }]);
});

test("a setting that the new version names otherwise keeps its value behind the same flag", async () => {
  const app = startInstaller();
  const release = (version, mode, level) =>
    variant(version, {
      args: [`--ro=\${user_config.${mode}}`, "--level", `\${user_config.${level}}`],
      settings: { [mode]: { default: "no" }, [level]: { default: "low" } },
    });
  await app.install(release("1", "ro", "level"), { ro: "yes", level: "high" });
  await app.install(release("2", "read_only", "log_level"));
  expect(app.saved().notes.args.slice(1)).toEqual(["--ro=yes", "--level", "high"]);
});

test("an update cannot build a variable out of a saved value", async () => {
  const app = startInstaller();
  await app.install(variant("1", { env: { A: "${user_config.a}" }, settings: { a: { default: "{env:HOME}" } } }));
  const second = variant("2", { env: { A: "$${user_config.a}" }, settings: { a: { sensitive: true } } });
  await expect(app.preview(second)).rejects.toThrow("one of your variables");
});

test("an update with another command keeps the remembered answers", async () => {
  const app = startInstaller();
  await app.install(variant("1", {}));
  const requestedSchema = { type: "object", properties: { city: { type: "string" } } };
  await app.startTool("notes", "ask", { request: { message: "Where?", requestedSchema } });
  await expect.poll(async () => (await app.snapshot()).questions).toHaveLength(1);
  const [{ id }] = (await app.snapshot()).questions;
  const answer = { type: "submit", draft: [[0, { type: "text", text: "Kyoto" }]] };
  await app.rpc({ type: "answerAndKeep", id, answer, keep: { remember: true, standing: null } });
  const memory = async () =>
    (await app.rpc({ type: "listMemory", filter: { query: "", server: null }, limit: 9 })).entries;
  await expect.poll(memory).toHaveLength(1);

  await app.install(variant("2", { args: ["--new"] }));
  expect([await memory(), await app.rpc({ type: "listSetAside" })]).toMatchObject([[{ setAside: false }], []]);
});

test("a bundle that was unpacked with no record of its files keeps its data and settings", async () => {
  const home = scratchFolder();
  const folder = join(home, "bundles", "notes-0123456789ab");
  const old = ["seed.db", "state.json", "help.txt", "lib/a.js", "lib/gone.js", "unknown.txt"];
  write(folder, { "manifest.json": JSON.stringify(sample("manifest.json")), "server/main.mjs": "" });
  write(folder, Object.fromEntries(old.map((name) => [name, "1"])));
  const unpacked = new Date("2026-01-01");
  for (const name of fs.readdirSync(folder, { recursive: true })) fs.utimesSync(join(folder, name), unpacked, unpacked);
  const mine = { "state.json": "mine", "node_modules/a/memory.json": "mine", "macro.js": "mine" };
  write(folder, mine);
  const args = [`${folder}/server/main.mjs`, "--key=${env:NOTES_KEY}", "/mine"];
  const notes = { command: "node", args, cwd: folder, env: { KEY: "${env:NOTES_KEY}", LIMIT: "4", READ_ONLY: "1" } };
  write(home, { "mcp.json": JSON.stringify({ mcpServers: { notes } }) });

  const app = startInstaller({ home, env: { NOTES_KEY: KEY.key } });
  expect(await app.rpc({ type: "openRemoval", name: "notes" })).toMatchObject({ folder, isCertain: false });
  await app.install(bundle({ version: "2" }, Object.fromEntries(old.slice(0, 4).map((name) => [name, "2"]))));
  expectFiles(folder, { ...mine, "seed.db": "1", "unknown.txt": "1", "help.txt": "2", "lib/a.js": "2" });
  expectFiles(folder, { "lib/gone.js": null, "midcall-replaced/1/help.txt": "1" });
  expect([app.saved(), started(folder).KEY]).toEqual([{ notes }, KEY.key]);
});

/** Takes an update as far as its last step, the saving of `mcp.json`, which waits for another program's lock. */
async function updateHalfway() {
  const app = startInstaller();
  await app.install(variant("1", {}, { "seed.db": "1" }));
  const [folder] = app.folders();
  write(folder, { "seed.db": "mine", "notes.db": "mine" });
  const holder = spawn("flock", [join(app.home, "locks/config"), "sh", "-c", "echo; cat"]);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  const offer = await app.preview(variant("2", { args: ["--new"] }, { "seed.db": "2" }));
  const outcome = offer.approve().catch((error) => error.message);
  await expect.poll(() => versionIn(folder)).toBe("2");
  async function expectOldVersion(running) {
    await running.connected("notes");
    expect([running.folders(), versionIn(folder), started(folder).args]).toEqual([[folder], "1", []]);
    expectFiles(folder, { "seed.db": "mine", "notes.db": "mine" });
  }
  async function crash() {
    process.kill(app.pid, "SIGKILL");
    await app.exited;
  }
  return { app, folder, outcome, crash, expectOldVersion, unlock: () => holder.stdin.end() };
}

test("an update whose entry cannot be saved brings the old version back", async () => {
  const { app, outcome, unlock, expectOldVersion } = await updateHalfway();
  fs.appendFileSync(app.configPath, "}");
  unlock();
  expect(await outcome).toContain("syntax error");
  await expectOldVersion(app);
});

test.for(["after the swap", "between its two renames"])("an update that is cut off %s is undone", async (when) => {
  const { app, folder, crash, expectOldVersion } = await updateHalfway();
  await crash();
  const work = app.folders().find((other) => other !== folder);
  if (when !== "after the swap") fs.renameSync(folder, join(work, "new"));
  await expectOldVersion(startInstaller({ home: app.home }));
});

test("an update that is cut off after its entry was saved stands", async () => {
  const { app, folder, crash } = await updateHalfway();
  await crash();
  editEntry(app, (entry) => entry.args.push("--new"));
  const again = startInstaller({ home: app.home });
  await again.connected("notes");
  expect([again.folders(), versionIn(folder)]).toEqual([[folder], "2"]);
  expectFiles(folder, { "seed.db": "mine", "notes.db": "mine" });
});

test("the name decides between an update and a second server, and the form follows it", async () => {
  const app = await openInstaller();
  await app.install(bundle(), { ...KEY, tag: "work" });
  const [[folder], { notes }] = [app.folders(), app.saved()];
  await goTo(app.page, "Settings");
  const file = { name: "a.mcpb", mimeType: "text/plain", buffer: bundle({ version: "2" }) };
  await app.page.locator('input[type="file"]').setInputFiles(file);
  await shown(app.flow).toMatch(/This updates notes from version 1\.0\.0.*kept: started\.json/s);
  const tag = app.flow.getByRole("textbox", { name: /^Tag/ });
  expect([await tag.inputValue(), await app.axeViolations()]).toEqual(["work", []]);

  await app.flow
    .getByLabel(/^Access key/)
    .first()
    .fill("another-word");
  await app.flow.getByLabel("Name in Midcall").press("End");
  await app.page.keyboard.type("-home");
  expect([await tag.inputValue(), await app.flow.innerText()]).toEqual(["", expect.not.stringContaining("updates")]);
  await goTo(app.page, "Tools");
  await goTo(app.page, "Settings");
  await app.flow.getByLabel("Name in Midcall").waitFor();
  await app.button("Continue").click();
  await app.button("Approve and add").click();
  await app.connected("notes-home");
  const second = app.saved()["notes-home"].cwd;
  expect([app.saved().notes, versionIn(folder), versionIn(second)]).toEqual([notes, "1.0.0", "2"]);
  expect([started(second).KEY, started(second).TAG]).toEqual(["another-word", undefined]);

  await app.install(bundle({ version: "3" }), {}, "notes-home");
  expect([versionIn(folder), versionIn(second), started(second).KEY]).toEqual(["1.0.0", "3", "another-word"]);
});

test("Remove names a bundle's data and keeps it for the next install, unless told to delete it", async () => {
  const app = await openInstaller();
  await app.install(bundle({}, { "seed.db": "1", "help.txt": "1" }), KEY, "work");
  const [folder] = app.folders();
  write(folder, { "seed.db": "mine" });
  await goTo(app.page, "Settings");
  const dialog = app.page.getByRole("alertdialog");
  await app.button("Remove work").click();
  await shown(dialog).toMatch(new RegExp(`data in its folder: seed.db, started.json\\.\\s+${folder}`));
  expect(await app.axeViolations()).toEqual([]);
  await app.button("Remove").click();
  await expect.poll(app.saved).toEqual({});

  const again = await app.install(bundle({ version: "2" }, { "seed.db": "2" }), KEY);
  expect([again.name, again.updates, app.folders()]).toEqual(["work", null, [folder]]);
  expectFiles(folder, { "seed.db": "mine", "help.txt": null });
  await app.button("Remove work").click();
  await dialog.getByLabel("Delete this folder too").check();
  await app.button("Remove and delete data").click();
  await expect.poll(app.folders).toEqual([]);
});

test("a folder goes with its server if it holds no data, and never while another entry uses it", async () => {
  const app = startInstaller();
  for (const isShared of [false, true]) {
    await app.install(variant("1", {}));
    fs.rmSync(join(app.folders()[0], "started.json"));
    const { notes } = app.saved();
    const copy = isShared ? { ...notes, enabled: false } : undefined;
    fs.writeFileSync(app.configPath, JSON.stringify({ mcpServers: { notes, copy } }));
    expect(await app.rpc({ type: "openRemoval", name: "notes" })).toBeNull();
    await app.rpc({ type: isShared ? "removeServerAndData" : "removeServer", name: "notes" });
    expect(app.folders()).toHaveLength(isShared ? 1 : 0);
  }
});

test("a bundle that runs python gets the name that Python 3 has here", async () => {
  const python = spawnSync("python3", ["-c", "import sys; print(sys.executable, end='')"], { encoding: "utf8" }).stdout;
  const main = "import os, sys; os.execv(sys.argv[1], sys.argv[1:])";
  const args = ["${__dirname}/main.py", process.execPath, MAIN];
  const file = (runtimes) =>
    bundle({ server: { mcp_config: { command: "python", args } }, compatibility: { runtimes } }, { "main.py": main });
  for (const [name, other] of [["python3"], ["python3", "echo Python 2.7.18 >&2"], ["python"]]) {
    const bin = scratchFolder();
    fs.symlinkSync(python, join(bin, name));
    if (other) fs.writeFileSync(join(bin, "python"), `#!/bin/sh\n${other}\n`, { mode: 0o755 });
    const app = startInstaller({ env: { PATH: bin, SHELL: "/bin/false" } });
    await expect(app.preview(file({ python: ">=4" }), KEY)).rejects.toThrow("this computer has 3.");
    const { missing } = await app.install(file({ python: ">=3.8" }), KEY);
    expect([app.saved().notes.command, missing]).toEqual([name, null]);
  }
});
