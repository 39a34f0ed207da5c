// An entry's `oauth`. Errors name its keys, so each field's hint does too.

import { type ComponentProps, type ReactElement, useState } from "react";
import type { SignInDraft } from "../../api/types";
import { FieldError, Labelled } from "./Labelled";
import { TextField } from "./TextField";

type KeyOf<Value> = { [Key in keyof SignInDraft]: SignInDraft[Key] extends Value ? Key : never }[keyof SignInDraft];

interface SignInFieldsProps {
  draft: SignInDraft;
  errorOf: (field: string) => string | undefined;
  onChange: (draft: SignInDraft) => void;
}

export function SignInFields({ draft, errorOf, onChange }: SignInFieldsProps): ReactElement {
  const [isOpen, setOpen] = useState(() => Object.values(draft).some(Boolean));
  const conflict = errorOf("signIn");
  const isShown = isOpen || Object.keys(draft).some(errorOf);

  const text = (key: KeyOf<string>, label: string, more?: Partial<ComponentProps<typeof TextField>>): ReactElement => (
    <TextField
      mono
      label={label}
      hint={`"${key}"`}
      value={draft[key]}
      error={errorOf(key)}
      onChange={(value) => onChange({ ...draft, [key]: value })}
      {...more}
    />
  );
  const tick = (key: KeyOf<boolean>, label: string, written: string): ReactElement => (
    <label className="entry-tick">
      <input
        type="checkbox"
        className="checkbox"
        checked={draft[key]}
        onChange={({ target }) => onChange({ ...draft, [key]: target.checked })}
      />
      <span>
        {label} <span className="small muted">{written}</span>
      </span>
    </label>
  );

  return (
    <details className="entry-more" open={isShown} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="section-label">Sign-in</summary>
      {isShown && (
        <div className="stack">
          {conflict && <FieldError message={conflict} />}
          {tick("isOff", "Never sign in to this server", '"oauth": false')}
          {!draft.isOff && (
            <>
              <div className="entry-columns">
                {text("clientId", "Client ID", { placeholder: "Midcall registers itself" })}
                {text("clientSecret", "Client secret", {
                  type: draft.clientSecret.startsWith("${") ? "text" : "password",
                  hint: '"clientSecret" · A new one goes to the keyring.',
                })}
              </div>
              {text("scopes", "Scopes", {
                placeholder: "Those that the server names",
                hint: '"scopes" · Put spaces between them. Many providers need offline_access to keep you signed in.',
              })}
              <div className="entry-main entry-wide-first">
                {text("redirectUri", "Redirect URI", { placeholder: "http://127.0.0.1/callback" })}
                {text("callbackPort", "Port", { placeholder: "A free one" })}
              </div>
              {text("clientMetadataUrl", "Client metadata document")}
              <Labelled
                label="Extra parameters"
                hint='"params" · Put one name=value on each line.'
                error={errorOf("params")}
              >
                {(control) => (
                  <textarea
                    {...control}
                    className="input mono"
                    rows={2}
                    value={draft.params}
                    onChange={({ target }) => onChange({ ...draft, params: target.value })}
                  />
                )}
              </Labelled>
              <p className="small muted">
                The settings below relax a safety check. Use one only when a failed sign-in names it.
              </p>
              <div className="entry-columns">
                {text("issuer", "Trusted issuer")}
                {text("resource", "Resource", { disabled: draft.omitsResource })}
              </div>
              {tick("omitsResource", "Leave the resource out", '"resource": false')}
              {tick("assumePkce", "Assume that the provider supports PKCE", '"assumePkce": true')}
            </>
          )}
        </div>
      )}
    </details>
  );
}
