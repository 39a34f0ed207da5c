// One form's inputs and the host's verdicts on them. It lives outside React so that a keystroke redraws one field.

import { asHostError, rpc } from "../api/host";
import type { Draft, Field, FieldCheck, FieldMessage, FormModel, FormRef, Input } from "../api/types";

/** What one field shows. */
export interface FieldView extends FieldCheck {
  input: Input | undefined;
}

/** The last rejection of the whole answer. */
export interface Rejection {
  /** The messages that belong to no field. */
  messages: string[];
  firstField: number | null;
}

interface Slot {
  view: FieldView;
  touched: boolean;
  /** The host's last verdict, or undefined before the first. */
  verdict: FieldCheck | undefined;
  /** Whether an error may show. It holds back while the person is still on their first try. */
  revealed: boolean;
  checking: boolean;
  listeners: Set<() => void>;
}

function pickCount(input: Input | undefined): number {
  return input?.type === "choice" ? input.picked.length : 0;
}

export class FormState {
  readonly ref: FormRef;
  readonly fields: Field[];
  readonly #slots = new Map<number, Slot>();
  readonly #rejectionListeners = new Set<() => void>();
  #rejection: Rejection | null = null;

  constructor(ref: FormRef, form: FormModel, draft: Draft) {
    this.ref = ref;
    this.fields = form.fields;
    for (const [index, input] of draft) {
      const slot = this.#slot(index);
      slot.touched = true;
      slot.view = { ...slot.view, input };
    }
  }

  draft(): Draft {
    return [...this.#slots].flatMap(
      ([index, { touched, view }]): Draft => (touched && view.input ? [[index, view.input]] : []),
    );
  }

  isEdited(): boolean {
    return this.draft().length > 0;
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
      this.#show(slot, { error: byIndex.get(index) ?? null });
    }
    this.#rejection = { messages: [...messages], firstField: byIndex.size ? Math.min(...byIndex.keys()) : null };
    for (const listener of this.#rejectionListeners) listener();
  }

  readonly rejection = (): Rejection | null => this.#rejection;

  readonly watchRejection = (listener: () => void): (() => void) => {
    this.#rejectionListeners.add(listener);
    return () => this.#rejectionListeners.delete(listener);
  };

  view(index: number): FieldView {
    return this.#slot(index).view;
  }

  watch(index: number, listener: () => void): () => void {
    const { listeners } = this.#slot(index);
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  edit(index: number, input: Input): void {
    const slot = this.#slot(index);
    // One more pick can only spoil a good choice by being one too many, which is worth saying at once.
    const picks = pickCount(slot.view.input);
    const addsToGoodChoice = picks > 0 && pickCount(input) > picks && !slot.verdict?.error;
    slot.revealed = slot.view.error !== null || addsToGoodChoice;
    slot.touched = true;
    this.#show(slot, { input });
    void this.#check(index, slot);
  }

  /** Takes back every edit of a field. The host keeps no "untouched", so it is sent the first input again. */
  undo(index: number, first: Input): void {
    const slot = this.#slot(index);
    slot.touched = false;
    slot.revealed = false;
    this.#show(slot, { input: first, error: null });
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
    while (slot.view.input && slot.view.input !== sent) {
      sent = slot.view.input;
      slot.verdict = await this.#save(index, sent);
    }
    slot.checking = false;
    this.#show(slot, { error: slot.revealed ? (slot.verdict?.error ?? null) : null, note: slot.verdict?.note ?? null });
  }

  async #save(field: number, input: Input): Promise<FieldCheck> {
    try {
      return await rpc({ type: "edit", form: this.ref, field, input });
    } catch (failure) {
      const { code, message } = asHostError(failure);
      return { error: null, note: code === "gone" ? null : `This could not be checked yet. ${message}` };
    }
  }

  #show(slot: Slot, change: Partial<FieldView>): void {
    const view = { ...slot.view, ...change };
    if (view.input === slot.view.input && view.error === slot.view.error && view.note === slot.view.note) return;
    slot.view = view;
    for (const listener of slot.listeners) listener();
  }

  #slot(index: number): Slot {
    let slot = this.#slots.get(index);
    if (!slot) {
      const view = { input: this.fields[index]?.initial, error: null, note: null };
      slot = { view, touched: false, verdict: undefined, revealed: false, checking: false, listeners: new Set() };
      this.#slots.set(index, slot);
    }
    return slot;
  }
}
