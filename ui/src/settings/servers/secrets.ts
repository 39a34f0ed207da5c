// Which rows of an entry are secret. The host guesses while a row is typed, until the person sets its switch.

import { useEffect, useState } from "react";
import { rpc } from "../../api/host";
import type { Pair, ServerDraft } from "../../api/types";

export interface Row extends Pair {
  /** Who decides `secret`. Absent while the row is as the host sent it. */
  decidedBy?: "guess" | "person";
  /** The stored secret that typing replaces. */
  replaces?: string;
}

/** The NAME of a value that is `${secret:NAME}` and nothing else. */
export function storedName(value: string): string | undefined {
  return /^\$\{secret:([^}]+)\}$/.exec(value)?.[1];
}

export function renamed(row: Row, name: string): Row {
  return storedName(row.value) === undefined ? { decidedBy: "guess", ...row, name } : { ...row, name };
}

function guess({ name, value }: Pick<Pair, "name" | "value">): Promise<boolean> {
  return rpc({ type: "guessSecret", name, value });
}

/** Whether the row's switch is on. */
export function useIsSecret({ name, value, secret, decidedBy }: Row): boolean {
  const [guessed, setGuessed] = useState(secret);
  useEffect(() => {
    if (decidedBy !== "guess") return undefined;
    let wanted = true;
    guess({ name, value }).then(
      (answer) => wanted && setGuessed(answer),
      // Saving guesses again, and reports a failure.
      () => undefined,
    );
    return () => {
      wanted = false;
    };
  }, [name, value, decidedBy]);
  return decidedBy === "guess" ? guessed : secret;
}

async function settleRow({ name, value, secret, decidedBy }: Row): Promise<Pair> {
  return { name, value, secret: decidedBy === "guess" ? await guess({ name, value }) : secret };
}

/** Guesses afresh, so that saving right after a paste cannot outrun the switch. */
export function settleSecrets(drafts: ServerDraft[]): Promise<ServerDraft[]> {
  const settle = async ({ address, ...rest }: ServerDraft): Promise<ServerDraft> => ({
    ...rest,
    address:
      address.type === "command"
        ? { ...address, env: await Promise.all(address.env.map(settleRow)) }
        : { ...address, headers: await Promise.all(address.headers.map(settleRow)) },
  });
  return Promise.all(drafts.map(settle));
}
