import { type ReactElement, useEffect, useMemo, useState } from "react";
import { onReply, rpc, type ValueOf } from "../api/host";
import type { CatalogItem, FormRef, Target } from "../api/types";
import { Notice } from "../components/Notice";
import { RetryNotice } from "../components/RetryNotice";
import { useAction } from "../components/useAction";
import { type Completer, CompleterContext } from "../form/CompletedText";
import { FormView } from "../form/FormView";
import { useFormState } from "../form/useFormState";
import { askArguments } from "./askArguments";
import { JsonArguments } from "./JsonArguments";
import { RunArea } from "./RunArea";

type Opened = ValueOf<"openArguments">;

interface ArgumentFormProps {
  target: Target;
  opened: Opened;
  takesFocus: boolean;
  /** The host shows JSON in its place. */
  onLeft: () => void;
}

function ArgumentForm({ target, opened, takesFocus, onLeft }: ArgumentFormProps): ReactElement {
  const formRef = useMemo<FormRef>(() => ({ type: "arguments", target }), [target]);
  const state = useFormState(formRef, opened.form, opened.draft);
  const action = useAction();
  const completer = useMemo<Completer | null>(() => {
    if (target.kind === "tool") return null;
    return (field) => askArguments(target, { type: "complete", field, draft: state.draft() });
  }, [target, state]);

  const attempt = (work: () => Promise<unknown>): void =>
    action.run(() => work().catch((failure: unknown) => state.showRejection(failure)));
  const run = (): void => attempt(() => rpc({ type: "startCall", target, draft: state.draft() }));
  const showJson = (): void =>
    attempt(() => askArguments(target, { type: "showJson", draft: state.draft() }).then(onLeft));
  // A resource's arguments only fill in its address.
  const sendsJson = target.kind === "tool" || target.kind === "prompt";

  return (
    <RunArea
      kind={target.kind}
      onRun={run}
      other={sendsJson ? { text: "Edit as JSON", onClick: showJson } : undefined}
      takesFocus={takesFocus}
    >
      {opened.form.fields.length > 0 && (
        <CompleterContext value={completer}>
          <FormView state={state} onSubmit={run} autoFocus={false} />
        </CompleterContext>
      )}
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </RunArea>
  );
}

const viewOf = (opened: Opened | null): string => JSON.stringify([opened?.form, opened?.json === null]);

/** Loads an item's form, and loads it again when its server lists it anew. */
export function Arguments({ target, item }: { target: Target; item: CatalogItem }): ReactElement | null {
  const [opened, setOpened] = useState<Opened | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [attempt, setAttempt] = useState(0);
  const [leftForm, setLeftForm] = useState<string | null>(null);
  const { server } = target;

  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt loads again
  useEffect(() => {
    function take(loaded: Opened): void {
      // A form that did not change is kept, so a changing list never interrupts typing.
      setOpened((old) => (viewOf(old) === viewOf(loaded) ? old : loaded));
      setError(null);
    }
    const reply = rpc({ type: "openArguments", target: { server, kind: item.kind, name: item.name } });
    return onReply(reply, take, setError);
  }, [server, item, attempt]);

  const shape = useMemo(() => JSON.stringify(opened?.form), [opened]);

  if (error !== null) return <RetryNotice message={error} onRetry={() => setAttempt(attempt + 1)} />;
  if (!opened) return null;

  function showOtherView(): void {
    setLeftForm(shape);
    setAttempt(attempt + 1);
  }

  const view = { target, takesFocus: leftForm === shape, onLeft: showOtherView };
  if (opened.json !== null)
    return <JsonArguments key={shape} fields={opened.form.fields} initial={opened.json} {...view} />;
  return <ArgumentForm key={shape} opened={opened} {...view} />;
}
