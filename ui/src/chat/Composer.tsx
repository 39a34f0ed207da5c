// Where the next message is written.

import { ArrowUp, Square } from "lucide-react";
import { type ReactElement, useEffect, useRef } from "react";
import { askChat } from "../api/chat";
import { Button } from "../components/Button";
import { focusAfterText } from "../components/fields";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";
import { useKept } from "../components/useKept";
import { navigate, useFocusSpot } from "../navigation/place";
import { MessageBox } from "./MessageBox";
import { useTranscript } from "./transcript";

export const draftKey = (id: string | null): string => `chat.draft.${id}`;

interface ComposerProps {
  id: string | null;
  provider: string | undefined;
  /** Its model is gone, and not merely unknown so far. */
  needsChoice: boolean;
}

export function Composer({ id, provider, needsChoice }: ComposerProps): ReactElement {
  const [text, setText] = useKept(draftKey(id), "");
  const isRunning = useTranscript(({ turn }) => turn.type === "running");
  const box = useRef<HTMLTextAreaElement>(null);
  const sending = useAction();
  const canSend = !isRunning && provider !== undefined && text.trim() !== "";

  useFocusSpot("composer", () => focusAfterText(box.current));
  useEffect(() => {
    if (!document.querySelector('[role="dialog"]')) focusAfterText(box.current);
  }, []);

  function send(): void {
    if (!canSend) return;
    sending.run(async () => {
      const conversation = await askChat({ type: "send", id, provider, text });
      // The person may have typed on.
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
      if (id === null) navigate({ conversation });
    });
  }

  function stop(): void {
    if (id !== null) sending.run(() => askChat({ type: "stop", id }));
    box.current?.focus();
  }

  return (
    <div className="composer chat-column" data-outlives-page>
      {sending.error && <Notice tone="error">{sending.error.message}</Notice>}
      <MessageBox
        boxRef={box}
        aria-label="Message"
        placeholder={needsChoice ? "Choose a model above to go on" : "Write a message"}
        value={text}
        onType={setText}
        onSend={send}
      />
      {isRunning ? (
        <Button key="stop" once onClick={stop}>
          <Square size={11} aria-hidden />
          Stop
        </Button>
      ) : (
        <Button key="send" once variant="primary" disabled={!canSend} onClick={send}>
          <ArrowUp size={14} aria-hidden />
          Send
        </Button>
      )}
    </div>
  );
}
