import { Play } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import { onReply, rpc, type ValueOf } from "../api/host";
import type { CatalogItem, FormRef, Target } from "../api/types";
import { Button } from "../components/Button";
import { hasCommandKey, isEnter, shortcutLabel } from "../components/keys";
import { Notice } from "../components/Notice";
import { RetryNotice } from "../components/RetryNotice";
import { useAction } from "../components/useAction";
import { focusControl } from "../form/controls/focus";
import { FormView } from "../form/FormView";
import { useFormState } from "../form/useFormState";
import { useFocusSpot } from "../navigation/place";
import { KINDS } from "./kinds";

type Opened = ValueOf<"openArguments">;

function ArgumentForm({ target, opened }: { target: Target; opened: Opened }): ReactElement {
  const formRef = useMemo<FormRef>(() => ({ type: "arguments", target }), [target]);
  const state = useFormState(formRef, opened.form, opened.draft);
  const start = useAction();
  const area = useRef<HTMLDivElement>(null);
  useFocusSpot("arguments", () => {
    focusControl(area.current?.querySelector(".field") ?? area.current);
    document.activeElement?.scrollIntoView({ block: "nearest" });
  });

  function run(): void {
    const rejected = (failure: unknown): void => state.showRejection(failure);
    start.run(() => rpc({ type: "startCall", target, draft: state.draft() }).catch(rejected));
  }

  function runOnShortcut(event: KeyboardEvent): void {
    // The form handles the shortcut in its own fields.
    if (!isEnter(event) || !hasCommandKey(event) || event.defaultPrevented) return;
    event.preventDefault();
    run();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside
    <div ref={area} className="item-arguments stack" onKeyDown={runOnShortcut}>
      {opened.form.fields.length > 0 && <FormView state={state} onSubmit={run} autoFocus={false} />}
      {start.error && <Notice tone="error">{start.error.message}</Notice>}
      <div className="item-run cluster">
        <Button once variant="primary" onClick={run}>
          <Play size={13} aria-hidden />
          {KINDS[target.kind].verb}
        </Button>
        <span className="keys" aria-hidden>
          {shortcutLabel("Enter")}
        </span>
      </div>
    </div>
  );
}

/** Loads an item's form, and loads it again when its server lists it anew. */
export function Arguments({ target, item }: { target: Target; item: CatalogItem }): ReactElement | null {
  const [opened, setOpened] = useState<Opened | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [attempt, setAttempt] = useState(0);
  const { server } = target;

  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt loads again
  useEffect(() => {
    function take(loaded: Opened): void {
      // A form that did not change is kept, so a changing list never interrupts typing.
      setOpened((old) => (JSON.stringify(old?.form) === JSON.stringify(loaded.form) ? old : loaded));
      setError(null);
    }
    const reply = rpc({ type: "openArguments", target: { server, kind: item.kind, name: item.name } });
    return onReply(reply, take, setError);
  }, [server, item, attempt]);

  const shape = useMemo(() => JSON.stringify(opened?.form), [opened]);

  if (error !== null) return <RetryNotice message={error} onRetry={() => setAttempt(attempt + 1)} />;
  return opened && <ArgumentForm key={shape} target={target} opened={opened} />;
}
