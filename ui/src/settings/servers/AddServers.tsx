import { type KeyboardEvent, type ReactElement, useRef, useState } from "react";
import { rpc } from "../../api/host";
import type { ServerDraft } from "../../api/types";
import { navigate, showServerSettings, useFocusSpot } from "../../app/navigation";
import { Button } from "../../components/Button";
import { useAction } from "../../components/useAction";
import { hasCommandKey, isEnter } from "../../form/events";
import { Labelled } from "./Labelled";
import { ServerEditor } from "./ServerEditor";

const MAX_ROWS = 10;

function isUnfinishedJson(text: string): boolean {
  return text.split("{").length > text.split("}").length;
}

interface PasteBoxProps {
  text: string;
  onChange: (text: string) => void;
  onRead: (drafts: ServerDraft[]) => void;
}

function PasteBox({ text, onChange, onRead }: PasteBoxProps): ReactElement {
  const read = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  useFocusSpot("addServer", () => box.current?.focus());
  const submit = (): void => read.run(() => rpc({ type: "readServers", text }).then(onRead));

  function onKeyDown(event: KeyboardEvent): void {
    if (!isEnter(event)) return;
    if (!hasCommandKey(event) && (event.shiftKey || isUnfinishedJson(text))) return;
    event.preventDefault();
    submit();
  }

  return (
    <Labelled
      label="Add a server"
      hint="Paste a command line, a URL, or JSON from another app's settings. Nothing runs until you approve it."
      error={read.error?.message}
    >
      {(control) => (
        <div className="servers-paste">
          <textarea
            {...control}
            ref={box}
            className="input mono"
            rows={Math.min(MAX_ROWS, text.split("\n").length + (text.length > 70 ? 1 : 0))}
            placeholder="npx -y @modelcontextprotocol/server-everything"
            value={text}
            onChange={(event) => {
              read.clearError();
              onChange(event.target.value);
            }}
            onKeyDown={onKeyDown}
          />
          <Button variant="primary" onClick={submit}>
            Continue
          </Button>
        </div>
      )}
    </Labelled>
  );
}

/** Paste, Continue, Approve. Going back keeps what was pasted. */
export function AddServers(): ReactElement {
  const [text, setText] = useState("");
  const [drafts, setDrafts] = useState<ServerDraft[] | null>(null);
  if (drafts === null) return <PasteBox text={text} onChange={setText} onRead={setDrafts} />;
  return (
    <div className="panel servers-new">
      <ServerEditor
        initial={drafts}
        replaces={null}
        onSaved={(name) => {
          setText("");
          setDrafts(null);
          showServerSettings(name);
        }}
        onCancel={() => {
          setDrafts(null);
          navigate({}, "addServer");
        }}
      />
    </div>
  );
}
