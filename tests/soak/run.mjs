// The full soak: node soak/run.mjs [--seed N] [--questions N] [--window] [--programs FOLDER]
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../ui/bridge.mjs";
import { soak } from "./soak.mjs";

/** The heap's gaps take some 4,000 questions to settle. */
const STAGES = [0.4, 0.55, 0.7, 0.85, 1];
const MOST_SHOWN = 10;

function refuse(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function readOptions() {
  const options = {
    seed: { type: "string", default: "1" },
    questions: { type: "string", default: "10000" },
    window: { type: "boolean", default: false },
    programs: { type: "string", default: "target/debug" },
  };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return refuse(`${error.message}. The options are --seed, --questions, --window and --programs.`);
  }
}

const { seed, questions, window: inWindow, programs: folder } = readOptions();
if (process.platform !== "linux") refuse("The soak reads /proc, so it runs on Linux only.");
if (!/^[1-9]\d*$/.test(questions)) refuse("--questions takes a whole number above 0.");
const programs = resolve(ROOT, folder);
for (const name of ["midcall", "midcall-wrap", inWindow ? "midcall-desktop" : "midcall-bridge"]) {
  if (!existsSync(resolve(programs, name))) refuse(`There is no ${name} in ${programs}.`);
}

const { problems, ...figures } = await soak({
  seed,
  programs,
  inWindow,
  // Drawing without a graphics card keeps the cores busy enough.
  busyCores: inWindow ? 0 : availableParallelism(),
  stages: STAGES.map((share) => Math.ceil(share * questions)),
  onStage: (sample) => console.error(JSON.stringify(sample)),
});
console.log(JSON.stringify({ seed, ...figures }, null, 2));
for (const [check, found] of Object.entries(problems)) {
  console.error(`${check}: ${found.length === 0 ? "ok" : `FAILED (${found.length})`}`);
  for (const problem of found.slice(0, MOST_SHOWN)) console.error(`  ${problem}`);
}
process.exit(Object.values(problems).flat().length === 0 ? 0 : 1);
