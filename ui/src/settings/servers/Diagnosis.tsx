// Where a connection got stuck, and what to try next.

import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { ConnectionStep, ServerView } from "../../api/types";
import { showInvisible } from "../../components/ServerName";
import { SignInFix } from "../../question/SignInFix";
import type { Check } from "./checks";
import "./Diagnosis.css";

const TITLES: Record<ConnectionStep, string> = {
  address: "Address",
  protocol: "Protocol version",
  signIn: "Sign-in",
  lists: "Lists",
};

const OUTCOMES = {
  passed: { Icon: CircleCheck, word: "Passed" },
  failed: { Icon: CircleAlert, word: "Failed" },
  partly: { Icon: TriangleAlert, word: "Partly failed" },
  untried: { Icon: CircleDashed, word: "Not passed yet" },
} satisfies Record<Check["outcome"], unknown>;

interface DiagnosisProps {
  server: ServerView;
  checks: Check[];
  /** It stands under the cause of the step that failed. */
  children?: ReactNode;
}

export function Diagnosis({ server, checks, children }: DiagnosisProps): ReactElement {
  const failed = checks.find(({ outcome }) => outcome === "failed");
  return (
    <ol className="diagnosis" aria-label="Connection steps">
      {checks.map(({ step, outcome, details, advice, setting }) => {
        const { Icon, word } = OUTCOMES[outcome];
        const title = step === "address" && !server.isRemote ? "Command" : TITLES[step];
        return (
          <li key={step} data-outcome={outcome}>
            <Icon size={14} role="img" aria-label={word} />
            <span className="diagnosis-step">{title}</span>
            <div className="diagnosis-details">
              {[...new Set(details)].map((detail) => (
                <p key={detail} className="verbatim">
                  {detail.split("\n").map(showInvisible).join("\n")}
                </p>
              ))}
              {step === failed?.step && children}
              {advice && <p className="diagnosis-advice">{advice}</p>}
              {setting && <SignInFix server={server.name} setting={setting} />}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
