import { Link2, RotateCw, Square } from "lucide-react";
import { memo, type ReactElement, type RefObject, useEffect, useRef } from "react";
import { rpc } from "../api/host";
import { hostState, useHost } from "../api/store";
import type { CallView, ResultView, Target } from "../api/types";
import { ArgumentList } from "../components/ArgumentList";
import { Button } from "../components/Button";
import { DismissButton } from "../components/DismissButton";
import { LongText } from "../components/LongText";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { useAction } from "../components/useAction";
import { showCallEnd } from "../navigation/place";
import { showOnly } from "../question/dialogState";
import { type ResourceLinkBlock, Result } from "../result/Result";
import { WithheldResult } from "../result/WithheldResult";
import { CallApp } from "./CallApp";
import { CallProgress, CallStatus } from "./CallStatus";
import { questionOf } from "./questionOf";
import { keyOf } from "./search";
import "./CallCard.css";

/** For this long after starting a call or answering it, the person is taken to be watching it. */
const WATCHED_MS = 1500;

/** Scrolls to a call as it starts, and again if it ends while it is watched. A later end leaves the view alone. */
function useReveal(card: RefObject<HTMLElement | null>, { state, startedAt }: CallView): void {
  const watchedAt = useRef(startedAt);
  const phase = state.type === "running" && state.asking ? "asking" : state.type;
  useEffect(() => {
    if (Date.now() - watchedAt.current < WATCHED_MS) card.current?.scrollIntoView({ block: "nearest" });
    return () => {
      if (phase === "asking") watchedAt.current = Date.now();
    };
  }, [card, phase]);
  // An app arrives a moment after its result, and a large result after its call has ended.
  useEffect(() => {
    const growth = new ResizeObserver(([grown]) => {
      const isWatched = Date.now() - watchedAt.current < WATCHED_MS;
      if (isWatched && grown?.target.querySelector(".tool-app, .result-fetched"))
        grown.target.scrollIntoView({ block: "nearest" });
    });
    if (card.current) growth.observe(card.current);
    return () => growth.disconnect();
  }, [card]);
}

function showQuestionOf(call: CallView): void {
  const question = questionOf(call, hostState().questions);
  if (question) showOnly(question.id);
}

/** Reading a link is a call of its own, shown in place. */
function ResourceLink({ link, parent }: { link: ResourceLinkBlock; parent: CallView }): ReactElement {
  const target: Target = { server: parent.target.server, kind: "resource", name: link.uri };
  const key = keyOf(target);
  const read = useHost((state) => state.calls.findLast((call) => call.id > parent.id && keyOf(call.target) === key));
  const start = useAction();
  return (
    <div className="stack">
      <div className="call-link">
        <Link2 size={14} className="call-link-icon muted" aria-hidden />
        <div className="call-link-text">
          <ServerName name={link.title} />
          {link.uri !== link.title && <ServerName name={link.uri} className="small muted" />}
          {link.description && <LongText text={link.description} firstLength={300} className="small muted" />}
        </div>
        <Button
          once
          size="small"
          aria-label={`Read ${link.title}`}
          onClick={() => start.run(() => rpc({ type: "startCall", target, draft: [] }))}
        >
          Read
        </Button>
      </div>
      {start.error && <Notice tone="error">{start.error.message}</Notice>}
      {read && <CallCard call={read} />}
    </div>
  );
}

function CallResult({ call, result }: { call: CallView; result: ResultView }): ReactElement {
  const draw = (whole: ResultView): ReactElement => (
    <Result result={whole} renderLink={(link) => <ResourceLink link={link} parent={call} />} />
  );
  if (result.withheld === undefined) return draw(result);
  return (
    <WithheldResult call={call.id} bytes={result.withheld}>
      {draw}
    </WithheldResult>
  );
}

function Offer({ call, onTake }: { call: CallView; onTake: () => void }): ReactElement | null {
  if (call.offer === null) return null;
  if (call.offer.type === "runAgain") {
    return <Notice tone="warning">The tool may already have run. Check its effects before you run it again.</Notice>;
  }
  return (
    <div className="call-offer stack">
      <p>This tool needs protocol {call.offer.to}. Switching reconnects the server, and is saved in its settings.</p>
      <Button once variant="primary" onClick={onTake}>
        <span>
          Switch <ServerName name={call.target.server} /> to {call.offer.to} and run again
        </span>
      </Button>
    </div>
  );
}

export const CallCard = memo(function CallCard({ call }: { call: CallView }): ReactElement {
  const { id, state } = call;
  const action = useAction();
  const card = useRef<HTMLElement>(null);
  const send = (type: "stopCall" | "runAgain" | "dismissCall"): void => action.run(() => rpc({ type, id }));

  useReveal(card, call);

  /** For a button that is about to go, so that the keyboard keeps its place. */
  function sendAndKeepFocus(type: "stopCall" | "dismissCall"): void {
    const stays = type === "stopCall" ? card.current : card.current?.closest("section");
    stays?.focus({ preventScroll: true });
    send(type);
  }

  return (
    <article ref={card} className="call panel" aria-label={`Call ${id} of ${call.title}`} tabIndex={-1}>
      <div className="call-header cluster">
        <CallStatus call={call} />
        {state.type === "running" ? (
          <div key="running" className="call-actions push-end">
            {state.asking && (
              <Button variant="primary" size="small" onClick={() => showQuestionOf(call)}>
                Answer
              </Button>
            )}
            <Button once size="small" onClick={() => sendAndKeepFocus("stopCall")}>
              <Square size={11} aria-hidden />
              Stop
            </Button>
          </div>
        ) : (
          <div key="ended" className="call-actions push-end">
            {call.offer?.type !== "switchProtocol" && (
              <Button once variant="quiet" size="small" onClick={() => send("runAgain")}>
                <RotateCw size={13} aria-hidden />
                Run again
              </Button>
            )}
            <DismissButton onClick={() => sendAndKeepFocus("dismissCall")} />
          </div>
        )}
      </div>
      <ArgumentList shown={call.arguments} />
      <div className="call-body stack">
        {state.type === "running" && state.progress && <CallProgress progress={state.progress} />}
        {state.type === "failed" && <LongText text={state.message} />}
        <CallApp call={call} />
        {state.type === "done" && <CallResult call={call} result={state.result} />}
        {(state.type === "failed" || (state.type === "done" && state.result.isError)) && (
          <p className="small">
            <button type="button" className="text-button" onClick={() => showCallEnd(call.activity)}>
              Show in Activity
            </button>
          </p>
        )}
        <Offer call={call} onTake={() => send("runAgain")} />
        {action.error && <Notice tone="error">{action.error.message}</Notice>}
      </div>
    </article>
  );
});
