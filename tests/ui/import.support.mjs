// The app on a computer that has other apps' settings.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openApp } from "./harness.mjs";

export async function openWith(files, options) {
  const app = await openApp(options);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(app.home, path)), { recursive: true });
    writeFileSync(join(app.home, path), typeof text === "string" ? text : JSON.stringify(text, null, 2));
  }
  return {
    ...app,
    button: (name) => app.page.getByRole("button", { name, exact: true }),
    flow: app.page.getByRole("region", { name: "Import" }),
    row: (name) => app.page.getByRole("listitem", { name, exact: true }),
    saved: () => (existsSync(app.configPath) ? JSON.parse(readFileSync(app.configPath, "utf8")).mcpServers : {}),
  };
}
