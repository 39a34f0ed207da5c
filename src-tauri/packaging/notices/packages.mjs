// What others wrote that ends up in the shipped programs, according to the lock files.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Package
 * @property {string} name
 * @property {string} version
 * @property {string} [licence] As it declares it.
 * @property {string[]} authors
 * @property {string} [source] The address of its repository.
 * @property {string} [folder]
 */

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const PROGRAMS = ["midcall", "midcall-desktop"];
/** Development dependencies that are shipped too: Preact in the seat map, and Vite's helpers in the UI. */
const BUILT_IN = ["preact", "vite"];

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) => execFileSync(program, args, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28 });

/**
 * @param {string} target As Rust names it.
 * @returns {Package[]}
 */
export function crates(target) {
  const programs = PROGRAMS.flatMap((name) => ["--package", name]);
  const linkedOnly = ["--edges", "normal,no-proc-macro", "--prefix", "none", "--color", "never"];
  const tree = run("cargo", "tree", "--locked", "--target", target, ...programs, ...linkedOnly);
  const linked = new Set(tree.split(/\r?\n/).map((line) => line.split(" ", 2).join(" ")));
  const { packages } = JSON.parse(
    run("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target),
  );
  const others = packages.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
  return others.map(({ name, version, license, authors, repository, manifest_path }) => ({
    name,
    version,
    licence: license,
    authors,
    source: repository,
    folder: dirname(manifest_path),
  }));
}

/** @returns {Package} */
export function standardLibrary() {
  return {
    name: "The Rust standard library",
    version: run("rustc", "--version").split(" ")[1],
    licence: "MIT OR Apache-2.0",
    authors: ["The Rust Project Developers"],
    source: "https://github.com/rust-lang/rust",
  };
}

/** @returns {Package[]} */
export function npmPackages() {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "ui/package-lock.json"), "utf8"));
  const needed = Object.keys(packages).filter(
    (path) => path.startsWith("node_modules/") && !packages[path].dev && !packages[path].link,
  );
  const paths = [...needed, ...BUILT_IN.map((name) => `node_modules/${name}`)];
  return paths
    .filter((path) => !path.includes("/@types/"))
    .map((path) => {
      const folder = join(ROOT, "ui", path);
      const { name, version, license, author, repository } = JSON.parse(
        readFileSync(join(folder, "package.json"), "utf8"),
      );
      const source = (repository?.url ?? repository)?.replace(/^(github:)?(?=[\w-]+\/)/, "https://github.com/");
      return { name, version, licence: license, authors: author ? [author.name ?? author] : [], source, folder };
    });
}
