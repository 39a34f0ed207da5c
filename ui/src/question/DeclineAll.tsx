import type { ReactElement } from "react";
import { rpc } from "../api/host";
import { useHost } from "../api/store";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { useAction } from "../components/useAction";
import { noteAnswer } from "./guard";
import { AnswerButton } from "./QuestionFrame";

/** Offered when a server has several questions waiting. */
export function DeclineAll({ server }: { server: string }): ReactElement | null {
  const count = useHost((host) => host.questions.filter((question) => question.server === server).length);
  const action = useAction();
  if (count < 2) return null;

  function decline(): void {
    noteAnswer();
    action.run(() => rpc({ type: "declineAll", server }));
  }

  return (
    <>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      <AnswerButton variant="quiet" size="small" className="decline-all" onClick={decline}>
        <span>Decline all from</span> <ServerName name={server} className="truncate" />
      </AnswerButton>
    </>
  );
}
