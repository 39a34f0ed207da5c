// Plain data in a shape that JSON carries whole, maps and sets included.

export type Packed =
  | { value?: string | number | boolean | null }
  | { list: Packed[] }
  | { set: Packed[] }
  | { map: Array<[Packed, Packed]> }
  | { object: Array<[string, Packed]> };

/** The value holds a function or an instance of a class. */
export class Unpackable extends Error {}

export function pack(value: unknown): Packed {
  if (value === undefined) return {};
  if (value === null || typeof value === "string" || typeof value === "number" || typeof value === "boolean") {
    return { value };
  }
  if (Array.isArray(value)) return { list: value.map(pack) };
  if (value instanceof Set) return { set: [...value].map(pack) };
  if (value instanceof Map) return { map: [...value].map(([key, member]) => [pack(key), pack(member)]) };
  if (Object.getPrototypeOf(value) !== Object.prototype) throw new Unpackable();
  return { object: Object.entries(value).map(([key, member]) => [key, pack(member)]) };
}

export function unpack(packed: Packed): unknown {
  if ("list" in packed) return packed.list.map(unpack);
  if ("set" in packed) return new Set(packed.set.map(unpack));
  if ("map" in packed) return new Map(packed.map.map(([key, member]) => [unpack(key), unpack(member)]));
  if ("object" in packed) return Object.fromEntries(packed.object.map(([key, member]) => [key, unpack(member)]));
  return packed.value;
}
