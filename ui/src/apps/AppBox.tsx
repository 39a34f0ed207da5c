// A server's page in its sandboxed frame, with a bar that says whose it is. It looks like a pack's panel.

import { AppWindow } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { AppFrame } from "../api/types";
import { ServerName } from "../components/ServerName";
import { Spinner } from "../components/Spinner";
import type { Report } from "../panel/FrameSession";
import { useLinkConsent } from "../panel/PanelLink";
import { type Parking, useParking } from "../panel/parking";
import { useDialogWidth } from "../panel/useDialogWidth";
import { AppLog, AppWarnings, NO_NOTES, withBlocked, withLine } from "./AppNotes";
import { type AppSession, type AppView, GREATEST_HEIGHT } from "./AppSession";
import { keepTyping } from "./keepTyping";
import "../panel/Panel.css";
import "./Apps.css";

/** For a page that never says how tall it is. */
const USUAL_HEIGHT = 360;
const LEAST_HEIGHT = 40;

interface AppBoxProps {
  server: string;
  /** There is none while the page is being read. Give the box a `key` that changes with it. */
  frame: AppFrame | null;
  connect: (element: HTMLIFrameElement, frame: AppFrame, view: AppView) => AppSession;
  /** They go at the end of the bar. */
  actions: ReactNode;
  /** In a dialog the bar goes below the page, as a panel's does. */
  place: "dialog" | "inline" | "fullscreen";
  takesFocus?: boolean;
  parking?: Parking;
  onReport: (report: Report) => void;
  onEscape?: () => void;
}

export function AppBox(props: AppBoxProps): ReactElement {
  const { server, frame, actions, place, takesFocus = false } = props;
  const [phase, setPhase] = useState<"starting" | "guarded" | "ready">("starting");
  const [height, setHeight] = useState(USUAL_HEIGHT);
  const [notes, setNotes] = useState(NO_NOTES);
  const page = useRef<HTMLIFrameElement>(null);
  const barElement = useRef<HTMLDivElement>(null);
  const running = useRef<AppSession>(null);
  const isParked = props.parking?.isParked ?? false;
  const [linkConsent, askForLink] = useLinkConsent(server, isParked);
  const isAsking = linkConsent !== null;
  const widen = useDialogWidth(page, isParked);

  const latest = useEffectEvent(() => ({ ...props, isAsking, isParked, widen }));
  // Before the frame can have loaded, so that its first message is heard.
  useLayoutEffect(() => {
    if (!(frame && page.current)) return undefined;
    const session = latest().connect(page.current, frame, {
      onPhase: setPhase,
      onHeight(wanted) {
        // A page that could resize now could move "Open in browser" under the pointer.
        if (latest().isAsking || latest().isParked || latest().place === "fullscreen") return;
        setHeight(Math.min(Math.max(Math.ceil(wanted), LEAST_HEIGHT), GREATEST_HEIGHT));
      },
      onWidth(wanted) {
        if (!latest().isAsking && latest().place === "dialog") latest().widen(wanted);
      },
      onTrespass: () => latest().parking?.end(),
      onEscape() {
        barElement.current?.focus();
        latest().onEscape?.();
      },
      onLink: askForLink,
      onReport: (report) => latest().onReport(report),
      onLog: (line) => setNotes((earlier) => withLine(earlier, line)),
      onBlocked: (blocked) => setNotes((earlier) => withBlocked(earlier, blocked)),
    });
    running.current = session;
    return () => session.close();
  }, [frame, askForLink]);
  useParking(running, isParked);

  useEffect(() => (frame && page.current ? keepTyping(page.current) : undefined), [frame]);

  useEffect(() => {
    const hasMoved = document.activeElement?.matches("button, input, textarea, [role=option], [role=listbox]");
    if (takesFocus && phase === "ready" && !isAsking && !hasMoved) page.current?.focus();
  }, [takesFocus, phase, isAsking]);

  // Warnings stay beside the bar, since the far end of a tall page may be out of view.
  const bar = (
    <>
      <div ref={barElement} className="panel-bar small muted" tabIndex={-1}>
        <AppWindow size={14} aria-hidden />
        <span className="truncate">
          App from <ServerName name={server} className="strong" />
        </span>
        <div className="app-actions push-end">{actions}</div>
      </div>
      {frame && <AppWarnings server={server} frame={frame} notes={notes} />}
    </>
  );
  return (
    <div className="panel-box app-box" data-place={place} data-phase={phase} aria-busy={phase !== "ready"}>
      {place !== "dialog" && bar}
      <div className="panel-stage" inert={isAsking}>
        {frame && (
          <iframe
            ref={page}
            title={`App from ${server}`}
            src={frame.url}
            sandbox="allow-scripts allow-forms"
            referrerPolicy="no-referrer"
            style={{ height: place === "fullscreen" ? "100%" : height }}
          />
        )}
        {phase === "starting" && (
          <p className="panel-starting muted small">
            <Spinner /> Starting the app…
          </p>
        )}
      </div>
      {place === "dialog" && !isParked && bar}
      {!isParked && <AppLog notes={notes} />}
      {linkConsent}
    </div>
  );
}
