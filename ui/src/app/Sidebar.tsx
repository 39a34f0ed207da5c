import { History, type LucideIcon, MessageCircleQuestion, MessagesSquare, Settings, Wrench } from "lucide-react";
import type { ReactElement } from "react";
import { useHost } from "../api/store";
import type { ServerView } from "../api/types";
import { shortcutLabel, shortcutName } from "../components/keys";
import { ServerName } from "../components/ServerName";
import { ServerStatus } from "../components/ServerStatus";
import {
  navigate,
  SCREEN_KEYS,
  SCREENS,
  type Screen,
  showServer,
  showServerSettings,
  usePlace,
} from "../navigation/place";

const ENTRIES: Record<Screen, { label: string; Icon: LucideIcon }> = {
  chat: { label: "Chat", Icon: MessagesSquare },
  questions: { label: "Questions", Icon: MessageCircleQuestion },
  tools: { label: "Tools", Icon: Wrench },
  activity: { label: "Activity", Icon: History },
  settings: { label: "Settings", Icon: Settings },
};

function ScreenButton({ screen }: { screen: Screen }): ReactElement {
  const { label, Icon } = ENTRIES[screen];
  const digit = SCREEN_KEYS[screen];
  const current = usePlace("screen") === screen;
  const waiting = useHost((state) => (screen === "questions" ? state.questions.length : 0));
  return (
    <button
      type="button"
      className="link-row sidebar-screen"
      aria-current={current ? "page" : undefined}
      aria-keyshortcuts={shortcutName(digit)}
      onClick={() => navigate({ screen })}
    >
      <Icon size={16} aria-hidden />
      {label}
      {waiting > 0 ? (
        <span className="sidebar-count push-end">
          {waiting}
          <span className="visually-hidden"> waiting</span>
        </span>
      ) : (
        <span className="keys push-end" aria-hidden>
          {shortcutLabel(digit)}
        </span>
      )}
    </button>
  );
}

function ServerButton({ server: { name, state, signIn } }: { server: ServerView }): ReactElement {
  const lacksSignIn = signIn?.type === "signedOut" || signIn?.type === "blocked";
  const signedOut = state.type === "needsSignIn" || (state.type === "connected" && lacksSignIn);
  return (
    <button type="button" className="link-row" onClick={() => (signedOut ? showServerSettings : showServer)(name)}>
      <ServerName name={name} className="truncate" />
      {signedOut ? <span className="sidebar-sign-in small muted">Sign in</span> : <ServerStatus state={state} terse />}
    </button>
  );
}

export function Sidebar(): ReactElement {
  const servers = useHost((state) => state.servers);
  return (
    <header className="sidebar">
      <p className="sidebar-brand">Midcall</p>
      <nav className="sidebar-screens" aria-label="Screens">
        {SCREENS.map((screen) => (
          <ScreenButton key={screen} screen={screen} />
        ))}
      </nav>
      {servers.length > 0 && (
        <nav className="sidebar-servers" aria-labelledby="sidebar-servers">
          <p className="section-label" id="sidebar-servers">
            Servers
          </p>
          {servers.map((server) => (
            <ServerButton key={server.name} server={server} />
          ))}
        </nav>
      )}
    </header>
  );
}
