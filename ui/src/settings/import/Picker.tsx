import type { ReactElement } from "react";
import type { SourceView } from "../../api/types";
import { Notice } from "../../components/Notice";
import { FoundFacts, Reasons } from "./Found";

interface PickerProps {
  sources: SourceView[];
  picked: number[];
  onChange: (picked: number[]) => void;
}

/** The servers that were found, under the app and the file that each came from. */
export function Picker({ sources, picked, onChange }: PickerProps): ReactElement {
  const toggle = (key: number, on: boolean): void =>
    onChange(on ? [...picked, key].sort((a, b) => a - b) : picked.filter((other) => other !== key));
  return (
    <>
      {sources.map(({ app, file, error, servers, skipped }) => (
        <fieldset key={file} className="found-source" aria-label={app ?? file ?? "Pasted text"}>
          {file !== null && (
            <p className="small">
              {app && <strong>{app}</strong>} <code className="muted">{file}</code>
            </p>
          )}
          {error !== null && <Notice tone="warning">{error}</Notice>}
          {servers.map((server) => (
            <label key={server.key} className="found-choice">
              <input
                type="checkbox"
                className="checkbox"
                checked={picked.includes(server.key)}
                onChange={(event) => toggle(server.key, event.target.checked)}
              />
              <FoundFacts server={server} />
            </label>
          ))}
          <Reasons verb="Skipped" servers={skipped} />
        </fieldset>
      ))}
    </>
  );
}
