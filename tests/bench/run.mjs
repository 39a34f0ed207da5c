// `cargo xtask bench` runs this under Node 22, once the release programs are built. See docs/performance.md.
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../window/harness/app.mjs";
import { Desktop } from "../window/harness/desktop.mjs";
import { burst, keys, servers } from "./alone.mjs";
import { background } from "./background.mjs";
import { launch, question } from "./beside.mjs";
import { chat } from "./chat.mjs";
import { default1mb } from "./default1mb.mjs";
import { gateway } from "./gateway.mjs";
import { memory } from "./memory.mjs";
import { scale } from "./scale.mjs";
import { sharedMemory } from "./shared-memory.mjs";
import { table } from "./table.mjs";
import { machinePercent } from "./usage.mjs";
import { wrap } from "./wrap.mjs";

const MOST_LAUNCHES = 5;
const MEASURES = {
  form10: (bench) => question("form10", bench),
  form500: (bench) => question("form500", bench),
  enum10k: (bench) => question("enum10k", bench),
  launch,
  background,
  keys,
  burst,
  default1mb,
  chat,
  gateway,
  wrap,
  servers,
  scale,
  memory,
  sharedMemory,
};
/** Figures that come with another measure's. */
const TAKEN_WITH = {
  idlePss: "launch",
  backgroundPss: "background",
  promptCold: "background",
  wrapPss: "wrap",
  pipe: "wrap",
};

function readArguments() {
  const options = { rounds: { type: "string", default: "30" }, alone: { type: "boolean" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const known = Object.keys(MEASURES);
  const named = positionals.map((name) => TAKEN_WITH[name] ?? name);
  // Its figures are compared with those.
  if (named.includes("background")) named.push("launch");
  const unknown = named.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no measure \`${unknown}\`. The measures are: ${known.join(", ")}.`);
  if (!/^[1-9]\d*$/.test(values.rounds))
    throw new Error(`--rounds takes a number from 1 up, not \`${values.rounds}\`.`);
  const rounds = Number(values.rounds);
  const names = known.filter((name) => named.length === 0 || named.includes(name));
  // A trial must not replace the figures of a whole run.
  const file = join(ROOT, process.argv.length > 2 ? "target/bench-partial.json" : "target/bench.json");
  return { file, names, rounds, launches: Math.min(rounds, MOST_LAUNCHES), alone: values.alone };
}

/** A measure that fails does not cost the others their figures. */
async function measure({ names, ...options }) {
  const entries = {};
  const desktop = new Desktop();
  try {
    await desktop.start("light");
    for (const name of names) {
      console.error(`==> Measuring ${name}, on ${await load()}`);
      try {
        Object.assign(entries, await MEASURES[name]({ desktop, earlier: entries, ...options }));
      } catch (error) {
        console.error(`error: ${name} was not measured.`, error);
        process.exitCode = 1;
      }
    }
  } finally {
    await desktop.stop();
  }
  return entries;
}

async function load() {
  return `${availableParallelism()} cores that are ${Math.round(await machinePercent())}% busy with other work`;
}

let options;
try {
  options = readArguments();
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exit(2);
}
const entries = await measure(options);
const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(3)) : value);
writeFileSync(options.file, `${JSON.stringify(entries, rounded, 2)}\n`);
console.log(`\n${table(entries)}\n\nAll figures are in ${options.file}.`);
