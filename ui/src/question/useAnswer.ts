import { useRef, useState } from "react";
import { asHostError, rpc } from "../api/host";
import type { Answer, FieldMessage } from "../api/types";
import { noteAnswer } from "./guard";

export interface Answering {
  send: (answer: Answer) => void;
  /** Why the last answer was not taken. */
  failure: string | null;
}

/** Answers one question, once. `onInvalid` gets the errors of an answer that left the question open. */
export function useAnswer(id: number, onInvalid?: (errors: FieldMessage[]) => void): Answering {
  const sending = useRef(false);
  const [failure, setFailure] = useState<string | null>(null);

  async function send(answer: Answer): Promise<void> {
    if (sending.current) return;
    sending.current = true;
    setFailure(null);
    noteAnswer();
    try {
      await rpc({ type: "answer", id, answer });
    } catch (error) {
      const { code, message, fields } = asHostError(error);
      if (fields.length > 0 && onInvalid) onInvalid(fields);
      else if (code !== "gone") setFailure(message);
    }
    sending.current = false;
  }

  return { send, failure };
}
