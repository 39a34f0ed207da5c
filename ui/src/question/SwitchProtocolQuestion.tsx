import type { ReactElement } from "react";
import { AnswerButton } from "../components/AnswerButton";
import { ServerName } from "../components/ServerName";
import { QuestionFrame, type QuestionProps } from "./QuestionFrame";
import { useAnswer } from "./useAnswer";

/** An outside client's call failed only because its server is connected in the other era. */
export function SwitchProtocolQuestion({ question, body, takesFocus }: QuestionProps<"switchProtocol">): ReactElement {
  const answering = useAnswer(question);
  const accept = (): void => answering.send({ type: "continue" });
  const server = <ServerName name={question.server} className="strong" />;
  const client = <ServerName name={question.client?.name ?? "An app"} />;
  const detail = (
    <>
      {client} could not run <ServerName name={question.tool ?? "a tool"} className="strong" /> on {server}
    </>
  );
  return (
    <QuestionFrame
      question={question}
      asks={{ title: "switch protocol?", detail }}
      answering={answering}
      focusBody={takesFocus}
      canCancel={false}
      onAccept={accept}
      actions={
        <AnswerButton variant="primary" onClick={accept}>
          Switch and run again
        </AnswerButton>
      }
    >
      <p>
        The tool asks its questions in a way that needs protocol {body.to}, and {server} is connected with the other
        version.
      </p>
      <p className="muted">
        Switching reconnects the server, is saved in its settings, and runs the tool again from its start. If you
        decline, {client} gets the error.
      </p>
    </QuestionFrame>
  );
}
