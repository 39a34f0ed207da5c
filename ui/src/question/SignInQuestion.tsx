// Midcall's own question: asks before the browser opens for a sign-in, waits for it, and offers another try.

import type { ReactElement } from "react";
import { AnswerButton } from "../components/AnswerButton";
import { CopyButton } from "../components/CopyButton";
import { LinkAddress } from "../components/LinkAddress";
import { Notice } from "../components/Notice";
import { Scopes } from "../components/Scopes";
import { ServerName, showInvisible } from "../components/ServerName";
import { Spinner } from "../components/Spinner";
import { QuestionFrame, type QuestionProps } from "./QuestionFrame";
import { SignInFix } from "./SignInFix";
import { useAnswer } from "./useAnswer";

export function SignInQuestion({ question, body, takesFocus }: QuestionProps<"signIn">): ReactElement {
  const { link, scopes, stage } = body;
  const answering = useAnswer(question);
  const open = (): void => answering.send({ type: "open" });
  const waiting = stage.type === "waiting";

  return (
    <QuestionFrame
      question={question}
      asks={{ title: "sign in", detail: showInvisible(question.message) }}
      answering={answering}
      focusBody={takesFocus}
      hasProgress={() => waiting}
      onAccept={open}
      actions={
        <AnswerButton variant={waiting ? "secondary" : "primary"} onClick={open}>
          {waiting ? "Open again" : "Sign in"}
        </AnswerButton>
      }
    >
      <div className="stack">
        {stage.type === "failed" && (
          <Notice tone="error">
            {showInvisible(stage.cause)} {!stage.setting && "You can try again."}
          </Notice>
        )}
        {stage.type === "failed" && stage.setting && <SignInFix server={question.server} setting={stage.setting} />}
        <p>You sign in on this page, in your browser:</p>
        <LinkAddress link={link} />
        {scopes.length > 0 && <Scopes label="Midcall asks for" scopes={scopes} />}
        <div className="stack" aria-live="polite">
          {stage.type === "waiting" ? (
            <>
              <p className="cluster">
                <Spinner />
                Waiting for your browser. If you closed the tab, open it again.
                <CopyButton text={stage.url} what="link" />
              </p>
              <p className="muted small">
                If the page shows an error about a scope or the redirect URI, edit this server's sign-in in Settings.
                Midcall sent <code className="wraps">{showInvisible(stage.redirectUri)}</code>
              </p>
              {stage.browserProblem && <Notice tone="error">{stage.browserProblem}</Notice>}
              {stage.strayReply && (
                <Notice tone="warning">
                  A reply that belongs to another sign-in was rejected. Use the newest tab.
                </Notice>
              )}
            </>
          ) : (
            <p className="muted small">
              Midcall gets a token, and does not see your password.
              {question.tool && (
                <>
                  {" "}
                  After you sign in, <ServerName name={question.tool} /> continues.
                </>
              )}
            </p>
          )}
        </div>
      </div>
    </QuestionFrame>
  );
}
