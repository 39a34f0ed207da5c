// The diffs that a field has in a review.

import type { ReactElement } from "react";
import { useStore } from "zustand";
import type { Field, Input } from "../api/types";
import { showInvisible } from "../components/ServerName";
import { outlineInput } from "./controls/describe";
import { isNested, jsonIn } from "./controls/inputs";
import { ReplacementDiff } from "./diff/Replacement";
import { TextDiff } from "./diff/TextDiff";
import type { FormState } from "./FormState";

/** Between two of the call's own arguments. */
export function ArgumentsDiff({ state, fields }: { state: FormState; fields: [Field, Field] }): ReactElement {
  const before = useStore(state.field(state.fields.indexOf(fields[0])), (view) => view.input);
  const after = useStore(state.field(state.fields.indexOf(fields[1])), (view) => view.input);
  return <ReplacementDiff fields={fields} before={before} after={after} />;
}

function comparable({ control }: Field, input: Input): string | undefined {
  if (jsonIn(control, input) !== undefined) return undefined;
  if (isNested(control) || control.type === "list") return outlineInput(control, input).join("\n");
  return input.type === "text" && (control.type === "text" || control.type === "json") ? input.text : undefined;
}

/** Between what the model wrote and what the person made of it. A number or a choice needs none. */
export function EditDiff({ field, input }: { field: Field; input: Input }): ReactElement | null {
  const before = field.initial && comparable(field, field.initial);
  const after = comparable(field, input);
  if (before === undefined || after === undefined || before === after) return null;
  return <TextDiff title={`Your changes to ${showInvisible(field.label)}`} before={before} after={after} />;
}
