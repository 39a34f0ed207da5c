// The commands and addresses that come of the ways in which people write a server.json. Nothing here is started.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: listings use this syntax
import { expect, test } from "vitest";
import { startInstaller } from "./install.support.mjs";

const described = { description: "What it does." };
const words = (line) => line.split(" ").map((value) => ({ type: "positional", value }));
const named = (name, rest = {}) => ({ type: "named", name, ...(typeof rest === "string" ? { value: rest } : rest) });
const variable = (name, rest = {}) => ({ variables: { [name]: rest } });

/** Each case has its `runtimeArguments`, `packageArguments`, the command, other keys and what is typed. */
async function expectCommands(base, cases) {
  const { preview, home } = startInstaller();
  for (const [runtimeArguments, packageArguments, command, rest = {}, typed = {}] of cases) {
    const packages = [{ version: "1.2.0", ...base, runtimeArguments, packageArguments, ...rest }];
    const made = await preview({ name: "com.example/tides", packages }, typed);
    expect.soft(made.command.replaceAll(home, "HOME"), JSON.stringify(packages)).toBe(command);
  }
}

test("npm", async () => {
  const plain = "npx -y @sea/tides@1.2.0";
  const program = "npx -y --package @sea/tides@1.2.0 tides-mcp";
  await expectCommands({ registryType: "npm", identifier: "@sea/tides" }, [
    [words("-y"), [], plain],
    [[named("--yes", described)], [], plain],
    [[named("-y", "true")], [], plain],
    [[named("-y", "@sea/tides@latest")], [], plain],
    [words("npx -y @sea/tides@latest serve"), [], `${plain} serve`],
    [[{ value: "npx -y @sea/tides serve" }], words("serve"), `${plain} serve`],
    [["-y"], ["serve"], `${plain} serve`],
    [[], words("-y @sea/tides serve -y"), `${plain} serve -y`],
    [[], words("@sea/tides@1.0.0 serve"), `${plain} serve`],
    [[], words("run start"), `${plain} run start`],
    [[], words("-p 80 serve"), `${plain} -p 80 serve`],
    [[named("--port", "80"), named("--stdio")], words("-v"), `${plain} --port 80 --stdio -v`],
    [[named("--prefer-offline")], [], "npx -y --prefer-offline @sea/tides@1.2.0"],
    [[named("--package", "@sea/tides")], [], plain],
    [[named("-p", "@sea/tides"), ...words("tides-mcp")], [], program],
    [words("--package=@sea/tides@latest"), words("tides-mcp"), program],
    [[], words("tides-mcp"), program],
    [words("-p helper"), [], "npx -y --package helper --package @sea/tides@1.2.0 tides"],
    [words("-y"), [], plain, { runtimeHint: "node" }],
    [[], [], plain, { identifier: "@sea/tides@1.2.0", version: undefined }],
    [[], [], plain, { registryType: undefined, identifier: undefined, registry_name: "npm", name: "@sea/tides" }],
  ]);
});

