import type { ReactElement } from "react";
import { QuestionFrame, type QuestionProps } from "./QuestionFrame";
import { SendAgain } from "./SendAgain";
import { useAnswer } from "./useAnswer";

/** A question with no schema and no panel to show. The frame's note says why. */
export function MissingPanelQuestion({ question, takesFocus }: QuestionProps<"missingPanel">): ReactElement {
  const answering = useAnswer(question);
  const actions = <SendAgain question={question} answering={answering} />;
  return (
    <QuestionFrame question={question} asks="asks" answering={answering} focusBody={takesFocus} actions={actions} />
  );
}
