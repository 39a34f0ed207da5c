import type { ReactElement } from "react";
import { watchNews } from "../api/desktop";
import { useHost, whenReady } from "../api/store";
import { CopyButton } from "../components/CopyButton";
import { ErrorBoundary } from "../components/ErrorBoundary";
import { Lazy } from "../components/Lazy";
import { Notice } from "../components/Notice";
import { navigate, type Screen, usePlace, type Visit } from "../navigation/place";
import { Preview } from "../preview/Preview";
import { putOffQuestions } from "../question/dialogState";
import { QuestionDialog } from "../question/QuestionDialog";
import { QuestionsScreen } from "../question/QuestionsScreen";
import { SetAsideNotices } from "../settings/memory/SetAside";
import { SettingsScreen } from "../settings/SettingsScreen";
import { ToolsScreen } from "../tools/ToolsScreen";
import { Crash } from "./Crash";
import { KeyringNotice } from "./KeyringNotice";
import { Sidebar } from "./Sidebar";
import { StorageNotices } from "./StorageNotices";
import "./App.css";

const CONTENT: Record<Screen, ReactElement> = {
  chat: <Lazy load={async () => (await import("../chat/ChatScreen")).ChatScreen} />,
  questions: <QuestionsScreen onGoToTools={() => navigate({ screen: "tools" }, "search")} />,
  tools: <ToolsScreen />,
  activity: <Lazy load={async () => (await import("../activity/ActivityScreen")).ActivityScreen} />,
  settings: <SettingsScreen />,
};

watchNews((news) => {
  if (news.type !== "visit") return;
  whenReady(() => {
    // The dialog would cover the place that the person asked for.
    putOffQuestions();
    navigate(...(news.place as Visit));
  });
});

function ConfigBanner(): ReactElement | null {
  const { error, path } = useHost((state) => state.config);
  if (error === null) return null;
  return (
    <Notice tone="error" className="notice-banner" action={<CopyButton text={path} what="path of mcp.json" />}>
      {error}
      <p className="muted">Correct the file and save it. Until then, your servers keep running as before.</p>
    </Notice>
  );
}

export function App(): ReactElement {
  const ready = useHost((state) => state.ready);
  const screen = usePlace("screen");
  if (!ready) {
    return (
      <p className="loading muted" role="status">
        Starting Midcall…
      </p>
    );
  }
  return (
    <div className="app">
      <Sidebar />
      <main className="app-main" key={screen}>
        <ConfigBanner />
        <KeyringNotice />
        <StorageNotices />
        <SetAsideNotices />
        <div className="app-screen">
          <ErrorBoundary fallback={(cause) => <Crash cause={cause} />}>{CONTENT[screen]}</ErrorBoundary>
        </div>
      </main>
      <Preview />
      <QuestionDialog />
    </div>
  );
}
