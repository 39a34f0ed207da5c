// Real Codex and Gemini CLI: their settings, and one run of each in a project. Neither reaches more than the model.
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { descendants, isAlive, Program } from "../window/harness/processes.mjs";
import { startModel } from "./model.mjs";

export const installed = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

const CODEX_SETTINGS = `model = "fake"
model_provider = "fake"
check_for_update_on_startup = false
web_search = "disabled"
mcp_optional_startup_grace_ms = 60000 # Or the first turn may have no MCP tools.
cli_auth_credentials_store = "file"
mcp_oauth_credentials_store = "file"
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, apps = false }
`;

const GEMINI_SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
};

export const CODEX = {
  name: "Codex",
  file: ".codex/config.toml",
  userSettings: (projects) =>
    CODEX_SETTINGS +
    projects.map((folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`).join(""),
  // `codex exec` refuses a tool that changes something, unless the entry approves it.
  withServers(servers, settings = "") {
    const table = ([name, { approved = [], ...keys }]) => [
      `[mcp_servers.${name}]`,
      ...Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
      "startup_timeout_sec = 60",
      ...approved.map((tool) => `[mcp_servers.${name}.tools.${tool}]\napproval_mode = "approve"`),
    ];
    return `${settings}${Object.entries(servers).flatMap(table).join("\n")}\n`;
  },
  command: (url) => [
    installed("@openai/codex/bin/codex.js"),
    "exec",
    `--config=model_providers.fake={name="fake",base_url="${url}/v1",env_key="FAKE_KEY",wire_api="responses"}`,
    "Go on.",
  ],
  env: () => ({ FAKE_KEY: "made-up" }),
};

export const GEMINI = {
  name: "Gemini CLI",
  file: ".gemini/settings.json",
  userSettings: () => GEMINI_SETTINGS,
  withServers(servers, settings = {}) {
    const entries = Object.entries(servers).map(([name, { approved, ...entry }]) => [name, entry]);
    return JSON.stringify({ ...settings, mcpServers: Object.fromEntries(entries) }, null, 2);
  },
  command: () => [installed(".bin/gemini"), "--model", "gemini-2.5-flash", "--yolo", "--prompt", "Go on."],
  env: (url) => ({
    GEMINI_API_KEY: "made-up",
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_NO_RELAUNCH: "true",
    GEMINI_FORCE_FILE_STORAGE: "true",
  }),
};

/** Starts the app in `folder`, with a model that makes `calls`. It is told nothing of Midcall's profile. */
export async function startAiApp(app, desktop, folder, calls) {
  const model = await startModel(calls);
  const offline = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1" };
  const env = { ...desktop.env, ...offline, ...app.env(model.url) };
  const program = new Program(process.execPath, app.command(model.url), { cwd: folder, env });
  program.child.stdin.end();
  onTestFinished(async () => {
    const children = program.status ? [] : descendants(program.child.pid);
    await program.stop();
    for (const child of children.filter(isAlive)) process.kill(child.pid, "SIGKILL");
  });
  return { model, program };
}
