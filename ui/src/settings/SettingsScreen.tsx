import type { ReactElement } from "react";
import { Lazy } from "../components/Lazy";
import { PageBar } from "../components/PageBar";
import { type SettingsPage, showSettings, usePlace } from "../navigation/place";
import { AgentsSection } from "./agents/AgentsSection";
import { DesktopSection } from "./desktop/DesktopSection";
import { LogSection } from "./log/LogSection";
import { MemorySection } from "./memory/MemorySection";
import { PanelsSection } from "./panels/PanelsSection";
import { ServersSection } from "./servers/ServersSection";
import "./Settings.css";

const PAGES: Array<[SettingsPage, string]> = [
  ["servers", "Servers"],
  ["aiApps", "AI apps"],
  ["chat", "Chat"],
  ["panels", "Panels"],
  ["memory", "Memory"],
  ["desktop", "Desktop"],
  ["log", "Log"],
];

const CONTENT: Record<SettingsPage, ReactElement> = {
  servers: <ServersSection />,
  aiApps: <AgentsSection />,
  chat: <Lazy load={async () => (await import("./chat/ChatSection")).ChatSection} />,
  panels: <PanelsSection />,
  memory: <MemorySection />,
  desktop: <DesktopSection />,
  log: <LogSection />,
};

/** Only the shown page is mounted, so a page holds its work in progress with `useKept`. */
export function SettingsScreen(): ReactElement {
  const shown = usePlace("settingsPage");
  return (
    <>
      <PageBar title="Settings" pages={PAGES} shown={shown} onShow={showSettings} />
      <div key={shown} className="settings-page" data-outlives-page>
        <div className="settings">{CONTENT[shown]}</div>
      </div>
    </>
  );
}