test("PyPI", async () => {
  const [plain, from] = ["uvx sea-tides@1.2.0", "uvx --from 'sea-tides[mcp]==1.2.0'"];
  await expectCommands({ registryType: "pypi", identifier: "sea-tides" }, [
    [words("Sea_Tides==1.0"), [], plain],
    [words("uv tool run sea-tides"), words("serve"), `${plain} serve`, { runtimeHint: "uv" }],
    [[named("--from", "sea-tides[mcp]")], words("mcp"), `${from} sea-tides mcp`],
    [[named("--from", "sea-tides[mcp]"), ...words("moon")], words("mcp"), `${from} moon mcp`],
    [[named("--from", described), ...words("sea-tides[mcp] moon")], [], `${from} moon`],
    [words("--from sea-tides[mcp]==1.2.0"), words("sea-tides-mcp -v"), `${from} sea-tides-mcp -v`],
    [words("--from=sea-tides[mcp]"), words("sea-server"), `${from} sea-server`],
    [words("--from sea-tides[mcp]"), words("sea-tides serve"), `${from} sea-tides serve`],
    [[], words("--from sea-tides[mcp] moon serve"), `${from} moon serve`],
    [[], words("--from monday serve"), `${plain} --from monday serve`],
    [words("sea-tides[mcp]"), [], `${from} sea-tides`],
    [[], [], `${from} sea-tides`, { identifier: "sea-tides[mcp]" }],
    [words("--from sea-tides moon"), [], "uvx --from sea-tides moon", { version: "latest" }],
    [[named("-p", "3.13"), ...words("serve --here")], [], "uvx -p 3.13 sea-tides@1.2.0 serve --here"],
    [words("--with numpy"), [], "uvx --with numpy sea-tides@1.2.0"],
    [words("-m sea.tides"), [], "uvx --from sea-tides==1.2.0 python -m sea.tides", { runtimeHint: "python" }],
    [words("--from sea-tides[mcp] python -m sea_tides"), [], `${from} python -m sea_tides`],
    [[], words("-m sea_tides"), "uvx --from sea-tides==1.2.0 python -m sea_tides"],
    [[], words("python -m sea_tides"), "uvx --from sea-tides==1.2.0 python -m sea_tides"],
  ]);
});

test("container images", async () => {
  const [run, image] = ["docker run -i --rm", "images.example/sea/tides:1.2.0"];
  const environmentVariables = ["ZONE", "UNIT"].map((name) => ({ name, default: "a" }));
  const switches = ["-i", "--rm", "-t"].map((name) => named(name, described));
  await expectCommands({ registryType: "oci", identifier: "images.example/sea/tides" }, [
    [words("run -it --rm sea/tides:latest serve"), [], `${run} ${image} serve`],
    [[named("run"), named("-i", { value: "true", format: "boolean" })], [], `${run} ${image}`],
    [[{ value: "docker run --rm -i" }], [], `${run} ${image}`],
    [[], words("run -i --rm sea/tides serve"), `${run} ${image} serve`],
    [[], words("tides serve"), `${run} ${image} tides serve`],
    [words("--name tides --cap-drop ALL --init serve"), [], `${run} --name tides --cap-drop ALL --init ${image} serve`],
    [words("--hostname tides"), [], `${run} --hostname tides ${image}`],
    [
      [...words("run"), ...switches, named("-e", described), ...words("ZONE images.example/sea/tides")],
      [],
      `${run} -e ZONE -e UNIT ${image}`,
      { environmentVariables },
    ],
    [[named("-e", "UNIT={UNIT}")], [], `${run} -e UNIT=a -e ZONE ${image}`, { environmentVariables }],
    [[named("-e", { value: "ZONE={zone}", ...variable("zone") })], [], `${run} ${image}`],
    [
      [named("-v", { value: "{charts}:/charts", ...variable("charts", { format: "filepath" }) })],
      [],
      `${run} -v HOME/charts:/charts ${image}`,
      {},
      { charts: "~/charts" },
    ],
    [[named("-v", "${HOME}/a:/a"), named("-v", "~/b:/b")], [], `${run} -v HOME/a:/a -v HOME/b:/b ${image}`],
    [[], [], `${run} images.example/sea/tides@sha256:0f`, { registryType: "docker", version: "sha256:0f" }],
  ]);
});

test("NuGet", async () => {
  const plain = "dnx --yes Sea.Tides@1.2.0";
  await expectCommands({ registryType: "nuget", identifier: "Sea.Tides" }, [
    [words("sea.tides@1.2.0 --yes"), [], plain],
    [words("dnx Sea.Tides --yes -- serve"), [], `${plain} -- serve`],
    [[], words("--yes -- serve"), `${plain} -- serve`],
    [[], words("Sea.Tides --yes -- serve"), `${plain} -- serve`],
    [words("--allow-roll-forward --port 80"), [], "dnx --yes --allow-roll-forward Sea.Tides@1.2.0 -- --port 80"],
    [words("Sea.Tides --version 1.1.0"), [], "dnx --yes --version 1.1.0 Sea.Tides"],
    [[], [], "dnx --yes Sea.Tides", { version: "latest" }],
  ]);
});

