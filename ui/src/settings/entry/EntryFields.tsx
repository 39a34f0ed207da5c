import type { ReactElement } from "react";
import type { FieldMessage, ServerDraft } from "../../api/types";
import { Labelled } from "./Labelled";
import { PairsField } from "./PairsField";
import { ProtocolSelect, VERSIONS } from "./ProtocolSelect";
import { SignInFields } from "./SignInFields";
import { rowsOf, withRows } from "./secrets";
import { TextField } from "./TextField";

interface EntryFieldsProps {
  draft: ServerDraft;
  errors: FieldMessage[];
  /** Whether the fields that few servers need start out shown. */
  expanded: boolean;
  onChange: (draft: ServerDraft) => void;
}

/** The fields of one server's entry. */
export function EntryFields({ draft, errors, expanded, onChange }: EntryFieldsProps): ReactElement {
  const { address } = draft;
  const errorOf = (name: string): string | undefined => errors.find(({ field }) => field === name)?.message;
  const change = (part: Partial<ServerDraft>): void => onChange({ ...draft, ...part });
  return (
    <>
      <div className="entry-main">
        <TextField label="Name" value={draft.name} error={errorOf("name")} onChange={(name) => change({ name })} />
        <TextField
          mono
          label={address.type === "command" ? "Command" : "URL"}
          value={address.type === "command" ? address.commandLine : address.url}
          error={errorOf("address")}
          onChange={(text) =>
            change({
              address: address.type === "command" ? { ...address, commandLine: text } : { ...address, url: text },
            })
          }
        />
      </div>
      <details className="entry-more" open={expanded}>
        <summary className="section-label">
          {address.type === "command" ? "Environment, folder" : "Headers"}, protocol and timeout
        </summary>
        <div className="stack">
          <PairsField
            label={address.type === "command" ? "Environment" : "Headers"}
            noun={address.type === "command" ? "Variable" : "Header"}
            pairs={rowsOf(draft)}
            error={errorOf(address.type === "command" ? "env" : "headers")}
            onChange={(rows) => onChange(withRows(draft, rows))}
          />
          <div className="entry-columns">
            {address.type === "command" && (
              <TextField
                mono
                label="Working folder"
                value={address.cwd}
                error={errorOf("cwd")}
                onChange={(cwd) => change({ address: { ...address, cwd } })}
              />
            )}
            <Labelled label="Protocol" error={errorOf("protocol")}>
              {({ id }) => (
                <ProtocolSelect
                  id={id}
                  automatic="Automatic"
                  choices={VERSIONS}
                  value={draft.protocol}
                  onChange={(protocol) => change({ protocol })}
                />
              )}
            </Labelled>
            <TextField
              label="Timeout in seconds"
              placeholder="120"
              value={draft.timeout}
              error={errorOf("timeout")}
              onChange={(timeout) => change({ timeout })}
            />
          </div>
        </div>
      </details>
      {draft.signIn && (
        <SignInFields draft={draft.signIn} errorOf={errorOf} onChange={(signIn) => change({ signIn })} />
      )}
    </>
  );
}
