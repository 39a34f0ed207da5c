// Installing from a bundle, a server.json and the registry.
import { createHash } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { goTo, shown } from "./app.steps.mjs";
import { scriptedOverHttp } from "./harness.mjs";
import { bundle, openInstaller, sample, startRegistry, zip } from "./install.support.mjs";
import { filesHolding, startKeyring } from "./keyring.support.mjs";

const KEY = { key: "open-sesame" };
const listing = (changes) => ({
  name: "com.example/w",
  packages: [{ registryType: "npm", identifier: "w", ...changes }],
});

test("a bundle asks for its settings, is unpacked once approved, and keeps its secret in the keyring", async () => {
  const keyring = await startKeyring();
  const { page, home, configPath, button, flow, folders, axeViolations } = await openInstaller({ env: keyring.env });
  await goTo(page, "Settings");
  const signed = Buffer.concat([bundle(), Buffer.from("MCPB_SIG_V1\x04\0\0\0abcdMCPB_SIG_END")]);
  await page.locator('input[type="file"]').setInputFiles({ name: "a.mcpb", mimeType: "text/plain", buffer: signed });
  const key = flow.getByLabel(/^Access key/).first();
  expect(await key.getAttribute("type")).toBe("password");
  await button("Continue").click();
  await flow.locator('[aria-invalid="true"]').waitFor();
  await key.fill(KEY.key);
  expect(await axeViolations()).toEqual([]);
  await key.press("Enter");
  await shown(flow.getByRole("region", { name: "Approval" })).toMatch(/main\.mjs.*'\/srv\/my notes' \/srv\/b/s);
  expect([folders(), await flow.innerText()]).toEqual([[], expect.not.stringContaining(KEY.key)]);

  await button("Approve and add").click();
  await shown(page.getByRole("listitem", { name: "notes", exact: true })).toContain("Connected");
  const started = join(folders()[0], "started.json");
  const args = [`--key=${KEY.key}`, "/srv/my notes", "/srv/b"];
  expect(JSON.parse(readFileSync(started, "utf8"))).toEqual({ args, KEY: KEY.key, LIMIT: "10" });
  expect([filesHolding(home, KEY.key), keyring.valuesOf(home)]).toEqual([[started], [KEY.key, KEY.key]]);
  expect(readFileSync(configPath, "utf8")).toContain("secret:midcall.notes.KEY");
});

test("a bundle keeps its modes, a failure leaves nothing, and a platform has its own variables", async () => {
  const { preview, folders, saved } = await openInstaller();
  const first = await preview(bundle({}, { "bin/tool": ["", 0o100755] }), KEY);
  expect([(await first.send(["wrong"])).type, folders()]).toEqual(["approve", []]);
  await first.approve();
  const [old] = folders();
  expect(["bin/tool", "manifest.json"].map((name) => statSync(join(old, name)).mode & 0o100)).toEqual([0o100, 0]);

  const clashing = await preview(bundle({}, { a: "", "a/b": "" }), KEY);
  await expect(clashing.approve()).rejects.toThrow("a/b cannot be unpacked");
  expect(folders()).toEqual([old]);

  const { server } = sample("manifest.json");
  server.mcp_config.platform_overrides = { [process.platform]: { env: { ONLY: "here" } } };
  const second = await preview(bundle({ version: "2.0.0", server }), KEY);
  expect([second.updates, second.env]).toEqual(["1.0.0", ["ONLY=here"]]);
  await second.approve();
  expect([Object.keys(saved()), folders()]).toEqual([["notes"], [old]]);
});

test("a bundle's own program is not called missing, and is made executable", async () => {
  const { preview, folders } = await openInstaller();
  const withCommand = (command) =>
    bundle({ server: { type: "binary", mcp_config: { command } } }, { "bin/serve": "#!/bin/sh\n" });
  expect((await preview(withCommand("no-such-runtime"), KEY)).missing).toContain("no-such-runtime");
  const own = await preview(withCommand("bin/serve"), KEY);
  await own.approve();
  expect([own.command, own.missing]).toEqual([join(folders()[0], "bin/serve"), null]);
  expect(statSync(own.command).mode & 0o100).toBe(0o100);
});

test("a bundle is found by its path or link, and a server.json in a code block", async () => {
  const { home, rpc } = await openInstaller();
  const [named, renamed] = ["my notes.mcpb", "download"].map((name) => join(home, name));
  writeFileSync(named, bundle());
  writeFileSync(renamed, zip({ "top/manifest.json": JSON.stringify(sample("manifest.json")) }));
  const titleOf = async (text) => (await rpc({ type: "openInstall", source: { type: "text", text } }))?.about.title;
  expect(await titleOf(named)).toBe("Field notes");
  expect(await titleOf(`${pathToFileURL(renamed)}\r\n`)).toBe("Field notes");
  expect(await titleOf(`\`\`\`json\n${JSON.stringify(sample("server.json"))}\n\`\`\``)).toBe("Weather");
  expect(await titleOf("/usr/bin/serve --from /srv/a.mcpb")).toBeUndefined();
});

