// The models and agents that Chat can talk to.

import { Plus } from "lucide-react";
import { type ReactElement, useId, useState } from "react";
import { askChat } from "../../api/chat";
import type { ProviderView } from "../../api/types";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";
import { Switch } from "../../components/Switch";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";
import { useProviders } from "../../components/useProviders";
import { navigate, type ProviderKind, useFocusSpot } from "../../navigation/place";
import { type Editing, ProviderEditor, startFrom } from "./ProviderEditor";
import { API_NAMES, SERVICES } from "./services";
import "./Providers.css";

function Row({ provider, onEdit }: { provider: ProviderView; onEdit: (editing: Editing) => void }): ReactElement {
  const { name, api, url, site, model, hasKey, proposes, problem } = provider;
  const [isRemoving, setRemoving] = useState(false);
  const switching = useAction();
  const shown = showInvisible(name);
  return (
    <div className="provider tight-stack">
      <div className="cluster">
        <ServerName name={name} className="strong truncate" />
        {api && API_NAMES[api] !== name && <span className="badge">{API_NAMES[api]}</span>}
        <div className="cluster push-end">
          {api && (
            <Button
              size="small"
              aria-label={`Edit ${shown}`}
              onClick={() =>
                onEdit({ draft: { name, isNew: false, api, url, model, key: null }, service: null, hasKey })
              }
            >
              Edit
            </Button>
          )}
          <Button size="small" variant="quiet" aria-label={`Remove ${shown}`} onClick={() => setRemoving(true)}>
            Remove
          </Button>
        </div>
      </div>
      {problem ? (
        <Notice tone="error">{problem} Correct it in mcp.json.</Notice>
      ) : (
        <p className="small muted wraps">
          <ServerName name={[model, site ?? "on this computer"].filter(Boolean).join(" · ")} />
        </p>
      )}
      {api && api !== "ag-ui" && (
        // biome-ignore lint/a11y/noLabelWithoutControl: the switch is its control
        <label className="provider-switch small">
          Suggest answers from the conversation. This sends a form’s questions to the model, in one more request.
          <Switch
            label={`Suggest answers with ${shown}`}
            on={proposes}
            onChange={(on) => switching.run(() => askChat({ type: "setProposing", name, on }))}
          />
        </label>
      )}
      {switching.error && <Notice tone="error">{switching.error.message}</Notice>}
      {isRemoving && (
        <Confirm
          title={`Remove ${shown}?`}
          confirm={{ label: "Remove", danger: true, run: () => askChat({ type: "removeProvider", name }) }}
          onClose={() => setRemoving(false)}
        >
          <p>Its key and its choice of tools are removed with it. Your conversations stay.</p>
        </Confirm>
      )}
    </div>
  );
}

export function ChatSection(): ReactElement {
  const { value: providers, failure } = useProviders();
  const [editing, setEditing] = useKept<Editing | null>("chat.editing", null);
  const [hasAdded, setAdded] = useState(false);
  const heading = useId();
  const add = (kind: ProviderKind): void =>
    setEditing(startFrom(SERVICES.find((service) => service.kind === kind) ?? SERVICES[0]));
  useFocusSpot("add:local", () => add("local"));
  useFocusSpot("add:hosted", () => add("hosted"));
  useFocusSpot("add:agent", () => add("agent"));

  const editor = editing && (
    <ProviderEditor
      editing={editing}
      onChange={(next) => setEditing((now) => now && next(now))}
      onClose={(isSaved) => {
        setAdded(isSaved && editing.draft.isNew);
        setEditing(null);
      }}
    />
  );
  // Its entry may have been taken out of mcp.json meanwhile.
  const hasRow = editing?.draft.isNew === false && providers?.some(({ name }) => name === editing.draft.name);
  return (
    <section className="stack" aria-labelledby={heading}>
      <h2 id={heading}>Chat</h2>
      <p className="small muted">
        A model or agent gets your messages, and the results of the tools that it calls. What you answer in a tool’s
        form goes only to that tool. A new chat starts with the first one here.
      </p>
      {failure && <Notice tone="error">{failure}</Notice>}
      {providers && providers.length > 0 && (
        <ul className="panel plain-list divided" aria-label="Models and agents">
          {providers.map((provider) => (
            <li key={provider.name}>
              <Row provider={provider} onEdit={setEditing} />
              {hasRow && editing.draft.name === provider.name && editor}
            </li>
          ))}
        </ul>
      )}
      {editing && providers && !hasRow && <div className="panel">{editor}</div>}
      {!editing && (
        <div className="cluster">
          {hasAdded && (
            <Button autoFocus variant="primary" onClick={() => navigate({ screen: "chat", conversation: null })}>
              Go to Chat
            </Button>
          )}
          <Button onClick={() => add("local")}>
            <Plus size={14} aria-hidden />
            Add a model or agent
          </Button>
        </div>
      )}
    </section>
  );
}
