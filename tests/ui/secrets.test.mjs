// Secrets in Settings and the keyring's notice, on a real keyring.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the syntax of mcp.json
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { goTo, shown } from "./app.steps.mjs";
import { nodeServer, openApp, scripted, scriptedOverHttp } from "./harness.mjs";
import { filesHolding, startKeyring } from "./keyring.support.mjs";

const TARGET = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
const TOKEN = "tok-4f9a1c77e2b05d38";
const REFERENCE = expect.stringMatching(/^\$\{secret:midcall\.[^}]+\}$/);
const withKey = (value) => ({ ...scripted(), env: { API_KEY: value } });

async function openSettings({ running, ...options } = {}) {
  const keyring = await startKeyring({ running });
  const app = await openApp({ ...options, env: keyring.env });
  const { page, home, configPath } = app;
  await goTo(page, "Settings");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => page.getByLabel(name, { exact: true });
  const row = (name) => page.getByRole("listitem", { name, exact: true });
  async function paste(text) {
    await field("Add a server").fill(typeof text === "string" ? text : JSON.stringify({ mcpServers: text }));
    await button("Continue").click();
  }
  return {
    ...app,
    keyring: { ...keyring, values: () => keyring.valuesOf(home) },
    button,
    field,
    row,
    paste,
    notice: page.getByRole("status", { name: "Keyring" }),
    saved: () => (existsSync(configPath) ? JSON.parse(readFileSync(configPath, "utf8")).mcpServers : {}),
    async add(servers) {
      await paste(servers);
      await button("Approve and add").click();
      for (const name of Object.keys(servers)) await shown(row(name)).toContain("Connected");
    },
    async saveAndApprove(name) {
      await button("Save").click();
      await button("Approve and save").click();
      await button(`Edit ${name}`).waitFor();
    },
    setSecret: (name, input) =>
      execFileSync(join(TARGET, "debug/midcall"), ["secret", "set", name], {
        input,
        env: { MIDCALL_HOME: home, ...keyring.env },
        stdio: "pipe",
      }),
    async keySeenBy(server) {
      const id = await app.startTool(server, "environment", { name: "API_KEY" });
      const state = async () => (await app.snapshot()).calls.find((call) => call.id === id).state;
      await expect.poll(state).toMatchObject({ type: "done" });
      return JSON.parse((await state()).result.blocks[0].text).value;
    },
  };
}

