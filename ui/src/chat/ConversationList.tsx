import { Search, SquarePen } from "lucide-react";
import { type ReactElement, useCallback, useState } from "react";
import { askChat } from "../api/chat";
import { useHost } from "../api/store";
import type { ConversationRow } from "../api/types";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { StatusIcon } from "../components/StatusLabel";
import { useKept } from "../components/useKept";
import { useLatest } from "../components/useLatest";
import { navigate } from "../navigation/place";
import { useListRevision } from "./transcript";
import "../components/SearchBox.css";

const PAGE = 100;
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

function Row({ row, isShown }: { row: ConversationRow; isShown: boolean }): ReactElement {
  const isAsking = useHost(({ questions }) => questions.some(({ client }) => client?.chat?.conversation === row.id));
  return (
    <li>
      <button
        type="button"
        className="link-row chat-row"
        aria-current={isShown || undefined}
        title={row.title}
        onClick={() => navigate({ conversation: row.id }, "composer")}
      >
        <ServerName name={row.title} className="truncate" />
        {isAsking ? (
          <span className="push-end">
            <StatusIcon status="asking" />
            <span className="visually-hidden">, waiting for your answer</span>
          </span>
        ) : (
          <span className="keys push-end">{DAY.format(row.updatedAt)}</span>
        )}
      </button>
    </li>
  );
}

export function ConversationList({
  shown,
  hidesIfEmpty,
}: {
  shown: string | null;
  hidesIfEmpty: boolean;
}): ReactElement {
  const [query, setQuery] = useKept("chat.query", "");
  const [limit, setLimit] = useState(PAGE);
  const revision = useListRevision();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the reason to read again
  const read = useCallback(() => askChat({ type: "listConversations", query, limit }), [query, limit, revision]);
  const { value: rows, failure } = useLatest(read);

  if (hidesIfEmpty && query === "" && !rows?.length) return <h1 className="visually-hidden">Chat</h1>;
  return (
    <div className="finder chat-list">
      <div className="chat-list-top">
        <h1>Chat</h1>
        <Button variant="quiet" size="small" onClick={() => navigate({ conversation: null }, "composer")}>
          <SquarePen size={14} aria-hidden />
          New chat
        </Button>
      </div>
      <div className="input search-box">
        <Search size={14} className="muted" aria-hidden />
        <input
          aria-label="Search conversations"
          placeholder="Search"
          autoComplete="off"
          spellCheck={false}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </div>
      <nav className="finder-list" aria-label="Conversations">
        {failure && <Notice tone="error">{failure}</Notice>}
        {rows?.length === 0 && (
          <p className="small muted chat-list-note">
            {query === "" ? "Your conversations will be listed here." : "No conversation has all of these words."}
          </p>
        )}
        <ul className="plain-list">
          {rows?.map((row) => (
            <Row key={row.id} row={row} isShown={row.id === shown} />
          ))}
        </ul>
        {rows?.length === limit && (
          <Button variant="quiet" size="small" onClick={() => setLimit(limit + PAGE)}>
            Show more
          </Button>
        )}
      </nav>
    </div>
  );
}
