import type { ReactElement } from "react";
import { Notice } from "../components/Notice";
import { showInvisible } from "../components/ServerName";
import { QuestionFrame, type QuestionProps } from "./QuestionFrame";
import { useAnswer } from "./useAnswer";

export function MissingPanelQuestion({ question, body, takesFocus }: QuestionProps<"missingPanel">): ReactElement {
  const answering = useAnswer(question.id);
  return (
    <QuestionFrame question={question} asks="asks" answering={answering} focusBody={takesFocus}>
      <Notice tone="warning">
        This question needs the panel <code>{showInvisible(body.handlerType)}</code>, which is not installed, and the
        server sent no form to use instead. You can decline or cancel it.
      </Notice>
    </QuestionFrame>
  );
}
