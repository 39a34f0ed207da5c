// What memory fills in and offers for a form, by field.

import type { Input, Known, OfferedValue, OfferSource, Recall } from "../api/types";
import { showInvisible } from "../components/ServerName";
import { describeInput } from "./controls/describe";

export const REMEMBERED = "Remembered";
export const SHARED = "From shared memory";

export interface Offer {
  input: Input;
  text: string;
  /** Where it came from, in words. */
  source: string;
  onFocus: boolean;
}

const NO_OFFERS: Offer[] = [];

function nameOf(source: OfferSource, client: string): string {
  if (source.type === "arguments") return "From this call";
  if (source.type === "clientArguments") return `Sent by ${client}`;
  if (source.type === "model") return `Suggested by the model (${source.name})`;
  const name = { kept: REMEMBERED, shared: SHARED, earlier: "Answered earlier" }[source.type];
  return source.occasion ? `${name} for “${source.occasion.replace(/\s+/g, " ")}”` : name;
}

/** The host writes a number with a point, which another locale would read as a different number. */
export function textOf(input: Input | undefined, text: string): string {
  return input?.type === "number" ? describeInput({ type: "number", integer: false }, input) : text;
}

export class Recalled {
  readonly known = new Map<number, Known>();
  /** What "Use earlier answers" takes. */
  readonly best: OfferedValue[];
  readonly #offers = new Map<number, Offer[]>();

  /** `client` names the AI app whose call asks. */
  constructor(memory: Recall | null, client = "an AI app") {
    for (const known of memory?.known ?? []) this.known.set(known.field, known);
    this.best = memory?.offers.filter((offer) => offer.best) ?? [];
    for (const { field, input, text, source, onFocus } of memory?.offers ?? []) {
      // The known value leads, so that there is a way back to it.
      const known = this.known.get(field);
      const earlier =
        this.#offers.get(field) ??
        (known ? [{ ...known, source: known.shared ? SHARED : REMEMBERED, onFocus: false }] : []);
      this.#offers.set(field, [...earlier, { input, text, source: showInvisible(nameOf(source, client)), onFocus }]);
    }
  }

  offers(field: number): Offer[] {
    return this.#offers.get(field) ?? NO_OFFERS;
  }
}
