// One remembered value or standing answer, and the form that edits it.

import { Fragment, type KeyboardEvent, type ReactElement, useRef } from "react";
import { rpc } from "../../api/host";
import type { MemoryId, Remembered } from "../../api/types";
import { Button } from "../../components/Button";
import { isComposing } from "../../components/keys";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";
import { FormState } from "../../form/FormState";
import { FormView } from "../../form/FormView";
import { SHARED } from "../../form/Recalled";
import { colonAfter, OneLine } from "../../form/Summary";
import { summarize } from "../../question/Message";
import { dayOf } from "./wording";

export const EDITS_KEPT_UNDER = "memory.edit.";

export function editsKeptUnder(server: string): string {
  return EDITS_KEPT_UNDER + JSON.stringify(server);
}

function usageOf({ uses, usedAt }: Remembered): string {
  return uses > 1 ? `Used ${uses.toLocaleString()} times, last on ${dayOf(usedAt)}` : dayOf(usedAt);
}

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

interface EditorProps {
  id: MemoryId;
  state: FormState;
  onSaved: () => void;
  onCancel: () => void;
}

function Editor({ id, state, onSaved, onCancel }: EditorProps): ReactElement {
  const saving = useAction();

  function save(): void {
    const rejected = (failure: unknown): void => state.showRejection(failure);
    saving.run(() => rpc({ type: "saveRemembered", id, draft: state.draft() }).then(onSaved, rejected));
  }

  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.defaultPrevented && !isComposing(event.nativeEvent)) onCancel();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside
    <div ref={scrollIntoView} className="memory-editor stack" onKeyDown={closeOnEscape}>
      <FormView state={state} onSubmit={save} autoFocus />
      {saving.error && <Notice tone="error">{saving.error.message}</Notice>}
      <div className="cluster">
        <Button variant="primary" onClick={save}>
          Save
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </div>
  );
}

interface MemoryRowProps {
  entry: Remembered;
  /** The row is about to go, with the focus in it. An edited value comes back as a new row. */
  onLeaving: () => void;
}

export function MemoryRow({ entry, onLeaving }: MemoryRowProps): ReactElement {
  const { id, server, standing, label, tool, message, folder, offered, shared, setAside, text, editable } = entry;
  // The id alone would not do, since a new answer can get the row of one that has gone.
  const key = editsKeptUnder(server) + JSON.stringify([id, tool, message, label]);
  const [editing, setEditing] = useKept<FormState | null>(key, null);
  const editButton = useRef<HTMLButtonElement>(null);
  const action = useAction();
  const question = message === null ? null : summarize(message) || "No message";
  const name = showInvisible(`${label ?? question}: ${text}`);

  async function edit(): Promise<void> {
    const { form, draft } = await rpc({ type: "openRemembered", id });
    setEditing(new FormState({ type: "remembered", id }, form, draft));
  }

  function stopEditing(): void {
    setEditing(null);
    editButton.current?.focus();
  }

  function finishEditing(): void {
    setEditing(null);
    onLeaving();
  }

  function forget(): void {
    action.run(() => rpc({ type: "forget", what: { type: "one", id } }).then(finishEditing));
  }

  return (
    <li className="memory-row">
      <div className="memory-line">
        <div>
          {question !== null && (
            <p className="truncate">
              <ServerName name={question} className="muted" />
            </p>
          )}
          <p className="memory-value">
            {label !== null && (
              <span className="muted">
                <ServerName name={label} />
                {colonAfter(label)}
              </span>
            )}
            <OneLine text={text} />
          </p>
          <p className="small muted">
            {standing && <span className="badge memory-standing">Standing answer</span>}{" "}
            {setAside && <span className="badge">Set aside</span>} <ServerName name={server} /> ·{" "}
            {Object.entries({ folder, tool, call: entry.arguments }).map(
              ([part, words]) =>
                words !== null && (
                  <Fragment key={part}>
                    <ServerName name={words} /> ·{" "}
                  </Fragment>
                ),
            )}
            {shared && `${SHARED} · `}
            {offered && "Only offered · "}
            {id.lasting === "forGood" ? "Permanent" : "Until you quit"} · {usageOf(entry)}
          </p>
        </div>
        {editable && (
          <Button
            ref={editButton}
            once
            variant="quiet"
            size="small"
            aria-label={`Edit ${name}`}
            aria-expanded={editing !== null}
            onClick={() => (editing ? stopEditing() : action.run(edit))}
          >
            Edit
          </Button>
        )}
        <Button once variant="quiet" size="small" aria-label={`Forget ${name}`} onClick={forget}>
          Forget
        </Button>
      </div>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      {editing && <Editor id={id} state={editing} onSaved={finishEditing} onCancel={stopEditing} />}
    </li>
  );
}
