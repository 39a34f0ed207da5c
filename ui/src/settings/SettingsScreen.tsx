import { lazy, type ReactElement, Suspense } from "react";
import { AgentsSection } from "./agents/AgentsSection";
import { LogSection } from "./log/LogSection";
import { PanelsSection } from "./panels/PanelsSection";
import { ServersSection } from "./servers/ServersSection";
import "./Settings.css";

const MemorySection = lazy(async () => ({ default: (await import("./memory/MemorySection")).MemorySection }));

/** Each section has a folder and its own h2. */
export function SettingsScreen(): ReactElement {
  return (
    <div className="settings">
      <h1>Settings</h1>
      <ServersSection />
      <AgentsSection />
      <PanelsSection />
      <Suspense>
        <MemorySection />
        {/* In here, or the section above would push it away as it loads. */}
        <LogSection />
      </Suspense>
    </div>
  );
}