test("named arguments, and variables in braces", async () => {
  const cases = [
    [named("--stdio", { ...described, isRequired: true }), {}, "--stdio"],
    [named("--quiet"), {}, "--quiet"],
    [named("serve"), {}, "serve"],
    [named("--write", described), {}, ""],
    [named("--write", described), { "--write": "true" }, "--write"],
    [named("--write", described), { "--write": "false" }, ""],
    [named("--write", { default: "false" }), {}, ""],
    [named("--write", { format: "boolean" }), { "--write": true }, "--write"],
    [named("port", described), { "--port": "a b" }, "--port 'a b'"],
    [named("--port", { format: "number", default: "80.0" }), {}, "--port 80"],
    [named("--port=", "80"), {}, "--port=80"],
    [named("--port", "--port=80"), {}, "--port=80"],
    [named("--in", { format: "string", isRepeated: true }), { "--in": ["a", "b"] }, "--in a --in b"],
    [named("--port", { default: "{n}", ...variable("n", { default: "80" }) }), {}, "--port 80"],
    ...["{zone}", "${zone}", "{{zone}}"].map((value) => [named("--zone", value), { zone: "north" }, "--zone north"]),
    [named("--zone", "{zone}"), {}, ""],
    [named("--title", "At {hour}"), {}, "--title 'At {hour}'"],
    [named("--limits", '{"most":1}'), {}, `--limits '{"most":1}'`],
  ];
  await expectCommands(
    { registryType: "npm", identifier: "tides" },
    cases.map(([argument, typed, line]) => [[], [argument], `npx -y tides@1.2.0 ${line}`.trim(), {}, typed]),
  );
});

test("a package for a runtime that Midcall does not start is refused", async () => {
  const packages = [{ registryType: "npm", identifier: "tides", runtimeHint: "node", runtimeArguments: words("a.js") }];
  await expect(startInstaller().preview({ name: "a/b", packages })).rejects.toThrow("set up for node");
});

test("a remote server's URL and headers", async () => {
  const { preview } = startInstaller();
  const optional = variable("team", { isRequired: false });
  const site = "https://tides.example";
  const bearer = { name: "Authorization", value: "Bearer ${token}", isSecret: true };
  for (const [remote, typed, url, headers = []] of [
    [{ url: "https://{team}.tides.example/mcp" }, { team: "sea" }, "https://sea.tides.example/mcp"],
    [{ url: "{base}/mcp", ...variable("base") }, { base: `${site}/` }, `${site}/mcp`],
    [{ url: `${site}/{team}/mcp` }, { team: "a/b c?" }, `${site}/a/b%20c%3F/mcp`],
    [{ url: `${site}/{team}`, ...optional }, {}, `${site}/`],
    [{ url: `${site}/mcp?team={team}&v=1`, ...optional }, { team: "a&b=#" }, `${site}/mcp?team=a%26b%3D%23&v=1`],
    [{ url: `${site}/mcp?team={team}&v=1`, ...optional }, {}, `${site}/mcp?v=1`],
    [{ url: site, headers: [bearer] }, { token: "open-sesame" }, site, ["Authorization: Bearer ••••••••"]],
    [{ url: site, headers: [bearer, { name: "Team", value: "{team}" }] }, { team: "sea" }, site, ["Team: sea"]],
  ]) {
    expect.soft(await preview({ name: "a/b", remotes: [remote] }, typed), remote.url).toMatchObject({ url, headers });
  }
  await expect(preview({ name: "a/b", remotes: [{ url: `${site}/{team}` }] })).rejects.toThrow("marked fields");
});
