import { type ReactElement, type ReactNode, useState } from "react";

/** What a server puts in `_meta["midcall-account/service"]`. */
export interface Service {
  name: string;
  /** The page that approves, and then shows the code. */
  url: string;
  permissions: { id: string; title: string; description: string; required?: boolean }[];
  /** Set when the server asks again, because it did not take the last answer. */
  retry?: { reason: string; permissions: string[] };
}

interface StepProps {
  heading: string;
  action: string;
  onBack?: () => void;
  onSubmit: () => void;
  children: ReactNode;
}

function Step({ heading, action, onBack, onSubmit, children }: StepProps): ReactElement {
  return (
    <form className="step" aria-labelledby="heading" onSubmit={onSubmit} noValidate>
      <h1 id="heading">{heading}</h1>
      {children}
      <div className="actions">
        {onBack && (
          <button type="button" className="quiet" onClick={onBack}>
            Back
          </button>
        )}
        <button type="submit" className="primary" data-autofocus>
          {action}
        </button>
      </div>
    </form>
  );
}

interface AccessProps {
  service: Service;
  chosen: string[];
  onChange: (chosen: string[]) => void;
  onNext: () => void;
}

export function Access({ service, chosen, onChange, onNext }: AccessProps): ReactElement {
  return (
    <Step heading={`Choose what it may do in ${service.name}`} action="Continue" onSubmit={onNext}>
      <div className="permissions">
        {service.permissions.map(({ id, title, description, required }) => (
          <label key={id}>
            <input
              type="checkbox"
              checked={chosen.includes(id)}
              disabled={required}
              data-autofocus
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, id] : chosen.filter((kept) => kept !== id))
              }
            />
            <span className="permission-text">
              <strong>{title}</strong> <span className="muted">{description}</span>
            </span>
            {required && <small>Required</small>}
          </label>
        ))}
      </div>
    </Step>
  );
}

interface ApprovalProps {
  service: Service;
  open: () => Promise<boolean>;
  onBack: () => void;
  onNext: () => void;
}

export function Approval({ service, open, onBack, onNext }: ApprovalProps): ReactElement {
  const [problem, setProblem] = useState("");

  async function approve(): Promise<void> {
    try {
      if (await open()) onNext();
      else setProblem("The page was not opened. You need it to get your code.");
    } catch (error) {
      setProblem(error instanceof Error ? error.message : String(error));
    }
  }

  return (
    <Step heading="Approve it in your browser" action={`Open ${service.name}`} onBack={onBack} onSubmit={approve}>
      <div className="stage">
        <svg width="136" height="84" viewBox="0 0 136 84" aria-hidden="true">
          <rect x="1" y="1" width="134" height="82" rx="9" fill="var(--surface)" stroke="var(--border-strong)" />
          <path d="M12 12h0m8 0h0m8 0h0m14 0h80M44 37h48M52 47h32" className="lines" />
          <rect x="46" y="58" width="44" height="16" rx="5" fill="var(--accent)" />
          <path d="m63 66 3.5 3.5 6.5-7" fill="none" stroke="var(--on-accent)" strokeWidth="2" />
        </svg>
        <p className="muted">Choose Allow on the page. It then shows a six-digit code for the last step.</p>
      </div>
      <p className="error" role="alert">
        {problem}
      </p>
    </Step>
  );
}

interface CodeProps {
  service: Service;
  onBack: () => void;
  onNext: (code: string) => void;
}

export function Code({ service, onBack, onNext }: CodeProps): ReactElement {
  const [typed, setTyped] = useState("");
  const [problem, setProblem] = useState(service.retry?.reason ?? "");

  function confirm(): void {
    const code = typed.replace(/[\s-]/g, "");
    if (/^\d{6}$/.test(code)) onNext(code);
    else setProblem("The code has six digits.");
  }

  return (
    <Step heading={`Enter the code from ${service.name}`} action="Connect" onBack={onBack} onSubmit={confirm}>
      <div className="stage">
        <input
          className="code"
          aria-label="Code"
          aria-describedby="hint"
          aria-invalid={problem !== ""}
          inputMode="numeric"
          autoComplete="one-time-code"
          placeholder="––––––"
          data-autofocus
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
            setProblem("");
          }}
        />
        <p id="hint" className={problem ? "error" : "muted"} aria-live="polite">
          {problem || "Closed the page too soon? Go back to open it again."}
        </p>
      </div>
    </Step>
  );
}
