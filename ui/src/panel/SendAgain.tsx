import type { ReactElement } from "react";
import type { QuestionView } from "../api/types";
import { AnswerButton } from "../question/QuestionFrame";
import type { Answering } from "../question/useAnswer";

/** For a panel's answer that did not reach the server, when there is no form to show it in. */
export function SendAgain({
  question,
  answering,
}: {
  question: QuestionView;
  answering: Answering;
}): ReactElement | null {
  if (question.body.type !== "missingPanel" || !question.body.unsent) return null;
  return (
    <AnswerButton variant="primary" onClick={() => answering.send({ type: "continue" })}>
      Send again
    </AnswerButton>
  );
}
