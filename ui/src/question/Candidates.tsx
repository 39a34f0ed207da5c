// Shows the doubt when a server has not said which of its calls asks.

import type { ReactElement } from "react";
import type { QuestionView } from "../api/types";
import { ArgumentList } from "../components/ArgumentList";
import { ClientName } from "../components/ClientName";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import "./Candidates.css";

export function Candidates({ question }: { question: QuestionView }): ReactElement | null {
  const { isCallUnknown, candidates, mayBeStopped } = question;
  if (!isCallUnknown) return null;
  return (
    <Notice tone={mayBeStopped ? "warning" : "info"}>
      The server did not say which of {candidates.length > 0 ? "these" : "its many"} calls is asking.
      {mayBeStopped && <strong> One has been stopped, and your answer could still make it continue.</strong>}
      {candidates.length > 0 && (
        <ul className="candidates plain-list" aria-label="Calls that may be asking">
          {candidates.map(({ call, title, client, stopped, arguments: given }) => (
            <li key={call}>
              <span className="muted">Call {call}</span>
              <div>
                <ServerName name={title} className="strong" />
                {client && (
                  <>
                    {" "}
                    for <ClientName client={client} />
                  </>
                )}{" "}
                {stopped && <span className="badge badge-danger">Stopped</span>}
                <ArgumentList shown={given} />
              </div>
            </li>
          ))}
        </ul>
      )}
    </Notice>
  );
}
