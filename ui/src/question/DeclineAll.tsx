import { type ReactElement, useState } from "react";
import { asHostError, rpc } from "../api/host";
import { useHost } from "../api/store";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { noteAnswer } from "./guard";
import { AnswerButton } from "./QuestionFrame";

/** Offered when a server has several questions waiting. */
export function DeclineAll({ server }: { server: string }): ReactElement | null {
  const count = useHost((host) => host.questions.filter((question) => question.server === server).length);
  const [failure, setFailure] = useState<string | null>(null);
  if (count < 2) return null;

  function decline(): void {
    noteAnswer();
    setFailure(null);
    rpc({ type: "declineAll", server }).catch((error: unknown) => setFailure(asHostError(error).message));
  }

  return (
    <>
      {failure && <Notice tone="error">{failure}</Notice>}
      <AnswerButton variant="quiet" size="small" className="decline-all" onClick={decline}>
        <span className="truncate">
          Decline all {count} from <ServerName name={server} />
        </span>
      </AnswerButton>
    </>
  );
}
