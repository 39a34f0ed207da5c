// Taking samples, and summing them up.

/** One after the other. */
export async function repeat(count, sample) {
  const samples = [];
  while (samples.length < count) samples.push(await sample());
  return samples;
}

const sorted = (numbers) => numbers.toSorted((a, b) => a - b);

export function median(numbers) {
  const all = sorted(numbers);
  return (all[(all.length - 1) >> 1] + all[all.length >> 1]) / 2;
}

/** By nearest rank. */
export const p95 = (numbers) => sorted(numbers)[Math.ceil(0.95 * numbers.length) - 1];

/** A host's two figures for one measure, such as `midcall` and `midcallP95`. */
export const figures = (host, numbers) => ({ [host]: median(numbers), [`${host}P95`]: p95(numbers) });

/** One part of each sample. */
export const each = (samples, part) => samples.map((sample) => sample[part]);
