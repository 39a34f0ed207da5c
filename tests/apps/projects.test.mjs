// Real AI apps, connected through Settings, at work in two projects at once.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../window/harness/app.mjs";
import { startDesktop } from "../window/harness/desktop.mjs";
import { until } from "../window/harness/processes.mjs";
import { chooseInDialog, expectFocus, expectText, forFolderDialogs, questionReady } from "../window/harness/steps.mjs";
import { CODEX, GEMINI, installed, startAiApp } from "./apps.mjs";

const PROJECTS = ["alpha", "beta"];
const GIT = {
  command: join(ROOT, "target/test-tools/mcp_server_git/bin/python"),
  args: ["-m", "mcp_server_git", "--repository", "."],
  approved: ["git_add", "git_commit"],
};
const PARCELS = {
  command: process.execPath,
  args: [join(ROOT, "tests/servers/ts_sdk1.mjs")],
  approved: ["optional_fields"],
};
const REVIEWS = { git: { review: { git_commit: ["message"] } }, files: { review: { write_file: ["content"] } } };

/** What the model calls, and the field that the person then fills in. */
const STEPS = [
  { call: ["parcels", "optional_fields", {}], field: "Label", answer: (project) => `Parcel for ${project}` },
  { call: ["files", "list_allowed_directories", {}] },
  {
    call: ["files", "write_file", { path: "note.txt", content: "draft" }],
    field: "content",
    answer: (project) => `Note of ${project}`,
  },
  { call: ["git", "git_add", { repo_path: ".", files: ["note.txt"] }] },
  {
    call: ["git", "git_commit", { repo_path: ".", message: "draft" }],
    field: "message",
    answer: (project) => `Commit in ${project}`,
  },
  {
    call: ["counter", "increase_counter", {}],
    field: "Amount",
    answer: (project) => (project === "alpha" ? "317" : "429"),
  },
];

/** `parcels` is in each project's own file. Gemini CLI gives `files` its folder as a root, and Codex has no roots. */
function writeSettings(aiApp, desktop, folders, url) {
  const args = [installed(".bin/mcp-server-filesystem"), ...(aiApp === CODEX ? ["."] : [])];
  const servers = {
    git: GIT,
    files: { command: process.execPath, args, approved: ["write_file"] },
    counter: { [aiApp === CODEX ? "url" : "httpUrl"]: url, approved: ["increase_counter"] },
  };
  desktop.write(`home/${aiApp.file}`, aiApp.withServers(servers, aiApp.userSettings(folders)));
  for (const project of PROJECTS)
    desktop.write(`home/${project}/${aiApp.file}`, aiApp.withServers({ parcels: PARCELS }));
}

async function connect(app, aiApp, folders) {
  const row = await app.page.find("listitem", aiApp.name);
  const buttons = await app.page.all("button", /^Connect$/);
  const isInRow = await Promise.all(
    buttons.map((button) => button.evaluate((it, row) => row.contains(it), row.reference)),
  );
  await buttons[isInRow.indexOf(true)].click();
  // Codex has its projects on record. Gemini CLI has not run yet.
  for (const folder of folders) {
    if (aiApp === GEMINI) {
      await app.page.click("button", "Add a project folder");
      await chooseInDialog(app, "Choose a project folder", `${folder}/`);
    }
    await expectText(app, join(folder, aiApp.file));
  }
  await app.page.click("button", "Apply");
  await expectText(app, `Restart ${aiApp.name}`);
}

/** Answers the open question as the person would for the project that its header names. */
async function answerNext(app, runs) {
  await questionReady(app);
  const dialog = await app.page.find("dialog");
  const header = await dialog.evaluate((element) => element.querySelector(".question-header, .own-header").textContent);
  const run = runs.find(({ project }) => header.includes(project));
  expect(header).toContain(run?.aiApp.name);
  const { field, answer } = run.unanswered.shift();
  await expectFocus(app, field);
  await app.press("ctrl+a");
  await app.type(answer(run.project));
  const turn = run.model.results.length;
  await app.page.click("button", /^(Submit|Run)$/);
  await until(`${run.aiApp.name}'s next turn`, () => run.model.results.length > turn);
}

const PAIRS = [
  [CODEX, GEMINI],
  [CODEX, CODEX],
  [GEMINI, GEMINI],
].map((pair) => [pair[0].name, pair[1].name, pair]);

test.for(PAIRS)("%s in alpha and %s in beta each work on their own project", async ([, , pair]) => {
  const desktop = await startDesktop();
  desktop.write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  const folders = PROJECTS.map((project) => join(realpathSync(desktop.home), project));
  const git = (folder, ...args) => desktop.run("git", ["-C", folder, ...args]);
  const demo = desktop.spawn(join(ROOT, "target/debug/midcall"), ["demo", "--http", "0"]);
  const [url] = await demo.until("its address", () => /http:\S+/.exec(demo.stdout + demo.stderr));
  for (const project of PROJECTS) desktop.write(`home/${project}/docs/README`, project);
  for (const aiApp of new Set(pair)) writeSettings(aiApp, desktop, folders, url);
  for (const folder of folders) {
    await git(folder, "init");
    await git(folder, "commit", "--allow-empty", "--message", "Start");
  }
  desktop.write("profile/mcp.json", JSON.stringify({ wrapped: REVIEWS }));

  const app = await desktop.launch({ env: forFolderDialogs(desktop) });
  await app.page.click("button", "Connect an AI app");
  for (const aiApp of new Set(pair)) await connect(app, aiApp, folders);

  const runs = [];
  for (const [index, aiApp] of pair.entries()) {
    const started = await startAiApp(
      aiApp,
      desktop,
      folders[index],
      STEPS.map(({ call }) => call),
    );
    runs.push({ ...started, aiApp, project: PROJECTS[index], unanswered: STEPS.filter(({ field }) => field) });
  }
  // Neither gets an answer until both are in the middle of a call.
  await until("both questions", async () => (await app.page.text()).includes("2 waiting"));
  await app.screenshot(`apps-${pair.map(({ name }) => name.split(" ")[0]).join("-")}`);
  while (runs.some(({ unanswered }) => unanswered.length > 0)) await answerNext(app, runs);

  for (const [index, { program, model, project }] of runs.entries()) {
    const [folder, other] = [folders[index], folders[1 - index]];
    expect([await program.ended(), model.missing], program.stderr).toEqual([{ code: 0, signal: null }, []]);
    expect(await git(folder, "log", "--format=%s")).toBe(`Commit in ${project}\nStart`);
    expect(await git(folder, "show", "HEAD:note.txt")).toBe(`Note of ${project}`);
    expect(model.results).toEqual(STEPS.map(({ answer }) => expect.stringContaining(answer?.(project) ?? "")));
    expect(model.results[1]).toContain(folder);
    expect(model.results.join()).not.toContain(other);
  }
});
