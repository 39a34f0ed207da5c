// Says why a question holds an earlier answer, or offers what was typed for another call.

import type { ReactElement } from "react";
import { rpc } from "../api/host";
import type { Action, QuestionView, Returned } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";

const ANSWERS: Record<Action, string> = {
  accept: "Your answer",
  decline: "Your choice to decline",
  cancel: "Your choice to cancel",
};

/** In a few words, for a list. */
export function setbackOf({ returned }: QuestionView): string | undefined {
  return returned ? { notSent: "Not sent", unsure: "May have arrived", restored: undefined }[returned.type] : undefined;
}

function Return({ returned }: { returned: Returned }): ReactElement {
  switch (returned.type) {
    case "notSent":
      return (
        <Notice tone="error">
          <strong>{ANSWERS[returned.action]} was not sent.</strong> You can send it again.{"\n"}
          {returned.reason}
        </Notice>
      );
    case "unsure":
      return (
        <Notice tone="error">
          <strong>{ANSWERS[returned.action]} may or may not have arrived.</strong> The tool may have run. Check before
          you send it again, or it could run twice.{"\n"}
          {returned.reason}
        </Notice>
      );
    case "restored":
      return returned.mayHaveArrived ? (
        <Notice tone="warning">
          <strong>This is your answer to an earlier call, which may have arrived.</strong> The tool may have run. Check
          before you press Submit.
        </Notice>
      ) : (
        <Notice>This is what you typed earlier. It was not sent.</Notice>
      );
  }
}

export function EarlierAnswer({ question }: { question: QuestionView }): ReactElement | null {
  const { id, returned, restorable } = question;
  const action = useAction();
  if (action.error) return <Notice tone="error">{action.error.message}</Notice>;
  if (returned) return <Return returned={returned} />;
  if (!restorable) return null;
  const restore = (
    <AnswerButton size="small" onClick={() => action.run(() => rpc({ type: "restoreDraft", id }))}>
      Restore it
    </AnswerButton>
  );
  return (
    <Notice action={restore}>
      Midcall kept what you typed for another call: “<bdi>{restorable.summary}</bdi>”
    </Notice>
  );
}
