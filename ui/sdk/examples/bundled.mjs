// Builds the seat map that Midcall embeds. The result is committed, so that cargo needs no Node.
// `npm run bundled` in ui/ writes it, and a test fails when it is stale.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bundle } from "@midcall/sdk/bundle";

const SOURCE = new URL("seat-map/", import.meta.url);
export const TARGET = new URL("../../../src-tauri/crates/packs/bundled/", import.meta.url);

/** @returns {Promise<Record<string, string>>} The files of the pack, by name. */
export async function bundledFiles() {
  const licence = readFileSync(new URL("../../node_modules/preact/LICENSE", import.meta.url), "utf8");
  const html = await bundle(fileURLToPath(SOURCE), "src/panel.tsx", {
    // Preact runs the same source in a tenth of React's size.
    alias: { react: "preact/compat", "react-dom": "preact/compat" },
    banner: { js: `/* Built from ui/sdk/examples/seat-map. Includes Preact:\n\n${licence}*/` },
    minifyIdentifiers: true,
  });
  return { "pack.json": readFileSync(new URL("pack.json", SOURCE), "utf8"), "panel.html": html };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(await bundledFiles())) writeFileSync(new URL(name, TARGET), text);
}
