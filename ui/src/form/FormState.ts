// One form's inputs and the host's verdicts on them. It lives outside React so that a keystroke redraws one field.

import { createStore, type StoreApi } from "zustand";
import { asHostError, rpc } from "../api/host";
import type { Draft, Field, FieldCheck, FieldMessage, FormModel, FormRef, Input, PartError } from "../api/types";
import { pickedIn } from "./controls/control";
import { isNested, UNSET } from "./controls/inputs";
import { type Offer, Recalled } from "./Recalled";

const NO_PARTS: PartError[] = [];

/** What one field shows. */
interface FieldView extends FieldCheck {
  input: Input | undefined;
  /** Where the input comes from, for as long as it is memory's. */
  source: string | undefined;
  offers: Offer[];
}

/** What the form shows around its fields. */
interface Outline {
  /** The reasons for rejecting the last answer that belong to no field. */
  messages: string[];
  /** The fields that the summary stands in for. */
  folded: ReadonlySet<number>;
  /** A new object each time that focus has to move: to a field, or else to the messages. */
  attention: { field: number | null } | null;
}

interface Slot {
  view: StoreApi<FieldView>;
  touched: boolean;
  /** The host's last verdict, or undefined before the first. */
  verdict: FieldCheck | undefined;
  /** Whether an error may show. It holds back while the person is still on their first try. */
  revealed: boolean;
  checking: boolean;
  /** The last switch between controls and JSON. While `to` is unchanged, the way back gives exactly `from`. */
  switched?: { from: Input; to: Input };
}

export class FormState {
  readonly ref: FormRef;
  readonly fields: Field[];
  readonly outline = createStore<Outline>(() => ({ messages: [], folded: new Set(), attention: null }));
  readonly editCount = createStore(() => 0);
  readonly #slots = new Map<number, Slot>();
  #recalled = new Recalled(null);
  /** These never fold again. */
  readonly #unfolded = new Set<number>();

  constructor(ref: FormRef, form: FormModel, draft: Draft) {
    this.ref = ref;
    this.fields = form.fields;
    for (const [index, input] of draft) {
      const slot = this.#slot(index);
      slot.touched = true;
      slot.view.setState({ input });
    }
  }

