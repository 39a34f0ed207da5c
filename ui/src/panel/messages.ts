// Reads what a panel sends. None of it can be trusted to have the agreed shape.

import type { FileChoice, FileFilter } from "../api/types";

const LONGEST_TEXT = 4000;
/** As many as a JavaScript number always keeps. */
const SURE_DIGITS = 15;

export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

export function textOf(value: unknown): string {
  // Half of a surrogate pair cannot be sent to the host.
  return typeof value === "string" ? value.slice(0, LONGEST_TEXT).replace(/\p{Cs}/gu, "\ufffd") : "";
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value.slice(0, 100) : [];
}

export function fileChoiceOf({ title, multiple, directory, filters }: Fields): FileChoice {
  const filter = ({ name, extensions }: Fields): FileFilter => ({
    name: textOf(name),
    extensions: listOf(extensions).map(textOf),
  });
  return {
    title: textOf(title),
    multiple: multiple === true,
    directory: directory === true,
    filters: listOf(filters).map(fieldsOf).map(filter),
  };
}

/** A number that a panel can correct. `field` is its key. */
export class BadNumber extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

/** Beyond 2^53, JavaScript pads a number that it has rounded with digits of its own. */
function looksRounded(number: number): boolean {
  return Math.abs(number) > Number.MAX_SAFE_INTEGER && Number(number.toPrecision(SURE_DIGITS)) !== number;
}

/** Throws for what JSON would change without a word, such as NaN into null or a Map into {}. A BigInt is a number. */
export function exactJson(value: unknown): string {
  const mark = crypto.getRandomValues(new Uint32Array(4)).join("x");
  const json = JSON.stringify(value ?? null, (key, part: unknown) => {
    if (typeof part === "bigint") return `${mark}:${part}`;
    if (typeof part === "number" && !Number.isFinite(part)) throw new BadNumber(key, "Enter a number");
    if (typeof part === "number" && looksRounded(part)) {
      throw new BadNumber(key, "This panel cannot give so large a number exactly");
    }
    const isObject = typeof part === "object" && part !== null && !Array.isArray(part);
    if (isObject && Object.getPrototypeOf(part) !== Object.prototype) throw new Error(`"${key}" is ${String(part)}`);
    return part;
  });
  return json.replace(new RegExp(`"${mark}:(-?\\d+)"`, "g"), "$1");
}
