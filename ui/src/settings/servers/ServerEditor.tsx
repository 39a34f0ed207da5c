import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from "react";
import { rpc } from "../../api/host";
import type { Approval, ServerDraft } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { isEnter } from "../../form/events";
import { Approvals } from "./Approvals";
import { EntryFields } from "./EntryFields";
import { settleSecrets } from "./secrets";

interface ServerEditorProps {
  initial: ServerDraft[];
  /** The server that is edited, or null when adding. */
  replaces: string | null;
  /** Gets the name of the first server that was saved. */
  onSaved: (name: string) => void;
  onCancel: () => void;
}

function submitLabel(adding: boolean, approving: boolean): string {
  if (approving) return adding ? "Approve and add" : "Approve and save";
  return adding ? "Add" : "Save";
}

/** Edits entries and saves them. The host saves a command only with the token of an approval that was on screen. */
export function ServerEditor({ initial, replaces, onSaved, onCancel }: ServerEditorProps): ReactElement {
  const [entries, setEntries] = useState(() => initial.map((draft, key) => ({ key, draft })));
  const [approvals, setApprovals] = useState<Approval[]>([]);
  const save = useAction();
  const editor = useRef<HTMLFieldSetElement>(null);
  const approvalBox = useRef<HTMLElement>(null);
  const adding = replaces === null;
  const single = entries.length === 1;

  // A new command is never saved unapproved, so asking to save it only previews its approval. An edit might be saved.
  useEffect(() => {
    const servers = entries.map(({ draft }) => draft);
    if (!adding || !servers.some(({ address }) => address.type === "command")) {
      setApprovals([]);
      return undefined;
    }
    let wanted = true;
    settleSecrets(servers)
      .then((settled) => rpc({ type: "saveServers", servers: settled, replaces: null, approved: [] }))
      .then(
        (preview) => wanted && setApprovals(preview),
        // A half-typed entry is no error yet. Saving reports it.
        () => undefined,
      );
    return () => {
      wanted = false;
    };
  }, [entries, adding]);

  useEffect(() => editor.current?.querySelector("input")?.focus(), []);

  useEffect(() => {
    const invalid = save.error && editor.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    invalid?.closest("details")?.setAttribute("open", "");
    invalid?.focus();
  }, [save.error]);

  function submit(): void {
    save.run(async () => {
      const servers = await settleSecrets(entries.map(({ draft }) => draft));
      const needed = await rpc({
        type: "saveServers",
        servers,
        replaces,
        approved: approvals.map(({ token }) => token),
      });
      if (needed.length === 0) onSaved(servers[0]?.name.trim() ?? "");
      else setApprovals(needed);
    });
  }

  function change(key: number, draft: ServerDraft | null): void {
    save.clearError();
    setEntries(entries.flatMap((entry) => (entry.key !== key ? entry : draft ? { key, draft } : [])));
  }

  // Enter in a field saves, but never approves: it leads to the commands, and the button is the next stop.
  function onKeyDown(event: KeyboardEvent): void {
    if (!isEnter(event) || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    if (approvalBox.current) approvalBox.current.focus();
    else submit();
  }

  const fieldErrors = single ? (save.error?.fields ?? []) : [];
  const title = adding ? (single ? "New server" : `${entries.length} new servers`) : `Edit ${replaces}`;
  return (
    <fieldset ref={editor} className="entry-editor stack" aria-label={title} onKeyDown={onKeyDown}>
      {adding && <h3>{title}</h3>}
      {entries.map(({ key, draft }) => (
        <div key={key} className="entry stack">
          <EntryFields draft={draft} errors={fieldErrors} expanded={!adding} onChange={(next) => change(key, next)} />
          {!single && (
            <Button
              once
              variant="quiet"
              size="small"
              aria-label={`Leave out ${draft.name}`}
              onClick={() => change(key, null)}
            >
              Leave out
            </Button>
          )}
        </div>
      ))}
      {approvals.length > 0 && <Approvals ref={approvalBox} approvals={approvals} />}
      {save.error && fieldErrors.length === 0 && <Notice tone="error">{save.error.message}</Notice>}
      <div className="cluster">
        <Button once variant="primary" onClick={submit}>
          {submitLabel(adding, approvals.length > 0)}
        </Button>
        <Button once variant="quiet" onClick={onCancel}>
          {adding ? "Back" : "Cancel"}
        </Button>
      </div>
    </fieldset>
  );
}
