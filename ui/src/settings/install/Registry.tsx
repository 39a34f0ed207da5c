// Searching the MCP registry. It is contacted on Search and on Show more, and never while the person types.

import type { FormEvent, ReactElement } from "react";
import { rpc } from "../../api/host";
import type { InstallOffer, RegistryEntry, RegistryPage } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { forgetKept, useKept } from "../../components/useKept";
import { showServerSettings } from "../../navigation/place";
import { AboutFacts } from "./AboutFacts";
import { InstallFlow } from "./InstallFlow";
import { RegistryAddress } from "./RegistryAddress";

const FLOW_KEPT_UNDER = "registry.flow.";

interface Results extends RegistryPage {
  query: string;
}

function Result({ entry, onOpen }: { entry: RegistryEntry; onOpen: (offer: InstallOffer) => void }): ReactElement {
  const action = useAction();
  async function open(): Promise<void> {
    const offer = await rpc({ type: "openInstall", source: { type: "text", text: entry.document } });
    if (offer === null) throw new Error(`${entry.about.title} lists no package or address to install.`);
    onOpen(offer);
  }
  return (
    <li className="registry-result" aria-label={entry.about.publisher}>
      <AboutFacts about={entry.about}>
        <p>
          <bdi className="entry-label">{entry.about.title}</bdi>
          {entry.deprecated && <span className="small muted"> (deprecated)</span>}
        </p>
      </AboutFacts>
      <Button size="small" onClick={() => action.run(open)}>
        Install
      </Button>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </li>
  );
}

function countOf({ entries, next }: Results): string {
  if (entries.length === 0 && next === null) return "No server has that in its name. Try a shorter word.";
  return `${entries.length} ${entries.length === 1 ? "server" : "servers"}${next === null ? "" : " so far"}.`;
}

export function Registry(): ReactElement {
  const [isOpen, setOpen] = useKept("registry.open", false);
  const [query, setQuery] = useKept("registry.query", "");
  const [results, setResults] = useKept<Results | null>("registry.results", null);
  const [offer, setOffer] = useKept<InstallOffer | null>("registry.offer", null);
  const action = useAction();

  function search(event: FormEvent): void {
    event.preventDefault();
    action.run(async () => {
      setResults(null);
      setResults({ ...(await rpc({ type: "searchRegistry", query, cursor: null })), query });
    });
  }

  async function showMore(shown: Results): Promise<void> {
    const { entries, next } = await rpc({ type: "searchRegistry", query: shown.query, cursor: shown.next });
    setResults((now) => (now === shown ? { ...shown, entries: [...shown.entries, ...entries], next } : now));
  }

  function changeOffer(next: InstallOffer | null): void {
    forgetKept(FLOW_KEPT_UNDER);
    setOffer(next);
  }

  function onSaved(name: string): void {
    changeOffer(null);
    setOpen(false);
    showServerSettings(name);
  }

  return (
    <details className="entry-more" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="entry-label">Find a server in the MCP registry</summary>
      {offer && (
        <InstallFlow offer={offer} keptUnder={FLOW_KEPT_UNDER} onSaved={onSaved} onCancel={() => changeOffer(null)} />
      )}
      {isOpen && !offer && (
        <div className="stack">
          <form className="entry-paste" onSubmit={search}>
            <input
              className="input"
              aria-label="Search the registry"
              placeholder="Part of a server’s name"
              spellCheck={false}
              value={query}
              onChange={(event) => setQuery(event.target.value)}
            />
            <Button type="submit">Search</Button>
          </form>
          <RegistryAddress onChange={() => setResults(null)} />
          {results && results.entries.length > 0 && (
            <ul className="panel plain-list divided" aria-label="Registry results">
              {results.entries.map((entry, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a registry can repeat an entry, and the list only grows
                <Result key={index} entry={entry} onOpen={changeOffer} />
              ))}
            </ul>
          )}
          {action.error && <Notice tone="error">{action.error.message}</Notice>}
          <div className="cluster">
            {results?.next != null && <Button onClick={() => action.run(() => showMore(results))}>Show more</Button>}
            <p className="small muted" role="status">
              {action.pending ? "Searching…" : results && countOf(results)}
            </p>
          </div>
        </div>
      )}
    </details>
  );
}
