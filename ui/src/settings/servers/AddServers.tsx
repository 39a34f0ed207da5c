import { type KeyboardEvent, type ReactElement, useRef } from "react";
import { rpc } from "../../api/host";
import type { ImportSource, ImportView, InstallOffer, ServerDraft } from "../../api/types";
import { Button } from "../../components/Button";
import { hasCommandKey, isEnter } from "../../components/keys";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { forgetKept, useKept } from "../../components/useKept";
import { navigate, showServerSettings, useFocusSpot } from "../../navigation/place";
import { Labelled } from "../entry/Labelled";
import { ServerEditor } from "../entry/ServerEditor";
import { ImportButtons } from "../import/ImportButtons";
import { ImportFlow } from "../import/ImportFlow";
import { useDrop } from "../import/sources";
import { InstallFlow } from "../install/InstallFlow";

const MAX_ROWS = 10;

function isUnfinishedJson(text: string): boolean {
  return text.split("{").length > text.split("}").length;
}

/** Entries for the editor, a list to pick from, or a bundle or server.json to install. */
type Reading = { drafts: ServerDraft[] } | { view: ImportView } | { offer: InstallOffer };

async function readSource(source: ImportSource): Promise<Reading> {
  const offer = await rpc({ type: "openInstall", source });
  if (offer) return { offer };
  const view = await rpc({ type: "readImport", source });
  if (source.type !== "text" || !view.plain) return { view };
  return { drafts: await rpc({ type: "readServers", text: source.text }) };
}

interface PasteBoxProps {
  text: string;
  onChange: (text: string) => void;
  onRead: (reading: Reading) => void;
}

function PasteBox({ text, onChange, onRead }: PasteBoxProps): ReactElement {
  const read = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  useFocusSpot("addServer", () => box.current?.focus());
  const submit = (): void => read.run(() => readSource({ type: "text", text }).then(onRead));

  function onKeyDown(event: KeyboardEvent): void {
    if (!isEnter(event)) return;
    if (!hasCommandKey(event) && (event.shiftKey || isUnfinishedJson(text))) return;
    event.preventDefault();
    submit();
  }

  return (
    <Labelled
      label="Add a server"
      hint="Paste a command line, a URL, an install link, a server.json, or another app's settings. Nothing runs until you approve it."
      error={read.error?.message}
    >
      {(control) => (
        <div className="entry-paste">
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

function Sources(props: PasteBoxProps): ReactElement {
  const read = useAction();
  const take = (source: () => Promise<ImportSource>): void =>
    read.run(() => source().then(readSource).then(props.onRead));
  useFocusSpot("importServers", () => take(async () => ({ type: "apps" })));
  useDrop(take);
  return (
    <>
      <PasteBox {...props} />
      <ImportButtons onRead={take} />
      {read.error && <Notice tone="error">{read.error.message}</Notice>}
    </>
  );
}

/** Paste or import, Continue, Approve. Going back, or to another screen, keeps what was pasted. */
export function AddServers(): ReactElement {
  const [text, setText] = useKept("servers.pasted", "");
  const [reading, setReading] = useKept<Reading | null>("servers.reading", null);

  function read(next: Reading | null): void {
    forgetKept("flow.");
    setReading(next);
  }

  function onSaved(name: string): void {
    setText("");
    read(null);
    showServerSettings(name);
  }

  function onCancel(): void {
    read(null);
    navigate({}, "addServer");
  }

  if (reading === null) return <Sources text={text} onChange={setText} onRead={read} />;
  if ("offer" in reading)
    return <InstallFlow offer={reading.offer} keptUnder="flow." onSaved={onSaved} onCancel={onCancel} />;
  if ("view" in reading) return <ImportFlow view={reading.view} onSaved={onSaved} onCancel={onCancel} />;
  return (
    <div className="panel entry-new">
      <ServerEditor
        drafts={reading.drafts}
        replaces={null}
        onChange={(drafts) => setReading({ drafts })}
        onSaved={onSaved}
        onCancel={onCancel}
      />
    </div>
  );
}
