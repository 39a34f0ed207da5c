// The page that a tool brings along, for one call of it. It needs no running call, so a stored one can be drawn too.

import { AppWindow, Maximize2, Minimize2 } from "lucide-react";
import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useHost } from "../api/store";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { ServerName, showInvisible } from "../components/ServerName";
import { showSettings } from "../navigation/place";
import { AppBox } from "./AppBox";
import { AppConsent } from "./AppConsent";
import { type AppChat, type ToolFacts, ToolSession } from "./ToolSession";
import { useFullSize } from "./useFullSize";
import { useOpening } from "./useOpening";

export type { AppChat };

export interface ToolAppProps {
  server: string;
  /** The server's own name for it. */
  tool: string;
  /** What the server was at the call. The page opens only while it still is. */
  identity: string | null;
  argumentsJson: string;
  /** The MCP result. With neither this nor `cancelled`, the page waits for one. */
  resultJson?: string | null;
  /** Why the call ended with no result. */
  cancelled?: string | null;
  /** Only with it can the page send messages and add to the model's context. */
  chat?: AppChat;
  /** If false, there is a button that shows it. Each open page runs, so open only the latest few by themselves. */
  startsOpen?: boolean;
  /** The AI app's folder that the server ran in. */
  folder?: string | null;
}

export function useHasApp(server: string, tool: string): boolean {
  return useHost(({ catalogs }) =>
    catalogs.some((it) => it.server === server && it.items.some((item) => item.hasApp && item.name === tool)),
  );
}

function OpenApp(props: ToolAppProps & { onHide: () => void }): ReactElement {
  const { server, tool, argumentsJson, resultJson = null, cancelled = null, chat, folder = null, onHide } = props;
  const { opening, fail, retry } = useOpening({ type: "tool", server, tool, identity: props.identity, folder });
  const container = useRef<HTMLDivElement>(null);
  const session = useRef<ToolSession>(null);
  const { mode, choose, askForMode } = useFullSize(container);
  const hide = (): void => void Promise.resolve(session.current?.tearDown()).then(onHide);

  const now: ToolFacts = { argumentsJson, resultJson, cancelled, chat, askForMode, askToClose: hide };
  const facts = useRef(now);
  useLayoutEffect(() => {
    facts.current = now;
  });
  useEffect(() => {
    session.current?.setMode(mode);
    session.current?.tellEnd();
  });

  if (opening.type === "consent") return <AppConsent server={server} wish={opening} onNotNow={onHide} />;
  if (opening.type === "refused") {
    const settings = (
      <Button size="small" onClick={() => showSettings("panels", "panels")}>
        Panel settings
      </Button>
    );
    return (
      <Notice action={settings}>
        This tool has an app, but you did not allow the apps of <ServerName name={server} className="strong" />.
      </Notice>
    );
  }
  if (opening.type === "failed") {
    const again = (
      <Button once size="small" onClick={retry}>
        Try again
      </Button>
    );
    return (
      <Notice tone="warning" action={again}>
        The app from <ServerName name={server} className="strong" /> failed. <bdi>{showInvisible(opening.fault)}</bdi>
      </Notice>
    );
  }
  const frame = opening.type === "frame" ? opening : null;
  const isFull = mode === "fullscreen";
  const Resize = isFull ? Minimize2 : Maximize2;
  return (
    <div ref={container}>
      <AppBox
        key={frame?.frame}
        server={server}
        frame={frame}
        place={mode}
        connect={(element, opened, view) => {
          session.current = new ToolSession(element, opened, view, () => facts.current);
          return session.current;
        }}
        onReport={(report) => {
          if (report.type !== "fault") return;
          choose("inline");
          fail(report.fault);
        }}
        onEscape={() => choose("inline")}
        actions={
          <>
            <Button variant="quiet" size="small" onClick={() => choose(isFull ? "inline" : "fullscreen")}>
              <Resize size={13} aria-hidden />
              {isFull ? "Exit full size" : "Full size"}
            </Button>
            <Button once variant="quiet" size="small" onClick={hide}>
              Close app
            </Button>
          </>
        }
      />
    </div>
  );
}

/** Draws nothing for a tool with no page. Give it a `key` for each call. */
export function ToolApp(props: ToolAppProps): ReactElement | null {
  const { server, tool, argumentsJson, startsOpen = true } = props;
  const [isOpen, setOpen] = useState(startsOpen);
  const section = useRef<HTMLDivElement>(null);
  /** The button that was pressed goes, so the keyboard keeps its place here. */
  function show(shown: boolean): void {
    if (section.current?.contains(document.activeElement)) section.current.focus({ preventScroll: true });
    setOpen(shown);
  }
  if (!useHasApp(server, tool)) return null;
  return (
    <div ref={section} className="tool-app" tabIndex={-1}>
      {isOpen ? (
        <OpenApp key={JSON.stringify([server, tool, argumentsJson])} {...props} onHide={() => show(false)} />
      ) : (
        <Button once size="small" onClick={() => show(true)}>
          <AppWindow size={13} aria-hidden />
          Show app
        </Button>
      )}
    </div>
  );
}
