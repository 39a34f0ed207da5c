// Writes the third-party notices of an installer: node write.mjs TARGET FILE

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { notices } from "./notices.mjs";
import { crates, npmPackages, standardLibrary } from "./packages.mjs";

const [target, file] = process.argv.slice(2);
try {
  const text = notices([standardLibrary(), ...crates(target), ...npmPackages()]);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
