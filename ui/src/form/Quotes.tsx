// What other agents know, under a field. Its line is there from the first paint, so nothing moves when they arrive.

import { createContext, type ReactElement, useState } from "react";
import type { Recollection } from "../api/types";
import "./Quotes.css";

/** By field. Each field that may get quotes has an entry, which is empty until they arrive. */
export const QuotesContext = createContext<ReadonlyMap<number, Recollection[]> | null>(null);

function Quote({ quote: { text, source } }: { quote: Recollection }): ReactElement {
  return (
    <>
      <span className="quote-source">Another agent{source && <bdi> ({source})</bdi>}:</span> “<bdi>{text}</bdi>”
    </>
  );
}

export function Quotes({ id, quotes }: { id: string; quotes: Recollection[] }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const [first, ...others] = quotes;
  return (
    <div id={id} className="quotes">
      {first && (
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <span className={isOpen ? undefined : "truncate"}>
            <Quote quote={first} />
          </span>{" "}
          {!isOpen && others.length > 0 && <span className="quotes-more">{others.length} more</span>}
        </button>
      )}
      {isOpen &&
        others.map((quote) => (
          <div key={quote.text}>
            <Quote quote={quote} />
          </div>
        ))}
    </div>
  );
}
