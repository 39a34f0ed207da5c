// Asks before a page opens, then waits while the person is on it.

import { Check, Copy, ExternalLink } from "lucide-react";
import { type ReactElement, useState } from "react";
import { AnswerButton } from "../components/AnswerButton";
import { Button } from "../components/Button";
import { LinkAddress } from "../components/LinkAddress";
import { Notice } from "../components/Notice";
import { acceptLabel } from "./ownButton";
import { QuestionFrame, type QuestionProps } from "./QuestionFrame";
import { useAnswer } from "./useAnswer";

export function LinkQuestion({ question, body: { link, opened }, takesFocus }: QuestionProps<"link">): ReactElement {
  const answering = useAnswer(question);
  const [copied, setCopied] = useState<boolean | null>(null);
  const accept = (): void => answering.send({ type: opened ? "continue" : "open" });

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(link.before + link.domain + link.after);
      setCopied(true);
    } catch {
      setCopied(false);
    }
  }

  return (
    <QuestionFrame
      question={question}
      asks={opened ? "is waiting for you to finish in your browser" : "asks you to open a page"}
      answering={answering}
      focusBody={takesFocus}
      hasProgress={() => opened}
      onAccept={accept}
      canDecline={!opened}
      actions={
        <AnswerButton variant="primary" onClick={accept}>
          {opened ? acceptLabel(question, "Continue") : "Open in browser"}
        </AnswerButton>
      }
    >
      <div className="link-question">
        {question.isPageUnfinished && (
          <div role="alert">
            <Notice tone="warning">
              <strong>This page is not finished yet.</strong> The server is still asking for it.
            </Notice>
          </div>
        )}
        {/* A long user name or subdomain could push the domain out of view. */}
        {link.before.length > 200 && (
          <p>
            This page is on <strong>{link.domain}</strong>.
          </p>
        )}
        <LinkAddress link={link} />
        <p className="muted small" aria-live="polite">
          {opened
            ? "Finish on the page in your browser, then press Continue."
            : "It opens in your browser. Midcall does not see what you type there."}
        </p>
        {opened && (
          <div className="cluster">
            <AnswerButton size="small" onClick={() => answering.send({ type: "open" })}>
              <ExternalLink size={14} aria-hidden />
              Open again
            </AnswerButton>
            <Button size="small" onClick={copy}>
              {copied ? <Check size={14} aria-hidden /> : <Copy size={14} aria-hidden />}
              Copy link
            </Button>
            <span className="muted small" role="status">
              {copied && "Copied"}
            </span>
          </div>
        )}
        {copied === false && (
          <Notice tone="error">The clipboard is not available. Select the address to copy it.</Notice>
        )}
      </div>
    </QuestionFrame>
  );
}
