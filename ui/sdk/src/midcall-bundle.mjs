#!/usr/bin/env node
// `midcall-bundle SOURCE`, run in a project: writes the pack to dist/.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { bundleWithMap } from "./bundle.mjs";

/**
 * @param {Uint8Array} manifest
 * @returns {string} Where the HTML goes.
 */
function entryOf(manifest) {
  const encoding = manifest[0] === 0xff ? "utf-16le" : manifest[0] === 0xfe ? "utf-16be" : "utf-8";
  const { entry } = JSON.parse(new TextDecoder(encoding).decode(manifest));
  const path = typeof entry === "string" ? resolve("dist", entry.trim().replaceAll("\\", "/")) : "";
  if (!path.startsWith(resolve("dist") + sep)) throw new Error('In pack.json, "entry" must name a file in the pack.');
  return path;
}

try {
  const [source, ...extra] = process.argv.slice(2);
  if (!source || extra.length > 0) throw new Error("Usage: midcall-bundle SOURCE");
  const manifest = readFileSync("pack.json");
  const entry = entryOf(manifest);
  const { html, map } = await bundleWithMap(process.cwd(), source);
  mkdirSync(dirname(entry), { recursive: true });
  writeFileSync(entry, html);
  // For `midcall pack dev`. It is no part of the pack.
  writeFileSync(`${entry}.map`, map);
  writeFileSync("dist/pack.json", manifest);
} catch (error) {
  // esbuild has printed its own errors, with their lines of source.
  if (error instanceof Error && !("errors" in error)) console.error(error.message);
  process.exitCode = 1;
}
