// What memory offers for a form, by field.

import type { Known, KnownSource, Recall, Suggestion } from "../api/types";
import { showInvisible } from "../components/ServerName";

const NO_SUGGESTIONS: Suggestion[] = [];

export class Recalled {
  readonly known = new Map<number, Known>();
  readonly #suggestions = new Map<number, Suggestion[]>();
  readonly #client: string | undefined;

  /** `client` names the outside app whose call asks. */
  constructor(memory: Recall | null, client?: string) {
    this.#client = client;
    for (const known of memory?.known ?? []) this.known.set(known.field, known);
    for (const suggestion of memory?.suggestions ?? []) {
      // The known value leads, so that there is a way back to it.
      const known = this.known.get(suggestion.field);
      const earlier = this.#suggestions.get(suggestion.field) ?? (known ? [known] : []);
      this.#suggestions.set(suggestion.field, [...earlier, suggestion]);
    }
  }

  suggestions(field: number): Suggestion[] {
    return this.#suggestions.get(field) ?? NO_SUGGESTIONS;
  }

  nameOf(source: KnownSource): string {
    switch (source) {
      case "arguments":
        return "from this call";
      case "clientArguments":
        return `sent by ${showInvisible(this.#client ?? "an app")}`;
      case "earlier":
        return "answered earlier";
      case "kept":
        return "remembered";
    }
  }
}
