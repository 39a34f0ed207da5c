// What there is to know about a server in its present state.

import { type ReactElement, useState } from "react";
import { rpc } from "../../api/host";
import { useHost } from "../../api/store";
import type { Catalog, ServerView } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { ServerName } from "../../components/ServerName";
import { useAction } from "../../components/useAction";
import { useNow } from "../../components/useNow";
import { showServer } from "../../navigation/place";
import { checksOf, type Failed } from "./checks";
import { Diagnosis } from "./Diagnosis";

function summary({ items }: Catalog): string {
  const nouns = items.map(({ kind }) => (kind === "template" ? "resource" : kind));
  return ["tool", "prompt", "resource"]
    .map((noun) => ({ noun, count: nouns.filter((other) => other === noun).length }))
    .filter(({ count }) => count > 0)
    .map(({ noun, count }) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`)
    .join(", ");
}

function NextTry({ retryAt }: { retryAt: number }): ReactElement {
  const seconds = Math.ceil((retryAt - useNow(true)) / 1000);
  return <p className="small muted">{seconds > 0 ? `Trying again in ${seconds} s.` : "Trying again…"}</p>;
}

function LastOutput({ lines }: { lines: string[] }): ReactElement {
  return (
    <figure>
      <figcaption className="small muted">Latest error output</figcaption>
      <pre className="code-box">{lines.join("\n")}</pre>
    </figure>
  );
}

function FolderQuestion({ name, cause }: { name: string; cause: string }): ReactElement {
  const choice = useAction();
  const choose = (
    <Button
      size="small"
      variant="primary"
      aria-label={`Choose folder for ${name}`}
      onClick={() => choice.run(() => rpc({ type: "chooseServerFolder", name }))}
    >
      Choose folder
    </Button>
  );
  return (
    <>
      <Notice tone="warning" action={choose}>
        <p>Which folder should it run in?</p>
        <p className="muted verbatim">{cause} AI apps keep running it in their own project.</p>
      </Notice>
      {choice.error && <Notice tone="error">{choice.error.message}</Notice>}
    </>
  );
}

export function ServerFacts({ server }: { server: ServerView }): ReactElement {
  const { name, state } = server;
  const catalog = useHost((host) => host.catalogs.find((catalog) => catalog.server === name));
  // A failure stays up during the next try, or it would vanish every few seconds while it is being read.
  const [lastFailure, setLastFailure] = useState<Failed | null>(null);
  const failure = state.type === "failed" ? state : state.type === "connecting" ? lastFailure : null;
  if (failure !== lastFailure) setLastFailure(failure);

  if (state.type === "needsFolder") return <FolderQuestion name={name} cause={state.cause} />;
  const checks = checksOf(server, failure, catalog);
  const retryAt = failure && (state.type === "connecting" ? 0 : failure.retryAt);
  return (
    <>
      {state.type === "connected" && (
        <p className="small muted">
          {catalog && catalog.items.length > 0 ? (
            <button type="button" className="text-button" onClick={() => showServer(name)}>
              {summary(catalog)}
            </button>
          ) : (
            "No tools, prompts or resources"
          )}
          {` · Protocol ${state.protocol}`}
          {state.product && (
            <>
              {" · "}
              <ServerName name={state.product} />
            </>
          )}
        </p>
      )}
      {checks.length > 0 && (
        <Diagnosis server={server} checks={checks}>
          {failure && failure.stderr.length > 0 && <LastOutput lines={failure.stderr} />}
        </Diagnosis>
      )}
      {retryAt !== null && <NextTry key={retryAt} retryAt={retryAt} />}
    </>
  );
}
