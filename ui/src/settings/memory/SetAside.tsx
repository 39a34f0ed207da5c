// Answers from before a server's command or address changed, with the offer to carry them over.

import { type ReactElement, useId, useState } from "react";
import { rpc } from "../../api/host";
import type { SetAside, SetAsideChoice } from "../../api/types";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { DismissButton } from "../../components/DismissButton";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";
import { type Action, useAction } from "../../components/useAction";
import { useSetAside } from "./useMemoryPage";
import { countAnswers, dayOf } from "./wording";

function decide(action: Action, { id }: SetAside, choice: SetAsideChoice): void {
  action.run(() => rpc({ type: "decideOnSetAside", id, choice }));
}

function CarryOver({ action, answers }: { action: Action; answers: SetAside }): ReactElement {
  const label = `Carry over ${countAnswers(answers.answers)} to ${showInvisible(answers.id.server)}`;
  return (
    <Button once size="small" aria-label={label} onClick={() => decide(action, answers, "carryOver")}>
      Carry over
    </Button>
  );
}

function SetAsideNotice({ answers }: { answers: SetAside }): ReactElement {
  const action = useAction();
  const buttons = (
    <>
      <CarryOver action={action} answers={answers} />
      <DismissButton onClick={() => decide(action, answers, "dismiss")} />
    </>
  );
  return (
    <Notice className="notice-banner" action={buttons}>
      The command or address of <ServerName name={answers.id.server} /> has changed, so Midcall set aside{" "}
      {countAnswers(answers.answers)}.
      <p className="muted">
        {action.error?.message ?? "If it is still the same server, you can carry your answers over. Nothing is erased."}
      </p>
    </Notice>
  );
}

/** On every screen, since the edit may have been made in a file. */
export function SetAsideNotices(): ReactElement | null {
  const news = useSetAside().filter(({ dismissed }) => !dismissed);
  if (news.length === 0) return null;
  return (
    <div role="status" aria-label="Answers set aside">
      {news.map((answers) => (
        <SetAsideNotice key={JSON.stringify(answers.id)} answers={answers} />
      ))}
    </div>
  );
}

function SetAsideRow({ answers }: { answers: SetAside }): ReactElement {
  const { id, usedAt } = answers;
  const action = useAction();
  const [forgetting, setForgetting] = useState(false);
  const what = `${countAnswers(answers.answers)} set aside from ${showInvisible(id.server)}`;
  const forget = (): Promise<void> => rpc({ type: "forget", what: { type: "setAside", id } });
  return (
    <li className="memory-row">
      <div className="memory-line">
        <p>
          <ServerName name={id.server} className="memory-server" />{" "}
          <span className="small muted">
            {countAnswers(answers.answers)} · Last used on {dayOf(usedAt)}
            {id.folder && ` · ${showInvisible(id.folder)}`}
          </span>
        </p>
        <Button variant="quiet" size="small" aria-label={`Forget ${what}`} onClick={() => setForgetting(true)}>
          Forget
        </Button>
        <CarryOver action={action} answers={answers} />
      </div>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      {forgetting && (
        <Confirm
          title={`Forget ${what}?`}
          confirm={{ label: "Forget", danger: true, run: forget }}
          onClose={() => setForgetting(false)}
        >
          <p>This also removes the values that Activity holds for this server's calls. You cannot undo it.</p>
        </Confirm>
      )}
    </li>
  );
}

export function SetAsideList(): ReactElement | null {
  const all = useSetAside();
  const heading = useId();
  if (all.length === 0) return null;
  return (
    <>
      <h3 id={heading} className="section-label">
        Set aside
      </h3>
      <p className="small muted">
        These are from before a server's command or address changed. They are not used until you carry them over, or
        change it back.
      </p>
      <ul className="panel plain-list divided" aria-labelledby={heading}>
        {all.map((answers) => (
          <SetAsideRow key={JSON.stringify(answers.id)} answers={answers} />
        ))}
      </ul>
    </>
  );
}
