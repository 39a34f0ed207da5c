// The figures beside their targets.

/** `ratio` is the most that Midcall may take of what it is compared with, and `limit` the most in the unit itself. */
const TARGETS = [
  [/^form10$/, { unit: "ms", ratio: 0.25 }],
  [/^form10Unreachable$/, { unit: "ms", ratio: 1.1 }],
  [/^(form500|enum10k)$/, { unit: "ms", ratio: 0.05 }],
  [/^launch$/, { unit: "ms", ratio: 0.25 }],
  [/^idlePss$/, { unit: "MiB", ratio: 0.45 }],
  [/^backgroundPss$/, { unit: "MiB", ratio: 0.4 }],
  [/^prompt(Cold|First)$/, { unit: "ms", ratio: 1 }],
  [/^promptWarm$/, { unit: "ms" }],
  [/^(key|frame)/, { unit: "ms", limit: 33 }],
  [/^burst200$/, { unit: "ms", limit: 200 }],
  [/^default1mb$/, { unit: "ms", limit: 1000 }],
  [/^(gateway|lookUp100k)$/, { unit: "ms", limit: 1 }],
  [/^wrap$/, { unit: "ms", ratio: 3 }],
  [/^wrapPss$/, { unit: "MiB", limit: 10 }],
  [/^pipe$/, { unit: "ms" }],
  // The servers take this long to answer.
  [/^launch20$/, { unit: "ms", limit: 5000 }],
  [/^idleCpu20$/, { unit: "%", limit: 1 }],
  [/^time10x/, { unit: "ms", ratio: 10 }],
  [/^memory10x/, { unit: "MiB", ratio: 10 }],
];
const HEADINGS = ["Measure", "Midcall", "p95", "Against", "p95", "Ratio", "Target", ""];

/** A relay adds hundredths of a millisecond. */
const decimals = (number) => (Math.abs(number) < 0.1 ? 3 : number < 10 ? 2 : 0);

function row([key, { midcall, midcallP95, inspector, inspectorP95, base }]) {
  const [, { unit, ratio, limit }] = TARGETS.find(([keys]) => keys.test(key));
  const amount = (number) => (number === undefined ? "" : `${number.toFixed(decimals(number))} ${unit}`);
  const against = inspector ?? base;
  const most = limit ?? (against > 0 ? ratio * against : undefined);
  return [
    key,
    ...[midcall, midcallP95, against, inspectorP95].map(amount),
    against > 0 ? `${(midcall / against).toFixed(3)}×` : "",
    limit ? `${limit} ${unit}` : ratio ? `${ratio}×` : "",
    most === undefined ? "" : midcall <= most ? "met" : "MISSED",
  ];
}

export function table(entries) {
  const rows = [HEADINGS, ...Object.entries(entries).map(row)];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  const pad = (cell, column) => (column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]));
  return rows.map((cells) => cells.map(pad).join("  ").trimEnd()).join("\n");
}
