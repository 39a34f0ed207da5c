// The waiting questions, beside the shown one. A narrow window gets two arrows instead of the list.

import { ChevronLeft, ChevronRight } from "lucide-react";
import type { KeyboardEvent, ReactElement } from "react";
import type { QuestionView } from "../api/types";
import { Button } from "../components/Button";
import { projectName } from "../components/ClientName";
import { ServerName } from "../components/ServerName";
import { rowAfterKey, rowId, VirtualList } from "../components/VirtualList";
import { DeclineAll } from "./DeclineAll";
import { setbackOf } from "./EarlierAnswer";
import { summarize } from "./Message";
import "./Rail.css";

const LIST_ID = "question-rail";
const ROW_HEIGHT = 52;
const MAX_ROOM = 5.5;

interface RailProps {
  questions: QuestionView[];
  shown: QuestionView;
  /** How many rows to make room for, even beside a short question. */
  roomFor: number;
  /** `browsing` is true when focus should stay in the rail. */
  onShow: (id: number, browsing: boolean) => void;
}

/** The value of an argument that tells this question from another with the same words, such as its payee. */
function difference({ server, message, call, arguments: own }: QuestionView, all: QuestionView[]): string | undefined {
  const twin = all.find((other) => other.server === server && other.call !== call && other.message === message);
  if (!twin) return undefined;
  return own.find(({ name, value }) => !twin.arguments.some((its) => its.name === name && its.value === value))?.value;
}

export function Rail({ questions, shown, roomFor, onShow }: RailProps): ReactElement {
  const count = questions.length;
  const hasSeveralCalls = questions.some(({ server, call }) => server === shown.server && call !== shown.call);
  const active = questions.indexOf(shown);

  function show(row: number, browsing: boolean): void {
    const question = questions.at(row % count);
    if (question) onShow(question.id, browsing);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = { Home: 0, End: count - 1 }[event.key] ?? rowAfterKey(event.key, active, count);
    if (row !== null) show(row, true);
    else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) show(active, false);
    else return;
    event.preventDefault();
  }

  return (
    <div className="rail">
      <p className="rail-count section-label" role="status">
        {count} waiting
      </p>
      <div className="rail-arrows">
        <Button variant="quiet" size="icon" aria-label="Previous question" onClick={() => show(active - 1, true)}>
          <ChevronLeft size={16} aria-hidden />
        </Button>
        <Button variant="quiet" size="icon" aria-label="Next question" onClick={() => show(active + 1, true)}>
          <ChevronRight size={16} aria-hidden />
        </Button>
      </div>
      <VirtualList
        id={LIST_ID}
        className="rail-list"
        aria-label="Waiting questions"
        aria-activedescendant={rowId(LIST_ID, active)}
        tabIndex={0}
        count={count}
        rowHeight={ROW_HEIGHT}
        style={{ height: Math.min(roomFor, MAX_ROOM) * ROW_HEIGHT }}
        maxHeight={window.screen.height}
        active={active}
        isSelected={(row) => row === active}
        onPick={(row) => show(row, false)}
        onKeyDown={onKeyDown}
      >
        {(row) => {
          const question = questions[row] ?? shown;
          const { server, call, client, message, body } = question;
          const mark =
            setbackOf(question) ??
            projectName(client?.folder, questions) ??
            (call !== null && hasSeveralCalls && `Call ${call}`);
          const about = difference(question, questions);
          return (
            <>
              <span className="rail-server">
                <ServerName name={server} className="truncate" />{" "}
                {mark && <ServerName name={mark} className="rail-mark small truncate" />}
              </span>{" "}
              <span className="muted small truncate" dir="auto">
                {about && (
                  <>
                    <ServerName name={summarize(about)} /> ·{" "}
                  </>
                )}
                {body.type === "link" ? `Open ${body.link.domain}` : summarize(message)}
              </span>
            </>
          );
        }}
      </VirtualList>
      <div className="rail-foot">
        <DeclineAll key={shown.server} server={shown.server} />
      </div>
    </div>
  );
}
