// A panel has no network, so the service's page hands the person a code, and the code is the answer.

import { type PanelProps, useElicit, useKeptState } from "@midcall/sdk";
import "@midcall/sdk/style.css";
import type { ReactElement } from "react";
import "./panel.css";
import { Access, Approval, Code, type Service } from "./steps";

type Props = PanelProps<{ permissions: string[]; code: string }, { "midcall-account/service"?: Service }>;

const STEPS = ["Access", "Approve", "Confirm"];

function ConnectAccount({ meta, accept, openLink }: Props): ReactElement {
  const service = meta["midcall-account/service"];
  if (!service) throw new Error('The question has no _meta["midcall-account/service"].');

  const [step, setStep] = useKeptState("step", service.retry ? 2 : 0);
  const [permissions, setPermissions] = useKeptState(
    "permissions",
    service.retry?.permissions ?? service.permissions.filter(({ required }) => required).map(({ id }) => id),
  );
  const open = (): Promise<boolean> => {
    const url = new URL(service.url);
    url.searchParams.set("scope", permissions.join(" "));
    return openLink(url.href);
  };

  return (
    <div className="stack">
      <ol className="steps" aria-label="Steps">
        {STEPS.map((name, index) => (
          <li key={name} aria-current={index === step ? "step" : undefined} data-done={index < step || undefined}>
            <span aria-hidden="true">{index < step ? "✓" : index + 1}</span>
            {name}
          </li>
        ))}
      </ol>
      {step === 0 && (
        <Access service={service} chosen={permissions} onChange={setPermissions} onNext={() => setStep(1)} />
      )}
      {step === 1 && <Approval service={service} open={open} onBack={() => setStep(0)} onNext={() => setStep(2)} />}
      {step === 2 && (
        <Code service={service} onBack={() => setStep(1)} onNext={(code) => accept({ permissions, code })} />
      )}
    </div>
  );
}

useElicit("midcall-account:connect", ConnectAccount);
