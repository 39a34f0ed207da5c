// What `midcall pack dev` shows: the panel as the dialog would, beside everything that it said. No server is involved.

import { type ReactElement, useId, useLayoutEffect, useRef, useState } from "react";
import { create, createStore } from "zustand";
import { useHost } from "../api/store";
import type { PreviewView } from "../api/types";
import { Button } from "../components/Button";
import { EmptyState } from "../components/EmptyState";
import { Notice } from "../components/Notice";
import { navigate } from "../navigation/place";
import type { Entry } from "../panel/authorLog";
import { Panel } from "../panel/Panel";
import { PanelLog } from "../panel/PanelLog";
import { Message } from "../question/Message";
import "./Preview.css";

/** The project whose preview the person closed. */
const useClosed = create<string | null>(() => null);

export function showPreview(): void {
  useClosed.setState(null);
}

function Trial(props: { pack: string; index: number; message: string; onRestart: () => void }): ReactElement {
  const [log] = useState(() => createStore<Entry[]>(() => []));
  const [isOver, setOver] = useState(false);
  const id = useId();
  const restart = (
    <Button variant={isOver ? "primary" : "quiet"} size="small" onClick={props.onRestart}>
      Ask again
    </Button>
  );
  return (
    <div className="preview-trial">
      <div className="question-body" data-over={isOver || undefined}>
        <Message id={id} text={props.message} />
        <Panel
          subject={{ type: "sample", index: props.index }}
          pack={props.pack}
          takesFocus={false}
          log={log}
          onReport={({ type }) => (type === "answer" || type === "fault") && setOver(true)}
          action={restart}
        />
      </div>
      <PanelLog log={log} hint="The console, answers and errors appear here. Nothing is sent." />
    </div>
  );
}

function OpenPreview({ preview }: { preview: PreviewView }): ReactElement {
  const { project, pack, samples, error, revision } = preview;
  const dialog = useRef<HTMLDialogElement>(null);
  const [chosen, setChosen] = useState<string | null>(null);
  const [round, setRound] = useState(0);
  const title = useId();
  const index = Math.max(
    0,
    samples.findIndex(({ name }) => name === chosen),
  );
  const sample = samples[index];
  const close = (): void => useClosed.setState(project);
  function goToTools(): void {
    close();
    navigate({ screen: "tools" }, "search");
  }

  useLayoutEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} className="preview" aria-labelledby={title} onClose={close}>
      <div className="question-header">
        <h2 id={title}>
          <span className="strong">Preview of {pack ?? "a pack"}</span>{" "}
          <span className="question-tool truncate">Reloads when you save in {project}</span>
        </h2>
        <Button className="push-end" onClick={goToTools}>
          Try with a real tool
        </Button>
        <Button onClick={close}>Close</Button>
      </div>
      {samples.length > 1 && (
        <fieldset className="preview-samples cluster" aria-label="Samples">
          {samples.map(({ name }, at) => (
            <Button key={name} size="small" aria-pressed={at === index} onClick={() => setChosen(name)}>
              {name}
            </Button>
          ))}
        </fieldset>
      )}
      {error !== null && (
        <Notice tone="error" className="question-failure mono">
          {error}
        </Notice>
      )}
      {revision !== null && sample && (
        <Trial
          key={`${revision} ${index} ${round}`}
          pack={pack ?? "a pack"}
          index={index}
          message={sample.message}
          onRestart={() => setRound(round + 1)}
        />
      )}
      {error === null && !(revision !== null && sample) && (
        <EmptyState title="Nothing to show yet">
          Put the params of a question in the project’s samples folder.
        </EmptyState>
      )}
    </dialog>
  );
}

export function Preview(): ReactElement | null {
  const preview = useHost((host) => host.preview);
  const hidden = useClosed();
  const isRunning = preview !== null;
  // The next `pack dev` opens it again.
  useLayoutEffect(() => {
    if (!isRunning) showPreview();
  }, [isRunning]);
  return preview && preview.project !== hidden ? <OpenPreview preview={preview} /> : null;
}
