// Below an item: its server's controls, and on request its log.

import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactElement } from "react";
import { useHost } from "../api/store";
import { Button } from "../components/Button";
import { ServerName } from "../components/ServerName";
import { navigate, usePlace } from "../navigation/place";
import { ServerBar } from "../server/ServerBar";
import { ServerLog } from "../server/ServerLog";
import "./ServerDrawer.css";

export function ServerDrawer({ name }: { name: string }): ReactElement | null {
  const server = useHost((state) => state.servers.find((other) => other.name === name));
  const isOpen = usePlace("showsLog");
  if (!server) return null;
  const Chevron = isOpen ? ChevronDown : ChevronUp;
  return (
    <section className="server-drawer" aria-label="Server" data-open={isOpen || undefined}>
      <ServerBar server={server}>
        <Button variant="quiet" size="small" aria-expanded={isOpen} onClick={() => navigate({ showsLog: !isOpen })}>
          <Chevron size={13} aria-hidden />
          <span className="truncate">
            Log of <ServerName name={name} />
          </span>
        </Button>
      </ServerBar>
      {isOpen && <ServerLog server={name} />}
    </section>
  );
}
