// A pack's panel in its sandboxed frame, above a bar that says whose it is. The dialog and the preview both use it.

import { Puzzle } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { asHostError, rpc } from "../api/host";
import type { PanelFrame, PanelSubject } from "../api/types";
import { ServerName } from "../components/ServerName";
import { Spinner } from "../components/Spinner";
import { type AuthorLog, startLog } from "./authorLog";
import { useLinkConsent } from "./PanelLink";
import { PanelSession, type Report } from "./PanelSession";
import { type Parking, useParking } from "./parking";
import { useDialogWidth } from "./useDialogWidth";
import "./Panel.css";

/** For a panel that never says how tall it is. */
const USUAL_HEIGHT = 320;
const LEAST_HEIGHT = 40;
const GREATEST_HEIGHT = 2000;

interface PanelProps {
  /** Read once. Give the panel a `key` that changes with it. */
  subject: PanelSubject;
  pack: string;
  takesFocus: boolean;
  parking?: Parking;
  /** For a panel in development. */
  log?: AuthorLog;
  onReport: (report: Report) => void;
  /** Goes at the end of the bar. */
  action: ReactNode;
}

export function Panel({ subject, pack, takesFocus, parking, log, onReport, action }: PanelProps): ReactElement {
  const [frame, setFrame] = useState<PanelFrame | null>(null);
  const [phase, setPhase] = useState<"starting" | "guarded" | "ready">("starting");
  const [height, setHeight] = useState<number | null>(null);
  const element = useRef<HTMLIFrameElement>(null);
  const bar = useRef<HTMLDivElement>(null);
  const session = useRef<PanelSession>(null);
  const isParked = parking?.isParked ?? false;
  const [linkConsent, askForLink] = useLinkConsent(pack, isParked);
  const isAsking = linkConsent !== null;
  const widen = useDialogWidth(element, isParked);

  const open = useEffectEvent(() => rpc({ type: "openPanel", subject }));
  const report = useEffectEvent((report: Report) => {
    if (report.type === "fault") setFrame(null);
    onReport(report);
  });
  // A panel that could resize now could move "Open in browser" under the pointer.
  const resize = useEffectEvent((wanted: number) => {
    if (!(isAsking || isParked)) setHeight(Math.min(Math.max(Math.ceil(wanted), LEAST_HEIGHT), GREATEST_HEIGHT));
  });
  const askForWidth = useEffectEvent((wanted: number) => {
    if (!isAsking) widen(wanted);
  });
  const end = useEffectEvent(() => parking?.end());
  const focusPanel = useEffectEvent(() => {
    const hasMoved = document.activeElement?.matches("button, input, textarea, [role=option], [role=listbox]");
    if (takesFocus && !hasMoved) element.current?.focus();
  });

  useEffect(() => {
    open().then(setFrame, (failure: unknown) => {
      const { code, message } = asHostError(failure);
      if (code === "gone") return;
      const fault = { type: "fault", fault: message } as const;
      log?.setState([{ number: 0, report: fault, lines: [] }], true);
      report(fault);
    });
  }, [log]);

  // Before the frame can have loaded, so that its first message is heard.
  useLayoutEffect(() => {
    if (!(frame && element.current)) return undefined;
    const addToLog = log && startLog(log, frame);
    const opened = new PanelSession(element.current, frame, {
      onPhase: setPhase,
      onHeight: (wanted) => resize(wanted),
      onWidth: (wanted) => askForWidth(wanted),
      onTrespass: () => end(),
      onEscape: () => bar.current?.focus(),
      onLink: askForLink,
      onReport: (said) => {
        addToLog?.(said);
        report(said);
      },
    });
    session.current = opened;
    return () => opened.close();
  }, [frame, log, askForLink]);
  useParking(session, isParked);

  useEffect(() => {
    if (phase === "ready" && !isAsking) focusPanel();
  }, [phase, isAsking]);

  return (
    <div className="panel-box" data-phase={phase} aria-busy={phase !== "ready"}>
      <div className="panel-stage" inert={isAsking}>
        {frame && (
          <iframe
            ref={element}
            title={`Panel from ${pack}`}
            src={frame.url}
            sandbox="allow-scripts"
            referrerPolicy="no-referrer"
            style={{ height: height ?? USUAL_HEIGHT }}
          />
        )}
        {phase === "starting" && (
          <p className="panel-starting muted small">
            <Spinner /> Starting the panel…
          </p>
        )}
      </div>
      <div ref={bar} className="panel-bar small muted" tabIndex={-1}>
        <Puzzle size={14} aria-hidden />
        <span className="truncate">
          Panel from <ServerName name={pack} className="strong" />
        </span>
        {!isParked && action}
      </div>
      {/* Below the bar, where a panel cannot draw. */}
      {frame && linkConsent}
    </div>
  );
}