  /** What to submit: the person's inputs, and the known values of the other fields. */
  draft(): Draft {
    const inputs = new Map([...this.#recalled.known].map(([index, { input }]) => [index, input]));
    for (const [index, { touched, view }] of this.#slots) {
      const { input } = view.getState();
      if (touched && input) inputs.set(index, input);
    }
    return [...inputs];
  }

  isEdited(): boolean {
    return [...this.#slots.values()].some((slot) => slot.touched);
  }

  isTouched(index: number): boolean {
    return this.#slots.get(index)?.touched === true;
  }

  get recalled(): Recalled {
    return this.#recalled;
  }

  /** Takes what memory offers, in place of what it offered before. A touched field keeps its input. */
  recall(recalled: Recalled): void {
    this.#recalled = recalled;
    for (const [index, slot] of this.#slots) {
      const start = this.#startingView(index);
      if (!slot.touched && (start.source || this.view(index).source)) this.#show(slot, start);
      else this.#show(slot, { offers: start.offers });
    }
    const folding = [...recalled.known.values()].filter(
      ({ field, folds }) => folds && this.#isKnown(field) && !this.#unfolded.has(field),
    );
    this.outline.setState({ folded: new Set(folding.map(({ field }) => field)) });
  }

  /** The first field that memory did not fill. */
  firstUnknown(): number | null {
    const index = this.fields.findIndex((_, at) => !this.#isKnown(at));
    return index < 0 ? null : index;
  }

  /** The first field that has to be entered before the form can be sent. */
  firstMissing(): number | null {
    const isMissing = ({ required, initial }: Field, index: number): boolean =>
      required && initial === undefined && !this.#recalled.known.has(index) && !this.isTouched(index);
    const index = this.fields.findIndex(isMissing);
    return index < 0 ? null : index;
  }

  /** Whether memory left nothing that has to be entered, and the person has changed nothing. */
  isRepeat(): boolean {
    return this.#recalled.known.size > 0 && !this.isEdited() && this.firstMissing() === null;
  }

  moveFocusTo(field: number): void {
    this.outline.setState({ attention: { field } });
  }

  /** Gives every folded field its control back, and moves focus to the first. */
  unfold(): void {
    const { folded } = this.outline.getState();
    const [field = null] = folded;
    this.outline.setState({ folded: this.#foldedWithout(folded), attention: { field } });
  }

  /** Shows the host's reasons for rejecting the answer, and moves focus to the first. */
  showErrors(errors: FieldMessage[]): void {
    const indexes = new Map(this.fields.map((field, index) => [field.name, index]));
    const byIndex = new Map<number, string>();
    const messages = new Set<string>();
    for (const { field, message } of errors) {
      const index = indexes.get(field);
      if (index === undefined) messages.add(field ? `${field}: ${message}` : message);
      else if (!byIndex.has(index)) byIndex.set(index, message);
    }
    for (const index of new Set([...this.#slots.keys(), ...byIndex.keys()])) {
      const slot = this.#slot(index);
      slot.revealed = byIndex.has(index);
      this.#show(slot, { error: byIndex.get(index) ?? null, parts: NO_PARTS });
    }
    this.outline.setState({
      messages: [...messages],
      // A fault of the whole may lie in any field.
      folded: this.#foldedWithout(messages.size > 0 ? this.outline.getState().folded : byIndex.keys()),
      attention: { field: byIndex.size ? Math.min(...byIndex.keys()) : null },
    });
    for (const index of byIndex.keys()) void this.#locateError(index);
  }

  /** A rejection names only the field, so the host is asked which of a nested field's controls are at fault. */
  async #locateError(index: number): Promise<void> {
    const field = this.fields[index];
    if (!field || !isNested(field.control)) return;
    const { input } = this.view(index);
    const { attention } = this.outline.getState();
    const { parts } = await this.#save(index, input ?? UNSET);
    if (parts.length === 0 || this.view(index).input !== input) return;
    this.#show(this.#slot(index), { parts });
    if (attention?.field === index && this.outline.getState().attention === attention) this.moveFocusTo(index);
  }

  /** Shows a failure that names fields, and throws any other. */
  showRejection(failure: unknown): void {
    const { fields } = asHostError(failure);
    if (fields.length === 0) throw failure;
    this.showErrors(fields);
  }

  /** Each field has a store of its own, so an edit wakes no other field. */
  field(index: number): StoreApi<FieldView> {
    return this.#slot(index).view;
  }

  view(index: number): FieldView {
    return this.field(index).getState();
  }

  /** An input from the host's draft comes without its note. */
  fetchNote(index: number): void {
    const slot = this.#slot(index);
    if (slot.touched && !slot.verdict && this.view(index).error === null) void this.#check(index, slot);
  }

  edit(index: number, input: Input): void {
    const slot = this.#slot(index);
    const before = this.view(index);
    // One more pick can only spoil a good choice by being one too many, which is worth saying at once.
    const picks = pickedIn(before.input).length;
    const wasGood = !slot.verdict?.error || before.input?.type === "search";
    const addsToGoodChoice = picks > 0 && pickedIn(input).length > picks && wasGood;
    slot.revealed = before.error !== null || addsToGoodChoice;
    slot.touched = true;
    this.#show(slot, { input, source: undefined });
    this.editCount.setState((count) => count + 1);
    void this.#check(index, slot);
  }

  /** Takes an edit from the other window, which the host already has. */
  follow(index: number, input: Input, verdict: FieldCheck): void {
    const slot = this.#slot(index);
    // The host gets this window's edit later, so that one stands.
    if (slot.checking) return;
    Object.assign(slot, { touched: true, revealed: false, verdict });
    this.#show(slot, { input, source: undefined, error: null, parts: NO_PARTS, note: verdict.note });
    if (this.outline.getState().folded.has(index)) this.outline.setState({ folded: this.#foldedWithout([index]) });
    this.editCount.setState((count) => count + 1);
  }

  /** Turns a nested field's controls into JSON text, or back. Where that would lose something, the field says why. */
  async switchView(index: number): Promise<void> {
    const slot = this.#slot(index);
    const { input } = this.view(index);
    const from = input ?? UNSET;
    try {
      const request = { type: "switchView", form: this.ref, field: index, input: from } as const;
      const to = slot.switched?.to === from ? slot.switched.from : await rpc(request);
      if (this.view(index).input !== input) return;
      slot.switched = { from, to };
      this.edit(index, to);
    } catch (failure) {
      slot.revealed = true;
      this.#show(slot, { error: asHostError(failure).message, parts: NO_PARTS });
    }
  }

  /** The field's input, but as its controls held it if it was only switched to JSON. */
  inputAsControls(index: number): Input | undefined {
    const { switched, view } = this.#slot(index);
    const { input } = view.getState();
    return input?.type === "json" && switched?.to === input ? switched.from : input;
  }

  /** Takes back every edit of a field. The host keeps no "untouched", so it is sent the first input again. */
  undo(index: number, first: Input): void {
    const slot = this.#slot(index);
    slot.touched = false;
    slot.revealed = false;
    this.#show(slot, { input: first, error: null, parts: NO_PARTS });
    void this.#check(index, slot);
  }

  /** Focus left the field. Merely passing through one is no mistake, so only a touched field shows its error. */
  leave(index: number): void {
    const slot = this.#slot(index);
    if (!slot.touched || slot.revealed) return;
    slot.revealed = true;
    if (slot.checking) return;
    if (slot.verdict) this.#show(slot, slot.verdict);
    else void this.#check(index, slot);
  }

  /** Keeps one request in flight for a field, so the host sees edits in order and only the last verdict counts. */
  async #check(index: number, slot: Slot): Promise<void> {
    if (slot.checking) return;
    slot.checking = true;
    let sent: Input | undefined;
    for (let { input } = this.view(index); input && input !== sent; { input } = this.view(index)) {
      sent = input;
      slot.verdict = await this.#save(index, sent);
    }
    slot.checking = false;
    const shown = slot.revealed ? slot.verdict : undefined;
    const parts = shown?.parts.length ? shown.parts : NO_PARTS;
    this.#show(slot, { error: shown?.error ?? null, parts, note: slot.verdict?.note ?? null });
  }

  async #save(field: number, input: Input): Promise<FieldCheck> {
    try {
      return await rpc({ type: "edit", form: this.ref, field, input });
    } catch (failure) {
      const { code, message } = asHostError(failure);
      return {
        error: null,
        note: code === "gone" ? null : `This could not be checked yet. ${message}`,
        parts: NO_PARTS,
      };
    }
  }

  #show(slot: Slot, change: Partial<FieldView>): void {
    const parts = Object.keys(change) as Array<keyof FieldView>;
    if (parts.some((part) => change[part] !== slot.view.getState()[part])) slot.view.setState(change);
  }

  #foldedWithout(fields: Iterable<number>): ReadonlySet<number> {
    for (const field of fields) this.#unfolded.add(field);
    const { folded } = this.outline.getState();
    const left = [...folded].filter((field) => !this.#unfolded.has(field));
    return left.length === folded.size ? folded : new Set(left);
  }

  #isKnown(index: number): boolean {
    return this.#recalled.known.has(index) && !this.isTouched(index);
  }

  #startingView(index: number): FieldView {
    const known = this.#recalled.known.get(index);
    return {
      input: known?.input ?? this.fields[index]?.initial,
      source: known && (known.shared ? "from shared memory" : "remembered"),
      offers: this.#recalled.offers(index),
      error: null,
      parts: NO_PARTS,
      note: known ? null : (this.fields[index]?.note ?? null),
    };
  }

  #slot(index: number): Slot {
    let slot = this.#slots.get(index);
    if (!slot) {
      const view = createStore(() => this.#startingView(index));
      slot = { view, touched: false, verdict: undefined, revealed: false, checking: false };
      this.#slots.set(index, slot);
    }
    return slot;
  }
}