describe("saving", () => {
  test("pasted secrets move to the keyring on approval, and are in no file and never back in the window", async () => {
    const app = await openSettings();
    const { page, keyring, paste, button, row, saved } = app;
    const url = await scriptedOverHttp();
    await paste({
      lab: { ...scripted(), env: { API_KEY: `${TOKEN}-1`, MODE: "fast", OTHER: `ghp_${TOKEN}` } },
      remote: { url, headers: { "X-Pass": `Bearer ${TOKEN}` }, oauth: { clientId: "me", clientSecret: `${TOKEN}-2` } },
    });
    await shown(page.getByRole("region", { name: "Approval" })).toMatch(/API_KEY=•+\s+MODE=fast\s+OTHER=•+/);
    expect([saved(), keyring.values()]).toEqual([{}, []]);

    await button("Approve and add").click();
    await shown(row("remote")).toContain("Connected");
    expect(saved()).toEqual({
      lab: { ...scripted(), env: { API_KEY: REFERENCE, MODE: "fast", OTHER: REFERENCE } },
      remote: { url, headers: { "X-Pass": REFERENCE }, oauth: { clientId: "me", clientSecret: REFERENCE } },
    });
    expect(keyring.values()).toEqual([`Bearer ${TOKEN}`, `ghp_${TOKEN}`, `${TOKEN}-1`, `${TOKEN}-2`]);

    await button("Edit lab").click();
    await shown(row("lab")).toContain("Stored in the keyring");
    const opened = await Promise.all(["lab", "remote"].map((name) => app.rpc({ type: "openServer", name })));
    expect(JSON.stringify([opened, await app.snapshot(), await page.content()])).not.toContain(TOKEN);
    expect(await app.axeViolations()).toEqual([]);
    expect(await app.keySeenBy("lab")).toBe(`${TOKEN}-1`);
    expect(filesHolding(app.home, TOKEN)).toEqual([]);
  });

  test("a command line's variable is a secret, whether pasted or typed in front of the command", async () => {
    const { keyring, paste, button, field, row, saved } = await openSettings();
    const line = [scripted().command, ...scripted().args].map((word) => `'${word}'`).join(" ");
    await paste(`API_KEY=one ${line}`);
    await field("Command").fill(`DB_PASSWORD=two ${line}`);
    await shown(field("Approval")).toContain("DB_PASSWORD=•");
    await button("Approve and add").click();
    await shown(row("scripted")).toContain("Connected");
    expect([saved().scripted.env, keyring.values()]).toEqual([
      { API_KEY: REFERENCE, DB_PASSWORD: REFERENCE },
      ["one", "two"],
    ]);
  });

  test("a key in a pasted command moves to the keyring, a miss can be ticked, and a false alarm unticked", async () => {
    const app = await openSettings();
    const { page, keyring, paste, button, field, row, saved } = app;
    const { command, args: script } = nodeServer("blabbing.mjs");
    await paste(
      `REGION=north '${command}' '${script[0]}' --api-key ${TOKEN} --word tulip --shard 3f9a1c77e2b05d384f9a`,
    );
    const values = page.getByRole("group", { name: "Where each value is kept" });
    await shown(values).toMatch(/--api-key\s*•+.*--word\s*tulip.*--shard\s*•+.*REGION\s*north/s);
    await field("--word is secret").check();
    await field("--shard is secret").uncheck();
    await field("REGION is secret").check();
    await shown(field("Approval")).toMatch(/--api-key •+ --word •+ --shard 3f9a.*REGION=•+/s);
    expect(await app.axeViolations()).toEqual([]);
    await button("Approve and add").click();
    await shown(row("blabbing")).toMatch(/Connected.*--api-key •+ --word •+/s);
    const { args, env } = saved().blabbing;
    expect([args.slice(-6), env, keyring.values()]).toEqual([
      ["--api-key", REFERENCE, "--word", REFERENCE, "--shard", "3f9a1c77e2b05d384f9a"],
      { REGION: REFERENCE },
      ["north", TOKEN, "tulip"],
    ]);

    await button("Edit blabbing").click();
    await button("Replace secret api-key").click();
    await page.keyboard.type("renewed");
    await button("Save").click();
    await button("Edit blabbing").waitFor();
    expect([saved().blabbing.args, keyring.values()]).toEqual([args, ["north", "renewed", "tulip"]]);
  });

  test("a key that is written in the file is masked in the list, and stays until it is ticked", async () => {
    const url = await scriptedOverHttp();
    const servers = { remote: { url: `${url}?api_key=${TOKEN}` } };
    const { keyring, button, field, row, saved } = await openSettings({ servers });
    await shown(row("remote")).toMatch(/Connected.*api_key=•+/s);
    await button("Edit remote").click();
    await field("Timeout in seconds").fill("9");
    await button("Save").click();
    await button("Edit remote").click();
    expect(saved().remote.url).toBe(servers.remote.url);
    await field("api_key is secret").check();
    await button("Save").click();
    await button("Edit remote").waitFor();
    expect([saved().remote.url.replace(`${url}?api_key=`, ""), keyring.values()]).toEqual([REFERENCE, [TOKEN]]);
  });

  test("a secret that is named by hand is set in Settings, for every server that names it", async () => {
    const servers = { lab: withKey("${secret:mine}"), other: withKey("Key ${secret:mine}") };
    const { button, field, row, saved, keySeenBy } = await openSettings({ servers });
    await shown(row("lab")).toContain('"mine" is not in the keyring');
    for (const value of ["first", "second"]) {
      await button("Edit lab").click();
      if (value === "second") await button("Replace secret mine").click();
      await field("Secret mine").fill(value);
      await shown(row("lab")).toContain("also applies to other");
      await button("Save").click();
      await button("Edit lab").waitFor();
      expect([await keySeenBy("lab"), await keySeenBy("other"), saved()]).toEqual([value, `Key ${value}`, servers]);
    }
  });

  test("a typed row's switch follows the guess until the person sets it", async () => {
    const url = await scriptedOverHttp();
    const { page, keyring, button, field, saved } = await openSettings({ servers: { remote: { url } } });
    const isOn = (number) => expect.poll(() => field(`Header ${number} is secret`).isChecked());
    async function addHeader(number, name, value) {
      await button("Add header").click();
      await page.keyboard.type(name);
      await field(`Header ${number} value`).fill(value);
    }
    await button("Edit remote").click();
    await addHeader(1, "X-Api-Key", "public");
    await isOn(1).toBe(true);
    expect(await field("Header 1 value").getAttribute("type")).toBe("password");
    await field("Header 1 is secret").uncheck();
    await field("Header 1 value").fill("public-demo");
    await addHeader(2, "X-Team", "blue");
    await field("Header 2 is secret").check();
    await addHeader(3, "Authorization", "Bearer ${env:HOME}");
    await isOn(3).toBe(false);
    await addHeader(4, "X-Other", `sk-${TOKEN}`);
    await page.keyboard.press("Enter");
    await button("Edit remote").click();
    const headers = {
      "X-Api-Key": "public-demo",
      "X-Team": REFERENCE,
      Authorization: "Bearer ${env:HOME}",
      "X-Other": REFERENCE,
    };
    expect([saved().remote.headers, keyring.values()]).toEqual([headers, ["blue", `sk-${TOKEN}`]]);
    await isOn(1).toBe(false);
  });

  test("Replace restarts the server and deletes the old value, and left empty changes nothing", async () => {
    const { page, keyring, add, button, saved, saveAndApprove, keySeenBy } = await openSettings();
    await add({ lab: withKey("old") });
    const before = saved();
    await button("Edit lab").click();
    await button("Replace variable 1 value").click();
    await page.keyboard.type("x");
    await page.keyboard.press("Backspace");
    await button("Save").click();
    await button("Edit lab").click();
    expect(saved()).toEqual(before);

    await button("Replace variable 1 value").click();
    await page.keyboard.type("new");
    await saveAndApprove("lab");
    expect(await keySeenBy("lab")).toBe("new");
    await expect.poll(keyring.values).toEqual(["new"]);
  });

  test("removing deletes only what Midcall made and no other entry uses", async () => {
    const { keyring, add, button, field, row, rpc, saved, saveAndApprove, setSecret, keySeenBy } = await openSettings();
    setSecret("mine", "by-hand");
    const env = { API_KEY: "shared", DB_PASSWORD: "row", OWN: "${secret:mine}", PRIVATE_KEY: "last" };
    await add({ "a b": { ...scripted(), env }, "a-b": withKey("namesake") });
    await add({ copy: withKey(saved()["a b"].env.API_KEY) });

    await button("Edit a b").click();
    await button("Remove variable 2").click();
    await field("Name").fill("renamed");
    await saveAndApprove("renamed");
    await expect.poll(keyring.values).toEqual(["by-hand", "last", "namesake", "shared"]);
    await button("Remove renamed").click();
    await button("Remove").click();
    await row("renamed").waitFor({ state: "detached" });
    await expect.poll(keyring.values).toEqual(["by-hand", "namesake", "shared"]);
    expect([await keySeenBy("copy"), await keySeenBy("a-b")]).toEqual(["shared", "namesake"]);
    await rpc({ type: "removeServer", name: "copy" });
    await expect.poll(keyring.values).toEqual(["by-hand", "namesake"]);
  });

  test("a value in the file leaves it only once the keyring has it", async () => {
    const servers = { lab: withKey(TOKEN) };
    const { keyring, home, notice, button, field, row, saved } = await openSettings({ running: false, servers });
    await button("Edit lab").click();
    await field("Variable 1 is secret").check();
    await button("Save").click();
    await shown(row("lab").getByRole("alert")).toMatch(/No keyring is available.*leave "API_KEY" in mcp.json/);
    await shown(notice).not.toContain("memory");
    expect(saved()).toEqual(servers);

    await keyring.start();
    await button("Save").click();
    await button("Edit lab").waitFor();
    await notice.waitFor({ state: "detached" });
    expect([keyring.values(), filesHolding(home, TOKEN)]).toEqual([[TOKEN], []]);
  });
});

