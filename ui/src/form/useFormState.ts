import { useRef } from "react";
import { watchNews } from "../api/desktop";
import { hostState, noteEdit } from "../api/store";
import type { Draft, FormModel, FormRef } from "../api/types";
import { FormState } from "./FormState";

// The host does not echo edits, so the draft that came with a model goes stale. The state outlives its components
// for as long as anything holds the model.
const states = new WeakMap<FormModel, FormState>();

watchNews((news) => {
  if (news.type !== "elsewhere") return;
  const { request, reply } = news;
  if (request.type !== "edit" || request.form.type !== "question" || reply.type !== "edit") return;
  const { id } = request.form;
  const body = hostState().questions.find((question) => question.id === id)?.body;
  const state = body && "form" in body ? states.get(body.form) : undefined;
  if (state) state.follow(request.field, request.input, reply.value);
  else noteEdit(id, request.field, request.input);
});

/** The state of this form, the same one each time it is shown. `draft` only seeds it. */
export function useFormState(formRef: FormRef, form: FormModel, draft: Draft): FormState {
  const shown = useRef<FormState>(undefined);
  // Any news of a question brings a new copy of the same form.
  let state = states.get(form) ?? (formRef.type === "question" ? shown.current : undefined);
  if (!state || JSON.stringify(state.ref) !== JSON.stringify(formRef)) {
    state = new FormState(formRef, form, draft);
  }
  states.set(form, state);
  shown.current = state;
  return state;
}
