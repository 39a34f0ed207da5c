// The third-party notices that the installers carry.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { notices } from "../../src-tauri/packaging/notices/notices.mjs";
import { ROOT } from "./bridge.mjs";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "midcall-notices-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function madeUp(name, licence, files = {}, more = {}) {
  const folder = scratch();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return { name, version: "1.0.0", licence, authors: [], folder, ...more };
}

test("the notices cover what is shipped, and nothing that only builds or tests it", () => {
  const file = join(scratch(), "notices.txt");
  const target = execFileSync("rustc", ["--print", "host-tuple"], { encoding: "utf8" }).trim();
  execFileSync(process.execPath, [join(ROOT, "src-tauri/packaging/notices/write.mjs"), target, file]);
  const text = readFileSync(file, "utf8");
  const listed = [...text.matchAll(/^(\S+) \S+: .+ \[[\d, ]+\]$/gm)].map(([, name]) => name);
  expect(listed).toEqual(expect.arrayContaining(["tauri", "clap", "ring", "react", "lucide-react", "preact"]));
  for (const name of ["midcall-host", "proptest", "serde_derive", "typescript"]) expect(listed).not.toContain(name);
  for (const bundled of ["May you do good and not evil.", "fiat-crypto", "Zstandard"]) expect(text).toContain(bundled);
  for (const path of [ROOT, join(homedir(), ".cargo")]) expect(text).not.toContain(path);
});

test("a text is given once, and a package with no file gets its sibling's or the usual one", () => {
  const source = "https://code.example/a";
  const text = notices([
    madeUp("a", "ISC", { LICENSE: "Use it\nfreely.\n", "c/NOTICE": "Bundled C", "src/copying.rs": "fn" }, { source }),
    madeUp("b", "ISC", { "licence.md": "Use it freely.\r\n" }),
    madeUp("c", "ISC", {}, { source }),
    madeUp("d", "Zlib OR MIT", {}, { authors: ["The D team <d@code.example>"] }),
  ]);
  expect(text.match(/^\w 1\.0\.0: .+$/gm)).toEqual([
    "a 1.0.0: ISC [1, 2]",
    "b 1.0.0: ISC [1]",
    "c 1.0.0: ISC [1, 2]",
    "d 1.0.0: Zlib OR MIT [3]",
  ]);
  expect(text.match(/freely|Bundled C/g)).toEqual(["freely", "Bundled C"]);
  expect(text).toContain("Copyright (c) The D team\n\nPermission is hereby granted");
});

test.each([
  [undefined, { LICENSE: "Mine" }, "a 1.0.0 declares no licence"],
  ["(MIT OR ISC) AND GPL-3.0-only", { LICENSE: "Mine" }, "a 1.0.0 is under GPL-3.0-only, which is not among"],
  ["BSD-3-Clause", {}, "a 1.0.0 is under BSD-3-Clause, but comes with no text"],
])("a package under %s is refused", (licence, files, cause) => {
  expect(() => notices([madeUp("a", licence, files)])).toThrow(cause);
});
