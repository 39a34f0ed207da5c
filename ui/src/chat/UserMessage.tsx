import { Pencil } from "lucide-react";
import { type ReactElement, useRef, useState } from "react";
import { askChat } from "../api/chat";
import { Button } from "../components/Button";
import { LongText } from "../components/LongText";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";
import { navigate } from "../navigation/place";
import { MessageBox } from "./MessageBox";

interface UserMessageProps {
  id: string;
  text: string;
  /** Set while it can be rewritten, to whom it would go. */
  rewriteFor: string | undefined;
}

export function UserMessage({ id, text, rewriteFor }: UserMessageProps): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const sending = useAction();

  function close(): void {
    setTyped(null);
    navigate({}, "composer");
  }

  function send(): void {
    if (typed === null || rewriteFor === undefined) return;
    sending.run(() => askChat({ type: "rewrite", id, provider: rewriteFor, text: typed }).then(close));
  }

  if (typed !== null && rewriteFor !== undefined) {
    return (
      <div className="stack">
        <MessageBox
          autoFocus
          boxRef={box}
          aria-label="Your last message"
          value={typed}
          onType={setTyped}
          onSend={send}
          onFocus={({ target }) => target.setSelectionRange(typed.length, typed.length)}
          onKeyDown={({ key }) => key === "Escape" && close()}
        />
        {sending.error && <Notice tone="error">{sending.error.message}</Notice>}
        <div className="cluster">
          <p className="small muted chat-rewrite-note">
            This replaces all that follows. What a tool has done is not undone.
          </p>
          <Button size="small" onClick={close}>
            Cancel
          </Button>
          <Button once size="small" variant="primary" onClick={send}>
            Send again
          </Button>
        </div>
      </div>
    );
  }
  return (
    <div className="chat-user">
      <h3 className="visually-hidden">You</h3>
      {rewriteFor !== undefined && (
        <Button
          variant="quiet"
          size="icon"
          aria-label="Edit your last message"
          title="Edit"
          onClick={() => setTyped(text)}
        >
          <Pencil size={13} aria-hidden />
        </Button>
      )}
      <LongText text={text} firstLength={4000} className="chat-bubble" />
    </div>
  );
}
