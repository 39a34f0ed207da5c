import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from "react";
import { rpc } from "../../api/host";
import type { EntryValue, ServerDraft, Version } from "../../api/types";
import { Button } from "../../components/Button";
import { isEnter } from "../../components/keys";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { Approvals } from "./Approvals";
import { Conflict } from "./Conflict";
import { EntryFields } from "./EntryFields";
import { EntryValues } from "./EntryValues";
import { NamedSecrets } from "./NamedSecrets";
import { settleSecrets, switched } from "./secrets";
import { usePreview } from "./usePreview";
import { withSwitch } from "./useSwitches";

interface ServerEditorProps {
  /** The caller keeps them, so that they outlive the screen. */
  drafts: ServerDraft[];
  /** The server that is edited, or null when adding. */
  replaces: string | null;
  onChange: (drafts: ServerDraft[]) => void;
  onSaving?: (isSaving: boolean) => void;
  /** Gets the name of the first server that was saved. */
  onSaved: (name: string) => void;
  onCancel: () => void;
}

function submitLabel(adding: boolean, approving: boolean): string {
  if (approving) return adding ? "Approve and add" : "Approve and save";
  return adding ? "Add" : "Save";
}

/** Edits entries and saves them. The host saves a command only with the token of an approval that was on screen. */
export function ServerEditor({
  drafts,
  replaces,
  onChange,
  onSaving,
  onSaved,
  onCancel,
}: ServerEditorProps): ReactElement {
  const [keys, setKeys] = useState(() => drafts.map((_, index) => index));
  const [{ approvals, values, namedSecrets }, changePreview] = usePreview(drafts, replaces);
  const save = useAction();
  const editor = useRef<HTMLFieldSetElement>(null);
  const approvalBox = useRef<HTMLElement>(null);
  const adding = replaces === null;
  const single = drafts.length === 1;

  useEffect(() => editor.current?.querySelector("input")?.focus(), []);

  useEffect(() => {
    const invalid = save.error && editor.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    invalid?.closest("details")?.setAttribute("open", "");
    invalid?.focus();
  }, [save.error]);

  function submit(): void {
    save.run(async () => {
      const servers = await settleSecrets(drafts);
      const approved = approvals.map(({ token }) => token);
      onSaving?.(true);
      try {
        const needed = await rpc({ type: "saveServers", servers, replaces, approved });
        if (needed.length === 0) onSaved(servers[0]?.name.trim() ?? "");
        else changePreview((now) => ({ ...now, approvals: needed }));
      } finally {
        onSaving?.(false);
      }
    });
  }

  function resolve(prefer: Version): void {
    save.run(async () => {
      const [draft] = await settleSecrets(drafts);
      if (draft && replaces !== null) onChange([await rpc({ type: "mergeServer", name: replaces, draft, prefer })]);
      editor.current?.querySelector("input")?.focus();
    });
  }

  function change(next: ServerDraft[]): void {
    save.clearError();
    onChange(next);
  }

  function onSwitch(value: EntryValue, secret: boolean): void {
    changePreview((now) => ({ ...now, values: withSwitch(now.values, value, secret) }));
    change(
      drafts.map((draft) => (single || draft.name.trim() === value.server ? switched(draft, value, secret) : draft)),
    );
  }

  function leaveOut(index: number): void {
    setKeys(keys.toSpliced(index, 1));
    change(drafts.toSpliced(index, 1));
  }

  // Enter in a field saves, but never approves: it leads to the commands, and the button is the next stop.
  function onKeyDown(event: KeyboardEvent): void {
    if (!isEnter(event) || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    if (approvalBox.current) approvalBox.current.focus();
    else submit();
  }

  const fieldErrors = single ? (save.error?.fields ?? []) : [];
  const title = adding ? (single ? "New server" : `${drafts.length} new servers`) : `Edit ${replaces}`;
  return (
    <fieldset ref={editor} className="entry-editor stack" aria-label={title} onKeyDown={onKeyDown}>
      {adding && <h3>{title}</h3>}
      {drafts.map((draft, index) => (
        <div key={keys[index]} className="entry stack">
          <EntryFields
            draft={draft}
            errors={fieldErrors}
            expanded={!adding}
            onChange={(next) => change(drafts.with(index, next))}
          />
          <NamedSecrets
            secrets={namedSecrets.filter(({ server }) => single || server === draft.name.trim())}
            values={draft.secretValues}
            onChange={(secretValues) => change(drafts.with(index, { ...draft, secretValues }))}
          />
          {!single && (
            <Button
              once
              variant="quiet"
              size="small"
              aria-label={`Leave out ${draft.name}`}
              onClick={() => leaveOut(index)}
            >
              Leave out
            </Button>
          )}
        </div>
      ))}
      {/* An edit shows its rows, which have switches of their own. */}
      <EntryValues values={adding ? values : values.filter(({ row }) => row === null)} onSwitch={onSwitch} />
      {approvals.length > 0 && <Approvals ref={approvalBox} approvals={approvals} />}
      {save.error?.code === "conflict" && <Conflict message={save.error.message} onChoose={resolve} />}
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
