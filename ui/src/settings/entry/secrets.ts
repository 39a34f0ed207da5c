// Which rows of an entry are secret. The host guesses while a row is typed, until the person sets its switch.

import { useEffect, useState } from "react";
import { onReply, rpc } from "../../api/host";
import type { EntryValue, Pair, ServerDraft } from "../../api/types";

export interface Row extends Pair {
  /** Who decides `secret`. Absent while the row is as the host sent it. */
  decidedBy?: "guess" | "person";
  /** The stored secret that typing replaces. */
  replaces?: string;
}

/** A command's variables, or a URL's headers. */
export function rowsOf({ address }: ServerDraft): Row[] {
  return address.type === "command" ? address.env : address.headers;
}

export function withRows({ address, ...rest }: ServerDraft, rows: Row[]): ServerDraft {
  return { ...rest, address: address.type === "command" ? { ...address, env: rows } : { ...address, headers: rows } };
}

/** A value that is a row has the row's own switch. */
export function switched(draft: ServerDraft, value: EntryValue, secret: boolean): ServerDraft {
  const rows = rowsOf(draft);
  const at = rows.findIndex(({ name }) => name.trim() === value.row);
  const row = rows[at];
  if (!row) return { ...draft, switches: { ...draft.switches, [value.key]: secret } };
  return withRows(draft, rows.with(at, { ...row, secret, decidedBy: "person" }));
}

export function renamed(row: Row, name: string): Row {
  return row.stored === undefined ? { decidedBy: "guess", ...row, name } : { ...row, name };
}

function guess({ name, value }: Pick<Pair, "name" | "value">): Promise<boolean> {
  return rpc({ type: "guessSecret", name, value });
}

/** Whether the row's switch is on. */
export function useIsSecret({ name, value, secret, decidedBy }: Row): boolean {
  const [guessed, setGuessed] = useState(secret);
  useEffect(() => {
    if (decidedBy !== "guess") return undefined;
    // Saving guesses again, and reports a failure.
    return onReply(guess({ name, value }), setGuessed);
  }, [name, value, decidedBy]);
  return decidedBy === "guess" ? guessed : secret;
}

async function settleRow({ name, value, secret, decidedBy }: Row): Promise<Pair> {
  return { name, value, secret: decidedBy === "guess" ? await guess({ name, value }) : secret };
}

/** Guesses afresh, so that saving right after a paste cannot outrun the switch. */
export function settleSecrets(drafts: ServerDraft[]): Promise<ServerDraft[]> {
  return Promise.all(drafts.map(async (draft) => withRows(draft, await Promise.all(rowsOf(draft).map(settleRow)))));
}
