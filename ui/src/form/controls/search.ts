// Finds options whatever their case and accents.

import type { ChoiceOption } from "../../api/types";
import { fold } from "../../components/fold";

const foldedOptions = new WeakMap<ChoiceOption[], Array<{ label: string; all: string }>>();

/** The indexes of the options that hold every word: exact labels first, then labels that start so, then the rest. */
export function searchOptions(options: ChoiceOption[], query: string): number[] {
  const folded =
    foldedOptions.get(options) ??
    options.map((option) => {
      const label = fold(option.label);
      return { label, all: option.description ? `${label} ${fold(option.description)}` : label };
    });
  foldedOptions.set(options, folded);
  const phrase = fold(query).trim();
  const words = phrase.split(/\s+/);
  const exact: number[] = [];
  const starting: number[] = [];
  const rest: number[] = [];
  folded.forEach(({ label, all }, index) => {
    if (label === phrase) exact.push(index);
    else if (label.startsWith(phrase)) starting.push(index);
    else if (words.every((word) => all.includes(word))) rest.push(index);
  });
  return exact.concat(starting, rest);
}

/** The index of the only option whose label is `text`, or null. */
export function optionNamed(options: ChoiceOption[], text: string): number | null {
  const name = fold(text).trim();
  if (!name) return null;
  const isNamed = (option: number | undefined): option is number =>
    option !== undefined && fold(options[option]?.label ?? "") === name;
  const [first, second] = searchOptions(options, text);
  return isNamed(first) && !isNamed(second) ? first : null;
}
