import { type ReactElement, useEffect } from "react";
import { rpc } from "../api/host";
import { useHost } from "../api/store";
import { EmptyState } from "../components/EmptyState";
import { shortcutLabel } from "../components/keys";
import { useAction } from "../components/useAction";
import { usePlace } from "../navigation/place";
import { Welcome } from "../welcome/Welcome";
import { Browser } from "./Browser";
import { ItemDetail } from "./ItemDetail";
import { ServerDrawer } from "./ServerDrawer";
import { keyOf } from "./search";
import "./Tools.css";

export function ToolsScreen(): ReactElement {
  const hasServers = useHost((state) => state.servers.length > 0);
  const target = usePlace("target");
  const shown = useHost((state) => state.servers.some((server) => server.name === target?.server));
  const demo = useAction();

  // A server that never announces a change has its lists read again when someone comes to look.
  // biome-ignore lint/correctness/useExhaustiveDependencies: picking a tool counts as looking
  useEffect(() => {
    const refresh = (): void => void rpc({ type: "refreshLists" });
    refresh();
    window.addEventListener("focus", refresh);
    return () => window.removeEventListener("focus", refresh);
  }, [target]);

  if (!hasServers || demo.pending) return <Welcome demo={demo} />;
  return (
    <div className="tools">
      <h1 className="visually-hidden">Tools</h1>
      <Browser />
      {target && shown ? (
        <div className="tools-detail">
          <ItemDetail key={keyOf(target)} target={target} />
          <ServerDrawer key={target.server} name={target.server} />
        </div>
      ) : (
        <EmptyState title="Pick a tool to run">
          Press {shortcutLabel("K")} to search, the arrow keys to move, and Enter to fill in its arguments.
        </EmptyState>
      )}
    </div>
  );
}
