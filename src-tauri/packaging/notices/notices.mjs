// The text of the third-party notices.

import { textsOf } from "./texts.mjs";

/** @typedef {import("./packages.mjs").Package} Package */

const RULE = "=".repeat(79);
const OPENING = `Third-party notices for Midcall

Midcall is built with the packages below. Each is listed with its licence, the
numbers of its texts in the second part of this file, and where its source is.
Midcall changes none of them.`;

/**
 * @param {Package[]} packages
 * @returns {string}
 */
export function notices(packages) {
  /** @type {Map<string, { number: number, text: string, users: Set<string> }>} */
  const texts = new Map();
  const listed = packages.map((one) => {
    const label = `${one.name} ${one.version}`;
    const numbers = textsOf(one, packages).map((text) => {
      // Copies of one text often differ in how their lines are broken.
      const words = text.trim().replace(/\s+/g, " ");
      const entry = texts.get(words) ?? { number: texts.size + 1, text, users: new Set() };
      texts.set(words, entry);
      entry.users.add(label);
      return entry.number;
    });
    return `${label}: ${one.licence} [${[...new Set(numbers)].join(", ")}]${one.source ? `\n    ${one.source}` : ""}`;
  });
  const sections = [...texts.values()].map(({ number, text, users }) => {
    const heading = `[${number}] ${[...users].join(", ")}`.replace(/(.{1,78},) (?=\S)/g, "$1\n");
    return `${RULE}\n${heading}\n${RULE}\n\n${text}`;
  });
  return `${[OPENING, listed.join("\n"), ...sections].join("\n\n")}\n`;
}
