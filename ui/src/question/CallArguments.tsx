import type { ReactElement } from "react";
import type { QuestionView } from "../api/types";
import { ArgumentList } from "../components/ArgumentList";

/** A remembered answer may be for another payee or project, which only the call's arguments would give away. */
export function CallArguments({ question }: { question: QuestionView }): ReactElement | null {
  const { message, memory } = question;
  // A very short text is found in another by chance.
  const holds = (text: string, part: string): boolean => part.length > 3 && text.includes(part);
  const unmentioned = question.arguments.filter(({ value }) => !holds(message, value) && !holds(value, message));
  if (!memory?.known.length || unmentioned.length === 0) return null;
  return (
    <section className="cluster" aria-label="This call’s arguments">
      <span className="badge">This call</span>
      <ArgumentList shown={unmentioned} />
    </section>
  );
}
