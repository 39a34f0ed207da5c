// The page that a tool brings along, in a conversation. It can propose a message, which only the person can send.

import { type ReactElement, useRef, useState } from "react";
import { askChat } from "../api/chat";
import type { ChatCallView } from "../api/types";
import { type AppChat, ToolApp, useHasApp } from "../apps/ToolApp";
import { Button } from "../components/Button";
import { LongText } from "../components/LongText";
import { Notice } from "../components/Notice";
import { changeKept } from "../components/useKept";
import { draftKey } from "./Composer";

export interface CallPlace {
  conversation: string;
  position: number;
  /** It came after the last message. Earlier pages wait for a click, because each open one runs. */
  isLatest: boolean;
}

interface CallPageProps extends CallPlace {
  call: ChatCallView;
  server: string;
  resultJson: string | null;
}

export function CallPage(props: CallPageProps): ReactElement | null {
  const { conversation, position, isLatest, call, server, resultJson } = props;
  const section = useRef<HTMLDivElement>(null);
  const [note, setNote] = useState(call.context);
  const [problem, setProblem] = useState<Error | null>(null);
  if (!useHasApp(server, call.tool)) return null;

  function tellModel(text: string): void {
    askChat({ type: "setContext", id: conversation, position, text }).then(() => setNote(text), setProblem);
  }
  const chat: AppChat = {
    onMessage(text) {
      // Or a page could slip words into a message just as it is sent.
      if (document.activeElement !== section.current?.querySelector("iframe")) {
        throw new Error("A page can propose a message only while the user is working in it.");
      }
      changeKept(draftKey(conversation), "", (draft) => (draft === "" ? text : `${draft}\n${text}`));
    },
    onModelContext: tellModel,
  };
  return (
    <div ref={section} className="stack">
      <ToolApp
        server={server}
        tool={call.tool}
        identity={call.identity}
        argumentsJson={call.argumentsJson}
        resultJson={resultJson}
        chat={chat}
        startsOpen={isLatest}
      />
      {note !== "" && (
        <section className="tight-stack" aria-label="The page’s note to the model">
          <div className="cluster small muted">
            This page tells the model:
            <Button variant="quiet" size="small" className="push-end" onClick={() => tellModel("")}>
              Remove note
            </Button>
          </div>
          <LongText text={note} />
        </section>
      )}
      {problem && <Notice tone="error">{problem.message}</Notice>}
    </div>
  );
}