describe("the keyring's notice", () => {
  test("with no keyring a secret lasts until quit, and is stored once there is one", async () => {
    const app = await openSettings({ running: false });
    const { page, keyring, notice, button, row } = app;
    expect(await notice.count()).toBe(0);
    await app.add({ lab: withKey(TOKEN) });
    await shown(notice).toMatch(/No keyring is available.*1 secret is held in memory only, until you quit/s);
    expect([await app.keySeenBy("lab"), filesHolding(app.home, TOKEN)]).toEqual([TOKEN, []]);

    await page.reload();
    await button("Retry").click();
    await shown(notice).toContain("The keyring is still unavailable.");
    await goTo(page, "Settings");
    await button("Edit lab").click();
    await shown(row("lab")).toContain("In memory until you quit");
    expect(await app.axeViolations()).toEqual([]);

    await keyring.start();
    await shown(row("lab")).toContain("Stored in the keyring");
    expect([await notice.count(), keyring.values()]).toEqual([0, [TOKEN]]);
  });

  test("a keyring missing at launch is found by Retry, and a missing secret is named", async () => {
    const servers = { lab: withKey("${secret:key}"), other: withKey("${secret:unset}"), plain: scripted() };
    const { keyring, notice, button, row, setSecret } = await openSettings({ running: false, servers });
    await shown(row("lab")).toContain("No keyring is available");
    await shown(row("plain")).toContain("Connected");
    await keyring.start();
    setSecret("key", TOKEN);
    await button("Retry").click();
    await shown(row("lab")).toContain("Connected");
    await shown(row("other")).toContain("midcall secret set unset");
    expect(await notice.count()).toBe(0);
  });

  test("a locked keyring is named, and Retry stores what waited and restarts what failed", async () => {
    const { keyring, notice, add, button, row, keySeenBy } = await openSettings();
    await add({ lab: withKey("first") });
    keyring.lock();
    await button("Restart lab").click();
    await shown(row("lab")).toContain("The keyring is locked");
    await shown(notice).toMatch(/The keyring is locked.*untouched/s);
    await add({ later: withKey("second") });
    await shown(notice).toMatch(/The keyring is locked.*in memory only/s);

    await keyring.start();
    await button("Retry").click();
    await shown(row("lab")).toContain("Connected");
    expect([await notice.count(), await keySeenBy("lab"), keyring.values()]).toEqual([0, "first", ["first", "second"]]);
  });

  test("a restarted server gets a value that the command line set, also after the daemon restarted", async () => {
    const { keyring, notice, add, rpc, setSecret, keySeenBy } = await openSettings();
    setSecret("key", "old");
    await add({ lab: withKey("${secret:key}") });
    await keyring.start();
    setSecret("key", "new");
    await rpc({ type: "restartServer", name: "lab" });
    expect([await keySeenBy("lab"), await notice.count()]).toEqual(["new", 0]);
  });

  test("a keyring that blocks holds up only the server that needs it, and not quitting", async () => {
    const { keyring, notice, add, button, row, keySeenBy } = await openSettings();
    await add({ lab: withKey(TOKEN) });
    keyring.freeze();
    await button("Restart lab").click();
    await shown(notice).toContain("unlock prompt");
    await add({ plain: scripted() });
    await button("Retry").click();
    keyring.thaw();
    await shown(row("lab")).toContain("Connected");
    await notice.waitFor({ state: "detached" });
    expect(await keySeenBy("lab")).toBe(TOKEN);

    // The harness now quits the host, and expects a clean exit.
    keyring.freeze();
    await button("Restart lab").click();
    await shown(notice).toContain("unlock prompt");
  });
});
