import type { CallView, QuestionView } from "../api/types";

/** A call's own question, or else one that may be its own, or a sign-in that it shares. Never another call's. */
export function questionOf(call: CallView, questions: QuestionView[]): QuestionView | undefined {
  const ofServer = questions.filter((question) => question.server === call.target.server);
  const mayBeOwn = ({ isCallUnknown, candidates, body }: QuestionView): boolean =>
    body.type === "signIn" ||
    (isCallUnknown && (candidates.length === 0 || candidates.some((one) => one.call === call.id)));
  return ofServer.find((one) => one.call === call.id) ?? ofServer.find(mayBeOwn);
}
