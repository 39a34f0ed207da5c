import { type ReactElement, useState } from "react";
import type { QuestionView } from "../api/types";
import { ArgumentList } from "../components/ArgumentList";
import { Button } from "../components/Button";
import "./CallArguments.css";

/** More would push the question's fields out of view. */
const MOST_AT_FIRST = 4;

/** "Which account?" may name its payee or project only in the call's arguments. */
export function CallArguments({ question }: { question: QuestionView }): ReactElement | null {
  const { message } = question;
  const [showsAll, setShowsAll] = useState(false);
  // A very short text is found in another by chance.
  const holds = (text: string, part: string): boolean => part.length > 3 && text.includes(part);
  const unmentioned = question.arguments.filter(({ value }) => !holds(message, value) && !holds(value, message));
  if (unmentioned.length === 0) return null;
  const more = unmentioned.length - MOST_AT_FIRST;
  return (
    <section className="call-arguments" aria-label="This call’s arguments">
      <span className="badge">This call</span>
      <ArgumentList shown={showsAll ? unmentioned : unmentioned.slice(0, MOST_AT_FIRST)} />
      {more > 0 && (
        <Button variant="quiet" size="small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show ${more} more`}
        </Button>
      )}
    </section>
  );
}
