import { useRef } from "react";
import type { EntryValue } from "../../api/types";
import { useKept } from "../../components/useKept";

type Switches = Record<string, boolean>;

/** The values as they will be once the host has heard of a switch, so that the box answers at once. */
export function withSwitch(values: EntryValue[], { server, key }: EntryValue, secret: boolean): EntryValue[] {
  return values.map((value) => (value.server === server && value.key === key ? { ...value, secret } : value));
}

/** The Secret switches of an import or an install, kept under `key`. After each, `show` gets the preview that `ask` gives. */
export function useSwitches<Preview extends { values: EntryValue[] }>(
  key: string,
  ask: (switches: Switches) => Promise<Partial<Preview>>,
  show: (change: (now: Preview) => Preview) => void,
): [Switches, (value: EntryValue, secret: boolean) => void] {
  const [switches, setSwitches] = useKept<Switches>(key, {});
  const turns = useRef(0);

  function onSwitch(value: EntryValue, secret: boolean): void {
    const [changed, turn] = [{ ...switches, [value.key]: secret }, ++turns.current];
    setSwitches(changed);
    show((now) => ({ ...now, values: withSwitch(now.values, value, secret) }));
    ask(changed).then(
      (preview) => turn === turns.current && show((now) => ({ ...now, ...preview })),
      // Saving reports it.
      () => undefined,
    );
  }

  return [switches, onSwitch];
}
