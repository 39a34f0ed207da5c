// Reads what a panel sends. None of it can be trusted to have the agreed shape.

import type { FileChoice, FileFilter } from "../api/types";

const LONGEST_TEXT = 4000;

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

/** Throws for what JSON would change without a word, such as NaN into null or a Map into {}. */
export function exactJson(value: unknown): string {
  return JSON.stringify(value ?? null, (key, part: unknown) => {
    const isObject = typeof part === "object" && part !== null && !Array.isArray(part);
    const isLost = isObject
      ? Object.getPrototypeOf(part) !== Object.prototype
      : typeof part === "number" && !Number.isFinite(part);
    if (isLost) throw new Error(`"${key}" is ${String(part)}`);
    return part;
  });
}
