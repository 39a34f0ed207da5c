// Opens the app with two servers that have pages of their own, `one` and `two`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openLab } from "./dialog.support.mjs";
import { nodeServer } from "./harness.mjs";
import { panelOf } from "./panel.support.mjs";

export const ERAS = ["2025-11-25", "2026-07-28"];
export const withCsp = (csp) => ({ _meta: { ui: { csp } } });

/** `contents` is laid over those of `one`'s page, as is what `changePage` is given later. */
export async function openWithApps({ protocol = ERAS[0], contents = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "midcall-apps-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "page.json");
  const changePage = (changes) => writeFileSync(file, JSON.stringify(changes));
  changePage(contents);
  const servers = { one: { ...nodeServer("apps.mjs", "one", file), protocol }, two: nodeServer("apps.mjs", "two") };
  const app = await openLab({ servers });
  const consent = app.page.getByRole("region", { name: "Permission for an app" });
  const press = (name) => app.page.getByRole("button", { name, exact: true }).click();
  return Object.assign(app, {
    servers,
    changePage,
    consent,
    press,
    apps: async (request) => (await app.rpc({ type: "app", request })).value,

    /** Runs a tool of `one`, with Tools showing it. */
    async show(tool = "show", args = {}) {
      const call = await app.startTool("one", tool, args);
      await app.page
        .getByRole("option", { name: new RegExp(`^${tool}\\b`) })
        .first()
        .click();
      return call;
    },

    /** Gives the page's frame, once it has started. */
    async allow() {
      await press("Allow");
      return panelOf(app);
    },

    /** The tools that have run on a server, and the capabilities that it was told. */
    seenBy: async (server) => app.answerTo(await app.startTool(server, "client")),
  });
}
