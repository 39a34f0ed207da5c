import { asHostError, rpc } from "../api/host";
import type { Answer, FieldMessage, Keep, QuestionView, Request } from "../api/types";
import { noteAnswer } from "../components/guard";
import { useAction } from "../components/useAction";

export interface Answering {
  send: (answer: Answer) => void;
  /** Why the last answer was not taken. */
  failure: string | undefined;
}

/** Only a submitted answer can be remembered, and only that or a refusal can stand. */
function requestFor({ id, attempt }: QuestionView, answer: Answer, keep: Keep | undefined): Request {
  const remember = answer.type === "submit" && keep?.remember === true;
  const standing = answer.type === "submit" || answer.type === "decline" ? (keep?.standing ?? null) : null;
  if (!remember && !standing) return { type: "answer", id, attempt, answer };
  return { type: "answerAndKeep", id, attempt, answer, keep: { remember, standing } };
}

/** Answers one question. `onInvalid` gets the errors of an answer that left the question open. */
export function useAnswer(
  question: QuestionView,
  onInvalid?: (errors: FieldMessage[]) => void,
  keep?: Keep,
): Answering {
  const action = useAction();

  async function send(answer: Answer): Promise<void> {
    noteAnswer();
    try {
      await rpc(requestFor(question, answer, keep));
    } catch (failure) {
      const { code, fields } = asHostError(failure);
      if (fields.length > 0 && onInvalid) onInvalid(fields);
      // With no fields on screen to mark, the reasons themselves are the message.
      else if (fields.length > 0) throw new Error(fields.map(({ message }) => message).join("\n"));
      // A question that is gone closes by itself, with the reason.
      else if (code !== "gone") throw failure;
    }
  }

  return { send: (answer) => action.run(() => send(answer)), failure: action.error?.message };
}
