// Pick, answer the inputs if there are any, approve. The entries and their secrets stay in the host all the way.

import { type ReactElement, useEffect, useRef } from "react";
import { asHostError, rpc } from "../../api/host";
import type { Approval, ImportView, SavePreview } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";
import { FormState } from "../../form/FormState";
import { FormView } from "../../form/FormView";
import { Approvals } from "../entry/Approvals";
import { EntryValues } from "../entry/EntryValues";
import { useSwitches } from "../entry/useSwitches";
import { FoundList } from "./Found";
import { Picker } from "./Picker";

type Step = { type: "pick" } | { type: "inputs" } | ({ type: "approve" } & SavePreview);

interface ImportFlowProps {
  view: ImportView;
  /** Gets the name of the first server that was saved. */
  onSaved: (name: string) => void;
  onCancel: () => void;
}

function titleOf(step: Step, found: number, picked: number): string {
  if (step.type === "inputs") return "Values that these servers need";
  if (step.type === "approve") return picked === 1 ? "New server" : `${picked} new servers`;
  return found === 0 ? "No new servers were found" : "Choose the servers to import";
}

export function ImportFlow({ view, onSaved, onCancel }: ImportFlowProps): ReactElement {
  const { id, sources } = view;
  const found = sources.flatMap((source) => source.servers);
  const [picked, setPicked] = useKept(
    "flow.picked",
    found.map(({ key }) => key),
  );
  const [step, setStep] = useKept<Step>("flow.step", { type: "pick" });
  const [inputs, setInputs] = useKept<FormState | null>("flow.inputs", null);
  const [switches, onSwitch] = useSwitches<SavePreview>(
    "flow.switches",
    (switches) => rpc({ type: "previewImport", id, picked, draft: inputs?.draft() ?? [], switches }),
    (change) => setStep((now) => (now.type === "approve" ? { ...now, ...change(now) } : now)),
  );
  const action = useAction();
  const heading = useRef<HTMLHeadingElement>(null);
  const chosen = found.filter(({ key }) => picked.includes(key));

  useEffect(() => {
    if (step.type !== "inputs") heading.current?.focus();
  }, [step.type]);

  async function askInputs(): Promise<void> {
    if (picked.length === 0) throw new Error("Choose at least one server.");
    const form = await rpc({ type: "openImportInputs", id, picked });
    // Going back and on again keeps what was typed.
    const isSame = JSON.stringify(inputs?.fields) === JSON.stringify(form.fields);
    const state = inputs && isSame ? inputs : new FormState({ type: "import", id }, form, []);
    setInputs(state);
    if (form.fields.length > 0) setStep({ type: "inputs" });
    else await preview(state);
  }

  async function preview(state: FormState | null): Promise<void> {
    try {
      const preview = await rpc({ type: "previewImport", id, picked, draft: state?.draft() ?? [], switches });
      setStep({ type: "approve", ...preview });
    } catch (failure) {
      const errors = asHostError(failure).fields.filter(({ field }) =>
        state?.fields.some(({ name }) => name === field),
      );
      if (errors.length === 0) throw failure;
      state?.showErrors(errors);
    }
  }

  async function save(shown: Approval[]): Promise<void> {
    const approved = shown.map(({ token }) => token);
    const approvals = await rpc({ type: "saveImport", id, picked, draft: inputs?.draft() ?? [], switches, approved });
    if (approvals.length === 0) onSaved(chosen[0]?.name ?? "");
    else setStep((now) => (now.type === "approve" ? { ...now, approvals } : now));
  }

  function next(): void {
    if (step.type === "approve") action.run(() => save(step.approvals));
    else action.run(step.type === "pick" ? askInputs : () => preview(inputs));
  }

  function back(): void {
    action.clearError();
    if (step.type === "pick") onCancel();
    else setStep({ type: step.type === "approve" && inputs?.fields.length ? "inputs" : "pick" });
  }

  const approvals = step.type === "approve" ? step.approvals : [];
  const remote = chosen.filter(({ name }) => !approvals.some(({ server }) => server === name));
  const addLabel = approvals.length > 0 ? "Approve and add" : "Add";
  return (
    <section className="panel entry-new stack" aria-label="Import">
      <h3 ref={heading} tabIndex={-1}>
        {titleOf(step, found.length, picked.length)}
      </h3>
      {sources.length === 0 && (
        <p className="muted">
          Midcall looked in the settings of Claude Desktop, Claude Code, Cursor, VS Code, Devin Desktop, Windsurf, Zed,
          Codex, Gemini CLI, Goose, Copilot CLI, opencode, Cline, LM Studio and Kiro. For a project's own servers, go
          back and choose Import a project.
        </p>
      )}
      {step.type === "pick" && <Picker sources={sources} picked={picked} onChange={setPicked} />}
      {step.type === "inputs" && inputs && <FormView state={inputs} onSubmit={next} autoFocus />}
      {step.type === "approve" && <FoundList label="Remote servers" servers={remote} />}
      {step.type === "approve" && <EntryValues values={step.values} onSwitch={onSwitch} />}
      {approvals.length > 0 && <Approvals ref={null} approvals={approvals} />}
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      <div className="cluster">
        {found.length > 0 && (
          // A new button for each step, so that a second Enter cannot approve.
          <Button key={step.type} once variant="primary" onClick={next}>
            {step.type === "approve" ? addLabel : "Continue"}
          </Button>
        )}
        {step.type === "pick" && found.length > 1 && (
          <Button onClick={() => setPicked(picked.length > 0 ? [] : found.map(({ key }) => key))}>
            {picked.length > 0 ? "Select none" : "Select all"}
          </Button>
        )}
        <Button once variant="quiet" onClick={back}>
          Back
        </Button>
      </div>
    </section>
  );
}
