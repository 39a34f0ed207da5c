// An old text and the new one that replaces it, as a tool that edits files takes them.

import type { ReactElement } from "react";
import type { Field, Input } from "../../api/types";
import { showInvisible } from "../../components/ServerName";
import { TextDiff } from "./TextDiff";

/** The word "old" in `oldText`, `old_string`, `OldStr` or `text_old`, but not in `folder` or `older`. */
const OLD = /(^|[^A-Za-z])(?:old|OLD)(?![a-z])|Old(?![a-z])/;
const NEW_WORDS: Partial<Record<string, string>> = { old: "new", Old: "New", OLD: "NEW" };

/** Each text field that holds an old text, with the field that holds the new one. */
export function findReplacements(fields: Field[]): Map<Field, Field> {
  const texts = new Map(fields.filter(({ control }) => control.type === "text").map((field) => [field.name, field]));
  const replacements = new Map<Field, Field>();
  const taken = new Set<Field>();
  for (const [name, field] of texts) {
    const partner = texts.get(name.replace(OLD, (found) => found.slice(0, -3) + NEW_WORDS[found.slice(-3)]));
    if (!partner || partner === field || taken.has(field) || taken.has(partner)) continue;
    replacements.set(field, partner);
    taken.add(field).add(partner);
  }
  return replacements;
}

interface ReplacementDiffProps {
  fields: [Field, Field];
  before: Input | undefined;
  after: Input | undefined;
}

/** Nothing unless both are text, since a missing new text need not mean that the old one is deleted. */
export function ReplacementDiff({ fields, before, after }: ReplacementDiffProps): ReactElement | null {
  if (before?.type !== "text" || after?.type !== "text") return null;
  const [from, to] = fields.map(({ label }) => showInvisible(label));
  return <TextDiff title={`Changes from ${from} to ${to}`} before={before.text} after={after.text} />;
}
