import { type ReactElement, useId } from "react";
import { useHost } from "../../api/store";
import { Button } from "../../components/Button";
import { CopyButton } from "../../components/CopyButton";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { tryDemo } from "../../welcome/tryDemo";
import { Registry } from "../install/Registry";
import { AddServers } from "./AddServers";
import { StrandedEdits } from "./EditServer";
import { ServerRow } from "./ServerRow";
import { SignInDemo } from "./SignIn";
import "./Servers.css";

export function ServersSection(): ReactElement {
  const servers = useHost((state) => state.servers);
  const path = useHost((state) => state.config.path);
  const demo = useAction();
  const heading = useId();
  return (
    <section className="stack" aria-labelledby={heading}>
      <h2 id={heading}>Servers</h2>
      <AddServers />
      <Registry />
      <StrandedEdits />
      {servers.length > 0 && (
        <ul className="panel plain-list divided" aria-labelledby={heading}>
          {servers.map((server) => (
            <ServerRow key={server.name} server={server} />
          ))}
        </ul>
      )}
      {!servers.some((server) => server.demo === "tools") && (
        <div className="cluster small muted">
          {servers.length === 0 ? "No servers yet. Add one above, or start with" : "To see what tools can ask, use"} the
          built-in demo.
          <Button size="small" onClick={() => demo.run(tryDemo)}>
            Try the demo
          </Button>
        </div>
      )}
      {demo.error && <Notice tone="error">{demo.error.message}</Notice>}
      <SignInDemo />
      <div className="entry-file cluster small muted wraps">
        <p>
          Servers are kept in <code className="small">{path}</code>. Midcall notices when you edit that file.
        </p>
        <CopyButton text={path} what="path" />
      </div>
    </section>
  );
}
