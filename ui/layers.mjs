// Fails when a folder of `src` imports from its own row or a later one, or has no row.

import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** From the bottom up. A sub-folder is a folder of its own. */
const ROWS = [
  ["api", "styles"],
  ["components", "navigation"],
  ["form/controls"],
  ["form/date", "form/diff"],
  ["form/nested"],
  ["form", "result"],
  ["panel"],
  ["apps"],
  ["question"],
  ["playground", "preview", "server", "welcome", "settings/entry"],
  ["tools", "settings/import", "settings/install"],
  [
    "activity",
    "chat",
    "settings/agents",
    "settings/chat",
    "settings/desktop",
    "settings/log",
    "settings/memory",
    "settings/panels",
    "settings/servers",
  ],
  ["settings"],
  ["app"],
  ["."],
];

/** Any quoted relative path counts, so imports of types, of CSS and dynamic ones need no case of their own. */
const RELATIVE_PATH = /["'`(](\.\.?\/[^"'`)]*)/g;
const SOURCE = fileURLToPath(new URL("src/", import.meta.url));

const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));

function faultsOf(file) {
  const folder = posix.dirname(file);
  if (rowOf(folder) < 0) return [`The folder ${folder} has no row in ui/layers.mjs.`];
  const faults = [];
  for (const [, path] of readFileSync(SOURCE + file, "utf8").matchAll(RELATIVE_PATH)) {
    const target = posix.join(folder, path);
    // A path to a folder means its index file.
    const other = rowOf(target) < 0 ? posix.dirname(target) : target;
    if (other !== folder && rowOf(other) >= rowOf(folder)) {
      faults.push(`src/${file} imports ${path}, but ${other} is not below ${folder} in ui/layers.mjs.`);
    }
  }
  return faults;
}

const files = readdirSync(SOURCE, { recursive: true }).map((file) => file.replaceAll(sep, "/"));
for (const fault of new Set(files.filter((file) => /\.(m?[jt]sx?|css)$/.test(file)).flatMap(faultsOf))) {
  console.error(fault);
  process.exitCode = 1;
}
