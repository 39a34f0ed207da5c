// `midcall pack dev` with a real server's question, and what it shows an author.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "./bridge.mjs";
import { openLab } from "./dialog.support.mjs";
import { nodeServer } from "./harness.mjs";
import { inPanel, panelOf, WITH_SCHEMA } from "./panel.support.mjs";

const MIDCALL = join(ROOT, "target/debug/midcall");

/** Runs `pack dev` on a new project, which borrows the UI's packages. */
async function developing() {
  const app = await openLab({ servers: { sdk: nodeServer("ts_panel.mjs") } });
  const project = join(app.home, "my-pack");
  execFileSync(MIDCALL, ["pack", "new", project]);
  symlinkSync(join(ROOT, "ui/node_modules"), join(app.home, "node_modules"));
  mkdirSync(join(project, "node_modules/@midcall"), { recursive: true });
  symlinkSync("../../midcall-sdk", join(project, "node_modules/@midcall/sdk"));
  execFileSync("npm", ["rebuild", "--offline", "--ignore-scripts", "--prefix", project]);
  const env = { ...process.env, MIDCALL_HOME: app.home };
  const dev = spawn(MIDCALL, ["pack", "dev", project, "--no-open"], { env, stdio: "ignore" });
  onTestFinished(() => void dev.kill());
  await app.page.getByRole("button", { name: "Try with a real tool" }).click();

  const file = join(project, "src/panel.tsx");
  const source = readFileSync(file, "utf8");
  const line = source.split("\n").indexOf("  return (") + 1;
  /** Saves the panel with a statement on `line`. */
  const saveWith = (statement) => writeFileSync(file, source.replace("  return (", `  ${statement}\n  return (`));
  return { ...app, dev, line, saveWith, log: app.dialog.getByRole("log") };
}

test("a real question gets the panel in development, through saves, errors and a broken build", async () => {
  const app = await developing();
  const call = await app.startTool("sdk", "feedback");
  await app.dialog.getByText("Let the pack My pack (in development) show the questions of sdk?").waitFor();
  await app.button("Allow").click();
  await panelOf(app);

  app.saveWith('const loop = { set: new Set([1n]) }; console.log("<b>Rating", rating, Object.assign(loop, { loop }));');
  await app.log.getByText('<b>Rating 3 {"set":["1n"],"loop":"(circular)"}').waitFor();
  expect(await app.log.textContent()).toContain(`src/panel.tsx:${app.line}:`);
  expect(await app.axeViolations()).toEqual([]);

  app.saveWith('if (rating) throw new Error("Out of stars");');
  await app.button("Try again").waitFor();
  await expect
    .poll(() => app.log.textContent())
    .toMatch(new RegExp(`^Out of starssrc/panel.tsx:${app.line}:21\\s+if \\(rating\\) throw [^\\n]*;$`));
  expect(app.problems.splice(0).join()).toContain("Out of stars");

  app.saveWith("let = ;");
  await app.dialog.getByText("has no working build").waitFor();
  app.saveWith("");
  await (await panelOf(app)).getByRole("button", { name: "Send" }).click();
  expect(await app.answerTo(call)).toEqual({ action: "accept", content: { rating: 3 } });

  await app.startTool("sdk", "feedback");
  await panelOf(app);
  app.dev.kill();
  await app.dialog.getByText("needs the pack “my-pack”, which is not installed").waitFor();
  expect((await app.snapshot()).packs.packs.map(({ id }) => id)).toEqual(["midcall-seats"]);
});

test("an installed pack's console is not shown", async () => {
  const app = await inPanel(WITH_SCHEMA);
  await app.panel.evaluate(() => send({ method: "midcall/console", params: { level: "log", text: "Psst" } }));
  await app.request("ping", {});
  expect(await app.dialog.textContent()).not.toContain("Psst");
});
