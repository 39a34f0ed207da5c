// A pasted request beside what Midcall makes of it. No server is involved.

import { type ReactElement, useId, useRef } from "react";
import { Button } from "../components/Button";
import { EmptyState } from "../components/EmptyState";
import { Notice } from "../components/Notice";
import { useFocusSpot } from "../navigation/place";
import { EXAMPLE } from "./example";
import { Outcome } from "./Outcome";
import { setRequestText, useSession } from "./session";
import "./Playground.css";

function RequestEditor(): ReactElement {
  const text = useSession((session) => session.text);
  const error = useSession((session) => session.error);
  const editor = useRef<HTMLTextAreaElement>(null);
  const id = useId();
  useFocusSpot("activity", () => editor.current?.focus());

  function showExample(): void {
    setRequestText(EXAMPLE);
    editor.current?.focus();
  }

  return (
    <div className="playground-request" data-outlives-page>
      <div className="cluster">
        <label htmlFor={id} className="section-label">
          Request
        </label>
        {text.trim() === "" && (
          <Button size="small" className="push-end" onClick={showExample}>
            Use an example
          </Button>
        )}
      </div>
      <textarea
        ref={editor}
        id={id}
        className="input mono"
        dir="ltr"
        wrap={text.trim().includes("\n") ? "off" : "soft"}
        placeholder={'{\n  "message": …,\n  "requestedSchema": …\n}'}
        spellCheck={false}
        autoCapitalize="off"
        autoCorrect="off"
        aria-invalid={error !== null || undefined}
        aria-describedby={error === null ? undefined : `${id}-error`}
        value={text}
        onChange={(event) => setRequestText(event.target.value)}
      />
      {error !== null && (
        <div id={`${id}-error`}>
          <Notice tone="error">{error}</Notice>
        </div>
      )}
    </div>
  );
}

export function Playground(): ReactElement {
  const view = useSession((session) => session.view);
  const error = useSession((session) => session.error);
  return (
    <div className="playground">
      <RequestEditor />
      {view && <Outcome view={view} />}
      {!view && error !== null && (
        <EmptyState title="This request cannot be read">Correct it, and its form will appear here.</EmptyState>
      )}
      {!view && error === null && (
        <EmptyState title="Try a request without a server">
          Paste an <code>elicitation/create</code> request, an <code>input_required</code> result or a schema. You see
          each form, its exact answer, and what other hosts would get wrong. Nothing is sent or opened.
        </EmptyState>
      )}
    </div>
  );
}
