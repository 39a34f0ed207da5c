// A question that its server's own page answers, or the consent that comes before that.

import { type ReactElement, useState } from "react";
import { IS_PROMPT } from "../api/desktop";
import { rpc } from "../api/host";
import type { QuestionView } from "../api/types";
import { AppBox } from "../apps/AppBox";
import { AppConsent } from "../apps/AppConsent";
import { QuestionSession } from "../apps/QuestionSession";
import { useOpening } from "../apps/useOpening";
import { Button } from "../components/Button";
import type { Parking } from "../panel/parking";
import { QuestionFrame } from "./QuestionFrame";
import { SendAgain } from "./SendAgain";
import { useAnswer } from "./useAnswer";

interface AppQuestionProps {
  question: QuestionView;
  takesFocus: boolean;
  parking: Parking;
}

export function AppQuestion({ question, takesFocus, parking }: AppQuestionProps): ReactElement {
  const { id, server } = question;
  const answering = useAnswer(question);
  // When the page is refused or fails, the host gives the question its form.
  const { opening } = useOpening({ type: "question", id, inPrompt: IS_PROMPT });
  const [wasInvalid, setInvalid] = useState(false);
  const frame = opening.type === "frame" ? opening : null;
  // It fails only for a question that has just ended.
  const showForm = (): void => void rpc({ type: "showPanel", id, shown: false }).catch(() => {});
  return (
    <QuestionFrame
      question={question}
      asks="asks"
      answering={answering}
      focusBody={takesFocus}
      hasProgress={() => frame !== null}
      isParked={parking.isParked}
      actions={<SendAgain question={question} answering={answering} />}
    >
      {opening.type === "consent" ? (
        !parking.isParked && <AppConsent server={server} wish={opening} onNotNow={showForm} />
      ) : (
        <AppBox
          key={frame?.frame}
          server={server}
          frame={frame}
          place="dialog"
          takesFocus={takesFocus}
          parking={parking}
          connect={(...parts) => new QuestionSession(...parts)}
          onReport={(report) => setInvalid(report.type === "invalid")}
          actions={
            <Button once variant="quiet" size="small" onClick={showForm}>
              Use the standard form
            </Button>
          }
        />
      )}
      <p className="small muted" role="status">
        {wasInvalid && "The answer was not valid, and was not sent."}
      </p>
    </QuestionFrame>
  );
}
