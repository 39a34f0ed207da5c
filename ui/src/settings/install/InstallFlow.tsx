// A bundle or a server.json: pick a way to run it, answer its form, approve. Nothing is written before that.

import { type ReactElement, useEffect, useRef, useState } from "react";
import { asHostError, rpc } from "../../api/host";
import type { EarlierInstall, InstallForm, InstallOffer, InstallStep } from "../../api/types";
import { Button } from "../../components/Button";
import { isEnter } from "../../components/keys";
import { Notice } from "../../components/Notice";
import { Spinner } from "../../components/Spinner";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";
import { FormState } from "../../form/FormState";
import { FormView } from "../../form/FormView";
import { Approvals } from "../entry/Approvals";
import { EntryValues } from "../entry/EntryValues";
import { Labelled } from "../entry/Labelled";
import { useSwitches } from "../entry/useSwitches";
import { AboutFacts } from "./AboutFacts";
import { Earlier } from "./Earlier";
import { Ways } from "./Ways";

interface Chosen extends InstallForm {
  way: number;
  inputs: FormState;
}

type Shown = Exclude<InstallStep, { type: "saved" }>;
type Step = { type: "pick" } | { type: "inputs" } | Shown;

interface InstallFlowProps {
  offer: InstallOffer;
  /** What the keys of its work in progress start with. Forget them before the next offer. */
  keptUnder: string;
  onSaved: (name: string) => void;
  onCancel: () => void;
}

function earlierNamed(chosen: Chosen | null, name: string): EarlierInstall | undefined {
  return chosen?.earlier.find((earlier) => earlier.name === name.trim());
}

export function InstallFlow({ offer, keptUnder, onSaved, onCancel }: InstallFlowProps): ReactElement {
  const { id, about, ways } = offer;
  const hasChoice = ways.length > 1 || ways.some(({ downloads }) => downloads);
  const [way, setWay] = useKept(
    `${keptUnder}way`,
    ways.findIndex(({ obstacle }) => obstacle === null),
  );
  const [chosen, setChosen] = useKept<Chosen | null>(`${keptUnder}chosen`, null);
  // Whoever comes back starts at the form, so that an approval is always worked out afresh.
  const [step, setStep] = useState<Step>({ type: chosen?.way === way ? "inputs" : "pick" });
  const [name, setName] = useKept(`${keptUnder}name`, "");
  const [isRenamed, setIsRenamed] = useState(false);
  const [switches, onSwitch] = useSwitches<Shown>(
    `${keptUnder}switches`,
    async (switches) => {
      const shown = await send(switches, null);
      return shown.type === "saved" ? {} : shown;
    },
    (change) => setStep((now) => ("values" in now ? change(now) : now)),
  );
  const action = useAction();
  const heading = useRef<HTMLHeadingElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the step alone
  useEffect(() => {
    if (step.type !== "inputs" || chosen?.form.fields.length === 0) heading.current?.focus();
    if (step.type === "pick" && !hasChoice) action.run(choose);
  }, [step.type]);

  async function choose(): Promise<void> {
    // Going back and on again keeps what was typed.
    if (chosen?.way !== way) {
      const form = await rpc({ type: "chooseInstall", id, way });
      setChosen({ ...form, way, inputs: new FormState({ type: "install", id }, form.form, []) });
      setName(form.name);
    }
    setStep({ type: "inputs" });
  }

  /** The name decides whose saved settings the form starts from. What was typed stays. */
  function rename(to: string): void {
    setName(to);
    const target = earlierNamed(chosen, to);
    if (chosen === null || target === earlierNamed(chosen, name)) return;
    const form = target?.form ?? chosen.newForm;
    setChosen({ ...chosen, form, inputs: new FormState({ type: "install", id }, form, chosen.inputs.draft()) });
    setIsRenamed(true);
  }

  /** What was typed may be secret, and is not kept past the end. */
  function leave(then: () => void): void {
    setChosen(null);
    then();
  }

  function send(switches: Record<string, boolean>, approved: string[] | null): Promise<InstallStep> {
    return rpc({ type: "install", id, name, draft: chosen?.inputs.draft() ?? [], switches, approved });
  }

  async function install(inputs: FormState, approved: string[] | null): Promise<void> {
    try {
      const next = await send(switches, approved);
      if (next.type === "saved") leave(() => onSaved(name.trim()));
      else setStep(next);
    } catch (failure) {
      // An error about the entry has its own sentence, and the form may have a field of the same name.
      const { fields, message } = asHostError(failure);
      if (fields.length === 0 || fields[0]?.message === message) throw failure;
      inputs.showErrors(fields);
    }
  }

  function next(): void {
    if (step.type === "pick" || chosen === null) action.run(choose);
    else if (step.type === "inputs") action.run(() => install(chosen.inputs, null));
    else action.run(() => install(chosen.inputs, step.type === "approve" ? step.approvals.map((it) => it.token) : []));
  }

  function back(): void {
    const cancel = (): void => leave(onCancel);
    action.clearError();
    if (step.type === "approve" || step.type === "confirm") setStep({ type: "inputs" });
    else if (step.type === "inputs" && hasChoice) setStep({ type: "pick" });
    else void rpc({ type: "closeInstall", id }).then(cancel, cancel);
  }

  const earlier = earlierNamed(chosen, name);
  const verb = earlier && !earlier.isRemoved ? "update" : "add";
  const labels = { pick: "Continue", inputs: "Continue", approve: `Approve and ${verb}`, confirm: "Add" };
  const nameError = action.error?.fields.find(({ field }) => field === "name")?.message;
  const showsNameError = step.type === "inputs" && nameError !== undefined;
  return (
    <section className="panel entry-new stack" aria-label="Install">
      <AboutFacts about={about}>
        <h3 ref={heading} tabIndex={-1} dir="auto">
          {about.title}
        </h3>
      </AboutFacts>
      {step.type === "pick" && hasChoice && <Ways ways={ways} picked={way} onChange={setWay} />}
      {step.type !== "pick" && chosen?.notes.map((note) => <Notice key={note}>{note}</Notice>)}
      {step.type === "inputs" && chosen && (
        <>
          <Labelled label="Name in Midcall" error={nameError}>
            {(control) => (
              <input
                {...control}
                className="input"
                value={name}
                onChange={(event) => rename(event.target.value)}
                onKeyDown={(event) => isEnter(event) && next()}
              />
            )}
          </Labelled>
          {earlier && <Earlier earlier={earlier} />}
          {chosen.form.fields.length > 0 && (
            <FormView key={earlier?.name ?? ""} state={chosen.inputs} onSubmit={next} autoFocus={!isRenamed} />
          )}
        </>
      )}
      {step.type === "approve" && earlier && <Earlier earlier={earlier} />}
      {step.type === "confirm" && (
        <section className="found-facts" aria-label="Address">
          <p className="entry-label">Midcall connects to</p>
          <code className="verbatim" dir="ltr">
            {[step.url, ...step.headers].join("\n")}
          </code>
        </section>
      )}
      {"values" in step && <EntryValues values={step.values} onSwitch={onSwitch} />}
      {step.type === "approve" && <Approvals ref={null} approvals={step.approvals} />}
      {action.error && !showsNameError && <Notice tone="error">{action.error.message}</Notice>}
      <div className="cluster">
        {/* A new button for each step, so that a second Enter cannot approve. */}
        <Button key={step.type} once variant="primary" onClick={next}>
          {labels[step.type]}
        </Button>
        <Button once variant="quiet" onClick={back} disabled={action.pending && step.type === "approve"}>
          Back
        </Button>
        {action.pending && <Spinner />}
      </div>
    </section>
  );
}
