import type { ReactElement } from "react";
import type { QuestionView } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import type { Answering } from "./useAnswer";

/** For a panel's answer that has come back, when there is no form to show it in. */
export function SendAgain({
  question,
  answering,
}: {
  question: QuestionView;
  answering: Answering;
}): ReactElement | null {
  const { returned } = question;
  if (
    question.body.type !== "missingPanel" ||
    !returned ||
    returned.type === "restored" ||
    returned.action !== "accept"
  )
    return null;
  return (
    <AnswerButton variant="primary" onClick={() => answering.send({ type: "continue" })}>
      Send again
    </AnswerButton>
  );
}
