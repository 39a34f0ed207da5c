import { createHash } from "node:crypto";

/** A stream of choices for each label, so that none depends on the order in which things happened to run. */
export function randomFor(seed, label) {
  let drawn = 0;
  const fraction = () => createHash("sha256").update(`${seed} ${label} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (low, high) => low + Math.floor(fraction() * (high - low + 1));
  return { between, chance: (share) => fraction() < share, pick: (items) => items[between(0, items.length - 1)] };
}
