// Finds items across every server's catalog.

import type { Catalog, CatalogItem, Target } from "../api/types";
import { fold } from "../components/fold";

export interface Entry {
  key: string;
  target: Target;
  item: CatalogItem;
  /** Folded for matching: the title and the name, and then everything else. */
  names: string[];
  everything: string;
}

export interface Group {
  server: string;
  entries: Entry[];
}

export function keyOf({ server, kind, name }: Target): string {
  return JSON.stringify([server, kind, name]);
}

/** People do not type the marks between a name's words. */
function foldName(text: string): string {
  return fold(text).replace(/[-_]/g, " ");
}

const indexed = new WeakMap<Catalog, Entry[]>();

/** A catalog is folded once, however often it is searched. An item that is listed twice counts once. */
export function entriesOf(catalog: Catalog): Entry[] {
  let entries = indexed.get(catalog);
  if (!entries) {
    const byKey = new Map<string, Entry>();
    for (const item of catalog.items) {
      const target = { server: catalog.server, kind: item.kind, name: item.name };
      const names = [foldName(item.title), foldName(item.name)];
      const everything = [...names, foldName(`${catalog.server} ${item.kind} ${item.description ?? ""}`)].join("\n");
      const key = keyOf(target);
      if (!byKey.has(key)) byKey.set(key, { key, target, item, names, everything });
    }
    entries = [...byKey.values()];
    indexed.set(catalog, entries);
  }
  return entries;
}

/** Higher is better, and 0 is no match. */
function score({ names, everything }: Entry, phrase: string, words: string[]): number {
  if (!words.every((word) => everything.includes(word))) return 0;
  if (names.includes(phrase)) return 5;
  if (names.some((name) => name.startsWith(phrase))) return 4;
  const inNames = words.filter((word) => names.some((name) => name.includes(word))).length;
  return 1 + (2 * inNames) / words.length;
}

/** The items that hold every word of `query`, by server. The best match is first, in the first group. */
export function search(catalogs: Catalog[], query: string): Group[] {
  const words = foldName(query).split(/\s+/).filter(Boolean);
  const phrase = words.join(" ");
  return catalogs
    .map((catalog) => {
      const hits = entriesOf(catalog)
        .map((entry) => ({ entry, rank: phrase ? score(entry, phrase, words) : 1 }))
        .filter(({ rank }) => rank > 0)
        .sort((a, b) => b.rank - a.rank);
      return { server: catalog.server, entries: hits.map(({ entry }) => entry), best: hits[0]?.rank ?? 0 };
    })
    .filter(({ best }) => best > 0)
    .sort((a, b) => b.best - a.best);
}
