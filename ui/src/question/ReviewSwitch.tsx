// Switches off the reviews of the tool on screen, and undoes that. It never answers the review.

import type { ReactElement } from "react";
import { rpc } from "../api/host";
import { AnswerButton } from "../components/AnswerButton";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";

export function ReviewSwitch({ id, hasStopped }: { id: number; hasStopped: boolean }): ReactElement {
  const action = useAction();
  const change = (): void => action.run(() => rpc({ type: hasStopped ? "resumeReviewing" : "stopReviewing", id }));
  return (
    <>
      <div className="review-switch">
        <p className="small" role="status">
          {hasStopped && "Future calls to this tool skip review. This one is still waiting."}
        </p>
        {/* One button for both, so that it keeps the focus. */}
        <AnswerButton
          variant="quiet"
          size="small"
          once
          aria-label={hasStopped ? "Undo, and review this tool again" : undefined}
          onClick={change}
        >
          {hasStopped ? "Undo" : "Stop reviewing this tool"}
        </AnswerButton>
      </div>
      {action.error && (
        <Notice tone="error" className="review-switch-failure">
          Nothing was changed. {action.error.message}
        </Notice>
      )}
    </>
  );
}
