// All that the pasted text holds: one question, or each request of an input_required result.

import { type ReactElement, useEffect } from "react";
import type { PlaygroundRound, PlaygroundView } from "../api/types";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { ServerName } from "../components/ServerName";
import { CheckedHosts, Findings, Pitfalls } from "./Advice";
import { Part } from "./Part";
import { keepEntriesOf, Trial } from "./Trial";

function RoundSummary({ round, count }: { round: PlaygroundRound; count: number }): ReactElement {
  const requests = count === 1 ? "1 request" : `${count.toLocaleString()} requests`;
  return (
    <Part title={count === 0 ? "An input_required result" : `An input_required result with ${requests}`}>
      {round.isRefused && (
        <Notice tone="warning">
          Midcall would fail the call and ask nothing{count > 0 && ", because it refuses a request below"}.
        </Notice>
      )}
      {!round.isRefused && count === 0 && <p className="muted">It asks nothing. A host calls again with its state.</p>}
      {round.findings.length > 0 && <Findings findings={round.findings} />}
      <Pitfalls pitfalls={round.elsewhere} />
    </Part>
  );
}

export function Outcome({ view }: { view: PlaygroundView }): ReactElement {
  const { round, questions, checkedHosts } = view;
  useEffect(() => keepEntriesOf(questions), [questions]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no control
    <section className="playground-outcome" aria-label="Outcome" tabIndex={0}>
      {round && <RoundSummary round={round} count={questions.length} />}
      <Paged items={questions} pageSize={10} noun="requests">
        {(question) => (
          <div key={JSON.stringify(question.key)} className="tight-stack">
            {question.key !== null && (
              <h2 className="playground-key">
                <ServerName name={question.key || '""'} className="mono" />
              </h2>
            )}
            <Trial view={question} />
          </div>
        )}
      </Paged>
      <CheckedHosts hosts={checkedHosts} />
    </section>
  );
}
