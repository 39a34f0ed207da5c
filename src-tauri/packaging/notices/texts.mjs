// The licence texts and copyright notices of one package.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./packages.mjs";

/** @typedef {import("./packages.mjs").Package} Package */

/** Each lets Midcall be shipped under its own licences. Read a new one before you add it. */
const KNOWN = new Set(
  `0BSD Apache-2.0 BSD-2-Clause BSD-3-Clause BSL-1.0 CC0-1.0 CDLA-Permissive-2.0 ISC LLVM-exception MIT MIT-0 MPL-2.0
  Unicode-3.0 Unlicense Zlib`.split(/\s+/),
);
const LICENCE_FILE = /(^|[-_])((un)?licen[cs]e|copying|copyright|notice)([-_.]|$)/i;
const NO_TEXT = /\.(rs|[cm]?[jt]s|map|spdx|svg)$/;
const NOT_BUILT = /^(\..*|node_modules|tests?|benches|examples)$/;
/** The system's D-Bus is linked in place of this copy, and Zstandard is used under the BSD licence beside this GPL. */
const NOT_USED = ["libdbus-sys/vendor", "zstd-sys/zstd/COPYING"];

/** @type {(path: string) => string} */
const read = (path) =>
  readFileSync(path, "utf8")
    .replace(/\r\n?/g, "\n")
    .replace(/^\s*\n/, "")
    .trimEnd();

/**
 * For the code that a crate bundles with no licence file.
 * @type {Map<string, (folder: string) => string>}
 */
const BUNDLED = new Map([
  ["libsqlite3-sys", sqliteBlessing],
  ["webview2-com-sys", () => read(join(ROOT, "src-tauri/packaging/notices/webview2.txt"))],
]);

/**
 * @param {string} folder
 * @returns {string}
 */
function sqliteBlessing(folder) {
  const blessing = read(join(folder, "sqlite3/sqlite3.h")).match(/The author disclaims.*?than you give\./s);
  if (!blessing) throw new Error("SQLite's header no longer says that it is in the public domain.");
  return `SQLite\n\n${blessing[0].replace(/^\*\* ?/gm, "")}`;
}

/**
 * Those in its subfolders are for the code of others that it bundles.
 * @param {string} folder
 * @param {string} place The same folder, from the package's name on.
 * @returns {string[]}
 */
function licenceFiles(folder, place) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [path, inner] = [join(folder, entry.name), `${place}/${entry.name}`];
    if (NOT_BUILT.test(entry.name) || NOT_USED.includes(inner)) return [];
    if (entry.isDirectory()) return licenceFiles(path, inner);
    const isLicence = LICENCE_FILE.test(entry.name) || /\/licen[cs]es$/i.test(place);
    return isLicence && !NO_TEXT.test(entry.name) ? [path] : [];
  });
}

/** @type {(one: Package) => string[]} */
const ownTexts = ({ name, folder }) => (folder ? licenceFiles(folder, name).sort().map(read).filter(Boolean) : []);

/**
 * @param {Package} one
 * @param {Package[]} all One with no licence file may have a sibling in the same repository that has it.
 * @returns {string[]}
 */
function declaredTexts(one, all) {
  const { name, licence = "", authors, source } = one;
  const siblings = all.filter((other) => source && other.source === source && other.licence === licence);
  for (const candidate of [one, ...siblings]) {
    const texts = ownTexts(candidate);
    if (texts.length > 0) return texts;
  }
  if (!licence.split(/ OR |\//).includes("MIT") || licence.includes(" AND ")) return [];
  const holders = authors.map((author) => author.replace(/ *[<(].*/, "")).join(", ") || `The authors of ${name}`;
  return [read(join(ROOT, "LICENSE-MIT")).replace("The Midcall authors", () => holders)];
}

/**
 * @param {Package} one
 * @param {Package[]} all
 * @returns {string[]}
 */
export function textsOf(one, all) {
  const label = `${one.name} ${one.version}`;
  if (!one.licence) throw new Error(`${label} declares no licence, so it cannot be shipped.`);
  const names = one.licence.split(/ (?:OR|AND|WITH) |[\s/()]+/).filter((name) => name && !/^(OR|AND)$/.test(name));
  const unknown = names.find((name) => !KNOWN.has(name));
  if (unknown) throw new Error(`${label} is under ${unknown}, which is not among the known licences in texts.mjs.`);
  const texts = declaredTexts(one, all);
  if (texts.length === 0) throw new Error(`${label} is under ${one.licence}, but comes with no text of it.`);
  const bundled = one.folder && BUNDLED.get(one.name)?.(one.folder);
  return bundled ? [...texts, bundled] : texts;
}
