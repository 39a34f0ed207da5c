// The secrets that an entry names. Their values never reach the window, so they can only be set or replaced.

import { type ReactElement, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { NamedSecret, ServerDraft } from "../../api/types";
import { Button } from "../../components/Button";
import { showInvisible } from "../../components/ServerName";
import { Stored, useIsStored } from "./Stored";
import "./EntryValues.css";

type Values = ServerDraft["secretValues"];

interface RowProps {
  secret: NamedSecret;
  value: string;
  onChange: (value: string) => void;
}

function Row({ secret: { name, label, alsoUsedBy }, value, onChange }: RowProps): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  const [replacing, setReplacing] = useState(value !== "");
  const isStored = useIsStored(name);

  function replace(): void {
    flushSync(() => setReplacing(true));
    input.current?.focus();
  }

  const takesValue = replacing || isStored === false;
  return (
    <>
      <div className="named-secret">
        <code className="wraps">{showInvisible(label)}</code>
        {takesValue ? (
          <input
            ref={input}
            type="password"
            className="input mono"
            aria-label={`Secret ${label}`}
            placeholder={isStored === false ? "Not in the keyring yet" : "New value, or leave empty"}
            autoComplete="off"
            value={value}
            onChange={({ target }) => onChange(target.value)}
          />
        ) : (
          <div className="pair-value">
            <Stored name={name} isStored={isStored} />
            <Button size="small" aria-label={`Replace secret ${label}`} onClick={replace}>
              Replace
            </Button>
          </div>
        )}
      </div>
      {takesValue && alsoUsedBy.length > 0 && (
        <p className="small muted">A new value also applies to {showInvisible(alsoUsedBy.join(", "))}.</p>
      )}
    </>
  );
}

interface NamedSecretsProps {
  secrets: NamedSecret[];
  values: Values;
  onChange: (values: Values) => void;
}

export function NamedSecrets({ secrets, values, onChange }: NamedSecretsProps): ReactElement | null {
  if (secrets.length === 0) return null;
  const typed = new Map(Object.entries(values));
  return (
    <fieldset className="entry-field tight-stack">
      <legend className="entry-label">Secrets</legend>
      {secrets.map((secret) => (
        <Row
          key={secret.name}
          secret={secret}
          value={typed.get(secret.name) ?? ""}
          onChange={(value) => onChange({ ...values, [secret.name]: value })}
        />
      ))}
    </fieldset>
  );
}
