// Connects to a memory service, or changes the connection.

import { type FormEvent, type ReactElement, useState } from "react";
import { askSharedMemory } from "../../api/sharedMemory";
import type { AccountDraft, MemoryApi } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { Select } from "../../components/Select";
import { Spinner } from "../../components/Spinner";
import { useAction } from "../../components/useAction";
import { KeyField } from "../entry/KeyField";
import { Labelled } from "../entry/Labelled";
import { TextField } from "../entry/TextField";

export const API_NAMES: Record<MemoryApi, string> = {
  redis: "Redis Agent Memory",
  "agent-memory-server": "agent-memory-server (open source)",
};

export function Unencrypted({ url }: { url: string }): ReactElement | null {
  const isLoopback = /^http:\/\/(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i.test(url.trim());
  if (isLoopback || !/^http:\/\/./i.test(url.trim())) return null;
  return (
    <Notice tone="warning">
      This address is not encrypted, so others on the network can read your answers and the key. Use https:// if you
      can.
    </Notice>
  );
}

export function TestStatus({ isWaiting, works }: { isWaiting: boolean; works: boolean }): ReactElement {
  return (
    <p className="small cluster account-tested" role="status">
      {isWaiting && <Spinner />}
      {isWaiting ? "Waiting for its answer…" : works && "It works."}
    </p>
  );
}

interface AccountEditorProps {
  draft: AccountDraft;
  isNew: boolean;
  hasKey: boolean;
  onChange: (part: Partial<AccountDraft>) => void;
  onClose: () => void;
}

export function AccountEditor({ draft, isNew, hasKey, onChange, onClose }: AccountEditorProps): ReactElement {
  const [tested, setTested] = useState<AccountDraft | null>(null);
  const { error, pending, run, clearError } = useAction();
  const errorOf = (field: string): string | undefined => error?.fields.find((fault) => fault.field === field)?.message;
  const isRedis = draft.api === "redis";

  function edit(part: Partial<AccountDraft>): void {
    clearError();
    onChange(part);
  }

  function test(): void {
    setTested(null);
    run(() => askSharedMemory({ type: "test", draft }).then(() => setTested(draft)));
  }

  function save(event: FormEvent): void {
    event.preventDefault();
    run(() => askSharedMemory({ type: "save", draft }).then(onClose));
  }

  return (
    <form className="panel account stack" aria-label="Memory service" onSubmit={save}>
      <Labelled label="Service">
        {({ id }) => (
          <Select
            id={id}
            autoFocus
            value={draft.api}
            onChange={(event) => edit({ api: event.target.value as MemoryApi })}
          >
            {Object.entries(API_NAMES).map(([api, name]) => (
              <option key={api} value={api}>
                {name}
              </option>
            ))}
          </Select>
        )}
      </Labelled>
      <TextField
        mono
        label="Address"
        placeholder={isRedis ? "https://memory.example.com" : "http://127.0.0.1:8000"}
        value={draft.url}
        error={errorOf("url")}
        onChange={(url) => edit({ url })}
      />
      <Unencrypted url={draft.url} />
      <div className="entry-columns">
        {isRedis && (
          <TextField
            label="Store ID"
            value={draft.store}
            error={errorOf("store")}
            onChange={(store) => edit({ store })}
          />
        )}
        <TextField
          label="User ID"
          hint="The one that your other computers and agents use, with the same capitals."
          value={draft.user}
          error={errorOf("user")}
          onChange={(user) => edit({ user })}
        />
      </div>
      <KeyField
        value={draft.key}
        isSaved={hasKey}
        hint="Anyone who has it can read and change these memories."
        error={errorOf("key")}
        onChange={(key) => edit({ key })}
      />
      {error?.fields.length === 0 && <Notice tone="error">{error.message}</Notice>}
      <div className="cluster">
        <Button onClick={test}>Test connection</Button>
        <TestStatus isWaiting={pending} works={tested === draft} />
        <Button variant="quiet" onClick={onClose}>
          Cancel
        </Button>
        <Button type="submit" variant="primary">
          {isNew ? "Connect" : "Save"}
        </Button>
      </div>
    </form>
  );
}
