// The way back into a call that gave up waiting for its answer.

import { RotateCw } from "lucide-react";
import type { ReactElement } from "react";
import { rpc } from "../api/host";
import type { CallView, EndedQuestion } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { ArgumentList } from "../components/ArgumentList";
import { GuardContext, useGuard } from "../components/guard";
import { useAction } from "../components/useAction";
import { showItem } from "../navigation/place";
import { useCallToRunAgain } from "./useCallToRunAgain";
import "./RunAgain.css";

interface OfferProps {
  call: CallView;
  hasDraft: boolean;
  onStarted?: () => void;
}

function Offer({ call, hasDraft, onStarted }: OfferProps): ReactElement {
  // The server chooses the moment at which this appears, perhaps under a click that was meant for its form.
  const guard = useGuard(String(call.id));
  const action = useAction();

  async function run(): Promise<void> {
    await rpc({ type: "runAgain", id: call.id });
    onStarted?.();
    showItem(call.target);
  }

  return (
    <div className="run-again">
      <ArgumentList shown={call.arguments} />
      <GuardContext value={guard}>
        <AnswerButton once size="small" onClick={() => action.run(run)}>
          <RotateCw size={13} aria-hidden />
          Run again
        </AnswerButton>
      </GuardContext>
      {action.error ? (
        <p className="small danger" role="alert">
          {action.error.message}
        </p>
      ) : (
        <p className="small muted">The call starts from the beginning.{hasDraft && " Your draft is kept."}</p>
      )}
    </div>
  );
}

export function RunAgain({ ended, onStarted }: { ended: EndedQuestion; onStarted?: () => void }): ReactElement | null {
  const call = useCallToRunAgain(ended);
  return call ? <Offer call={call} hasDraft={ended.hasDraft} onStarted={onStarted} /> : null;
}
