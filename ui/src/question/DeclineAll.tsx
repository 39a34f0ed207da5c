import { type ReactElement, useState } from "react";
import { rpc } from "../api/host";
import { hostState, useHost } from "../api/store";
import type { QuestionView } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { Confirm } from "../components/Confirm";
import { noteAnswer } from "../components/guard";
import { ServerName } from "../components/ServerName";

/** Offered when a server has several questions waiting. It covers those that wait when it is pressed. */
export function DeclineAll({ server }: { server: string }): ReactElement {
  const isFromServer = (question: QuestionView): boolean => question.server === server;
  const count = useHost((host) => host.questions.filter(isFromServer).length);
  const [seen, setSeen] = useState<number[] | null>(null);
  const ask = (): void => setSeen(hostState().questions.flatMap((one) => (isFromServer(one) ? [one.id] : [])));

  async function decline(through: number): Promise<void> {
    noteAnswer();
    await rpc({ type: "declineAll", server, through });
  }

  return (
    <>
      {count > 1 && (
        <AnswerButton variant="quiet" size="small" className="decline-all" onClick={ask}>
          <span>Decline all from</span> <ServerName name={server} className="truncate" />
        </AnswerButton>
      )}
      {seen && (
        <Confirm
          title={
            <>
              Decline {seen.length.toLocaleString()} questions from <ServerName name={server} />?
            </>
          }
          confirm={{ label: "Decline all", danger: true, run: () => decline(Math.max(...seen)) }}
          onClose={() => setSeen(null)}
        >
          <p>Each tool is told that you declined. Whatever you have typed into these forms is discarded.</p>
        </Confirm>
      )}
    </>
  );
}
