// Adds a model or an agent, or edits one.

import { type FormEvent, type ReactElement, useState } from "react";
import { askChat } from "../../api/chat";
import type { ProviderDraft } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { Select } from "../../components/Select";
import { showInvisible } from "../../components/ServerName";
import { Spinner } from "../../components/Spinner";
import { useAction } from "../../components/useAction";
import { KeyField } from "../entry/KeyField";
import { Labelled } from "../entry/Labelled";
import { TextField } from "../entry/TextField";
import { KINDS, SERVICES, type Service } from "./services";

export interface Editing {
  draft: ProviderDraft;
  /** The label of what a new one started from. */
  service: string | null;
  hasKey: boolean;
}

export function startFrom({ label, name, api, url }: Service): Editing {
  return { draft: { name, isNew: true, api, url, model: "", key: null }, service: label, hasKey: false };
}

function ServiceSelect({ label, onChange }: { label: string; onChange: (service: Service) => void }): ReactElement {
  return (
    <Labelled label="Service">
      {({ id }) => (
        <Select
          id={id}
          autoFocus
          value={label}
          onChange={(event) => onChange(SERVICES.find(({ label }) => label === event.target.value) ?? SERVICES[0])}
        >
          {KINDS.map(([kind, heading]) => (
            <optgroup key={kind} label={heading}>
              {SERVICES.filter((service) => service.kind === kind).map(({ label }) => (
                <option key={label}>{label}</option>
              ))}
            </optgroup>
          ))}
        </Select>
      )}
    </Labelled>
  );
}

interface ProviderEditorProps {
  editing: Editing;
  onChange: (next: (now: Editing) => Editing) => void;
  onClose: (isSaved: boolean) => void;
}

export function ProviderEditor({ editing, onChange, onClose }: ProviderEditorProps): ReactElement {
  const { draft, service, hasKey } = editing;
  const place = JSON.stringify([draft.api, draft.url, draft.key]);
  const [listed, setListed] = useState({ place: "", models: [] as string[] });
  const [tested, setTested] = useState<ProviderDraft | null>(null);
  const action = useAction();
  const saving = useAction();
  const error = saving.error ?? action.error;
  const errorOf = (field: string): string | undefined => error?.fields.find((fault) => fault.field === field)?.message;
  const models = listed.place === place ? listed.models : null;
  const isAgent = draft.api === "ag-ui";

  function change(next: (now: Editing) => Editing): void {
    action.clearError();
    saving.clearError();
    onChange(next);
  }

  const edit = (part: Partial<ProviderDraft>): void => change((now) => ({ ...now, draft: { ...now.draft, ...part } }));

  function list(): void {
    saving.clearError();
    action.run(async () => {
      const names = await askChat({ type: "listModels", draft });
      setListed({ place, models: names });
      if (names.length === 1 && draft.model === "") edit({ model: names[0] ?? "" });
    });
  }

  function test(): void {
    saving.clearError();
    setTested(null);
    action.run(() => askChat({ type: "testProvider", draft }).then(() => setTested(draft)));
  }

  function save(event: FormEvent): void {
    event.preventDefault();
    saving.run(() => askChat({ type: "saveProvider", draft }).then(() => onClose(true)));
  }

  return (
    <form
      className="provider-editor stack"
      aria-label={draft.isNew ? "New model or agent" : `Edit ${showInvisible(draft.name)}`}
      onSubmit={save}
    >
      {service !== null && (
        <div className="entry-columns">
          <ServiceSelect label={service} onChange={(chosen) => change(() => startFrom(chosen))} />
          <TextField label="Name" value={draft.name} error={errorOf("name")} onChange={(name) => edit({ name })} />
        </div>
      )}
      <TextField
        mono
        label="Address"
        placeholder={isAgent ? "http://127.0.0.1:8000/" : "https://example.com/v1"}
        value={draft.url}
        error={errorOf("url")}
        onChange={(url) => edit({ url })}
      />
      {draft.api !== "ollama" && (
        <KeyField
          value={draft.key}
          isSaved={hasKey}
          hint={
            isAgent
              ? "It is sent as a bearer token, and many agents need none."
              : "A model on this computer usually needs none."
          }
          error={errorOf("key")}
          onChange={(key) => edit({ key })}
        />
      )}
      {!isAgent && (
        <Labelled
          label="Model"
          error={errorOf("model")}
          hint={
            models?.length === 0
              ? "It lists no models. Load one there first, or type its name."
              : "Choose one that can call tools."
          }
        >
          {(control) => (
            <div className="provider-model">
              {models?.length ? (
                <Select {...control} value={draft.model} onChange={(event) => edit({ model: event.target.value })}>
                  {!models.includes(draft.model) && (
                    <option value={draft.model}>{draft.model || "Choose a model"}</option>
                  )}
                  {models.map((name) => (
                    <option key={name} value={name}>
                      {showInvisible(name)}
                    </option>
                  ))}
                </Select>
              ) : (
                <input
                  {...control}
                  className="input"
                  value={draft.model}
                  onChange={(event) => edit({ model: event.target.value })}
                />
              )}
              <Button onClick={models?.length ? () => setListed({ place: "", models: [] }) : list}>
                {models?.length ? "Type a name" : "List models"}
              </Button>
            </div>
          )}
        </Labelled>
      )}
      {error?.fields.length === 0 && <Notice tone="error">{error.message}</Notice>}
      <div className="cluster">
        <Button disabled={!isAgent && draft.model.trim() === ""} onClick={test}>
          Test
        </Button>
        <p className="small cluster provider-tested" role="status">
          {action.pending && <Spinner />}
          {action.pending
            ? "Waiting for its answer…"
            : tested === draft && (isAgent ? "It can be reached." : "It works.")}
        </p>
        <Button variant="quiet" onClick={() => onClose(false)}>
          Cancel
        </Button>
        <Button type="submit" variant="primary">
          Save
        </Button>
      </div>
    </form>
  );
}
