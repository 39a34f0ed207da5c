import type { ReactElement } from "react";
import type { FieldMessage, Protocol, ServerDraft } from "../../api/types";
import { Labelled } from "./Labelled";
import { PairsField } from "./PairsField";
import { ProtocolSelect } from "./ProtocolSelect";

interface TextFieldProps {
  label: string;
  value: string;
  error?: string;
  placeholder?: string;
  mono?: boolean;
  onChange: (value: string) => void;
}

function TextField({ label, value, error, placeholder, mono = false, onChange }: TextFieldProps): ReactElement {
  return (
    <Labelled label={label} error={error}>
      {(control) => {
        const shared = { ...control, className: mono ? "input mono" : "input", placeholder, value };
        // An input would drop the line breaks of a quoted argument.
        return value.includes("\n") ? (
          <textarea {...shared} rows={4} onChange={(event) => onChange(event.target.value)} />
        ) : (
          <input {...shared} onChange={(event) => onChange(event.target.value)} />
        );
      }}
    </Labelled>
  );
}

interface ProtocolFieldProps {
  value: Protocol;
  error?: string;
  onChange: (value: Protocol) => void;
}

function ProtocolField({ value, error, onChange }: ProtocolFieldProps): ReactElement {
  return (
    <Labelled label="Protocol" error={error}>
      {({ id }) => <ProtocolSelect id={id} automatic="Automatic" value={value} onChange={onChange} />}
    </Labelled>
  );
}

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
          {address.type === "command" ? (
            <PairsField
              label="Environment"
              noun="Variable"
              pairs={address.env}
              error={errorOf("env")}
              onChange={(env) => change({ address: { ...address, env } })}
            />
          ) : (
            <PairsField
              label="Headers"
              noun="Header"
              pairs={address.headers}
              error={errorOf("headers")}
              onChange={(headers) => change({ address: { ...address, headers } })}
            />
          )}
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
            <ProtocolField
              value={draft.protocol}
              error={errorOf("protocol")}
              onChange={(protocol) => change({ protocol })}
            />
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
    </>
  );
}