test("an unfit bundle or server.json is refused with its cause", async () => {
  const { preview, folders, saved } = await openInstaller();
  const remote = (header) => ({
    name: "a/b",
    remotes: [{ url: "http://127.0.0.1:1", headers: [{ name: "X", ...header }] }],
  });
  for (const [file, cause] of [
    [bundle({}, { "../out": "" }), "leaves its folder"],
    [bundle({}, { "/out": "" }), "leaves its folder"],
    [bundle({}, { "a\\..\\..\\out": "" }), "leaves its folder"],
    [bundle({}, { link: ["..", 0o120777] }), "symbolic link"],
    [bundle({ compatibility: { platforms: ["plan9"] } }), "runs only on plan9"],
    [bundle({ compatibility: { runtimes: { node: ">=999" } } }), "needs node >=999"],
    [bundle().subarray(0, 500), "not a usable zip"],
    [zip({ "a.txt": "" }), "no manifest.json"],
    [zip({ "manifest.json": '{\n"a" 1}' }), "line 2"],
    [sample("manifest.json"), "whole .mcpb"],
    [listing({ identifier: "--call=x" }), "not a package's name"],
    [listing({ identifier: "user/repo" }), "not a package's name"],
    [listing({ registryType: "oci", identifier: "--privileged" }), "not a package's name"],
    [listing({ version: "npm:other" }), "not an exact version"],
    [listing({ environmentVariables: [{ name: "-v" }] }), "not the name of a variable"],
    [listing({ registryType: "mcpb", identifier: "http://127.0.0.1:1/a.mcpb" }), "fileSha256"],
    [remote({ value: `\${env:HOME}` }), "one of your variables"],
    [remote({ isSecret: true, default: `\${secret:other}` }), "one of your variables"],
    [remote({ value: "{a}{env:HOME}", variables: { a: { value: "$" } } }), "one of your variables"],
  ]) {
    await expect(preview(file, KEY), cause).rejects.toThrow(cause);
  }
  expect([folders(), saved()]).toEqual([[], {}]);
});

test("each kind of package becomes its command, and a listed bundle must match its hash", async () => {
  const { preview, folders } = await openInstaller();
  const weather = await preview(sample("server.json"), { WEATHER_PASS: "p4ss" });
  expect(weather.command).toBe("npx -y @example/weather@2.1.0 --units metric days=3");
  expect(weather.env).toEqual(["WEATHER_PASS=••••••••"]);
  const hidden = listing({ packageArguments: [{ type: "positional", isSecret: true, default: "--all" }] });
  expect((await preview(hidden)).command).toBe("npx -y w --all");
  const rest = {
    version: "1.0",
    environmentVariables: [{ name: "A", default: "b" }],
    packageArguments: [{ value: "go" }],
  };
  for (const [registryType, command] of [
    ["pypi", "uvx w@1.0 go"],
    ["nuget", "dnx --yes w@1.0 -- go"],
    ["oci", "docker run -i --rm -e A w:1.0 go"],
  ]) {
    expect(await preview(listing({ registryType, ...rest }))).toMatchObject({ command, env: ["A=b"] });
  }

  const { url } = await startRegistry([], { "/a.mcpb": bundle() });
  const listed = (fileSha256) => listing({ registryType: "mcpb", identifier: `${url}/a.mcpb`, fileSha256 });
  await expect(preview(listed("0".repeat(64)), KEY)).rejects.toThrow("not the file that was published");
  await (await preview(listed(createHash("sha256").update(bundle()).digest("hex")), KEY)).approve();
  expect(folders()).toHaveLength(1);
});

test("the registry is asked only on a search, pages, installs, and says when it is out of reach", async () => {
  const headers = [{ name: "X-Key", value: "Key {key}", isRequired: true, variables: { key: { isSecret: true } } }];
  const remotes = [{ type: "streamable-http", url: await scriptedOverHttp(), headers }];
  const registry = await startRegistry([
    { name: "com.example/old", status: "deprecated" },
    { name: "com.example/gone", status: "deleted" },
    { ...sample("server.json"), remotes },
    { name: "org.other/x" },
  ]);
  // Should saving the address fail, a search still stays on this computer.
  const config = `{\n// Mine.\n"registry": { "url": "${registry.url}/wrong" }\n}`;
  const { page, configPath, button, flow, axeViolations } = await openInstaller({ config });
  await goTo(page, "Settings");
  await page.getByText("Find a server in the MCP registry").click();
  await button("Change address").click();
  await page.getByLabel("Registry address").fill(`${registry.url}/`);
  await button("Save").click();
  await expect.poll(() => readFileSync(configPath, "utf8")).toBe(config.replace("wrong", ""));
  await page.getByLabel("Search the registry").fill("example");
  expect(registry.requests).toEqual([]);

  await button("Search").click();
  await button("Show more").click();
  const results = page.getByRole("list", { name: "Registry results" }).getByRole("listitem");
  await expect
    .poll(() => results.allInnerTexts())
    .toEqual([/^old.*deprecated/, /^Weather/].map((it) => expect.stringMatching(it)));
  expect(registry.requests[0]).toBe("/v0.1/servers?search=example&version=latest&limit=20");
  expect([registry.requests.length, await axeViolations()]).toEqual([2, []]);

  await results.last().getByRole("button", { name: "Install" }).click();
  await flow.getByRole("radio", { name: /^Remote server/ }).check();
  await flow.getByRole("button", { name: "Continue" }).click();
  await flow.getByLabel(/^key/).first().fill(KEY.key);
  await flow.getByRole("button", { name: "Continue" }).click();
  await shown(flow.getByRole("region", { name: "Address" })).toContain("X-Key: Key ••••••••");
  await button("Add").click();
  await shown(page.getByRole("listitem", { name: "weather", exact: true })).toContain("Connected");
  expect(readFileSync(configPath, "utf8")).toContain('"X-Key": "Key ${secret:');

  registry.stop();
  await page.getByText("Find a server in the MCP registry").click();
  await button("Search").click();
  await page.getByRole("alert").getByText("You may be offline").waitFor();
});
