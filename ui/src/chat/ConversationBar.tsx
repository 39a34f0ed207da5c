// The top of a conversation: its name, who it is with, and what can be done with it.

import { Download, Pencil, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { askChat } from "../api/chat";
import type { ProviderView } from "../api/types";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { isEnter } from "../components/keys";
import { Notice } from "../components/Notice";
import { Select } from "../components/Select";
import { ServerName, showInvisible } from "../components/ServerName";
import { useAction } from "../components/useAction";
import { useExport } from "../components/useExport";
import { navigate } from "../navigation/place";
import { ToolPicker } from "./ToolPicker";
import { useTranscript } from "./transcript";

interface ConversationBarProps {
  id: string | null;
  providers: ProviderView[];
  provider: ProviderView | undefined;
  onPick: (name: string) => void;
}

export function ConversationBar({ id, providers, provider, onPick }: ConversationBarProps): ReactElement {
  const title = useTranscript((transcript) => transcript.title);
  const isRunning = useTranscript(({ turn }) => turn.type === "running");
  const [typed, setTyped] = useState<string | null>(null);
  const [isDeleting, setDeleting] = useState(false);
  const renaming = useAction();
  const exporting = useExport(async () => (id === null ? null : askChat({ type: "export", id })));

  function rename(): void {
    if (id === null || typed === null) return;
    renaming.run(async () => {
      if (typed !== title && typed.trim() !== "") await askChat({ type: "rename", id, title: typed });
      setTyped(null);
    });
  }

  async function remove(): Promise<void> {
    if (id !== null) await askChat({ type: "delete", id });
    navigate({ conversation: null }, "composer");
  }

  return (
    <>
      <div className="chat-bar cluster">
        <h2 className={typed === null ? "chat-title" : "visually-hidden"}>
          <ServerName name={title || "New chat"} className="truncate" />
        </h2>
        {typed !== null && (
          <input
            // biome-ignore lint/a11y/noAutofocus: it takes the place of the title that was to be renamed
            autoFocus
            className="input"
            aria-label="Name of the conversation"
            value={typed}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={rename}
            onKeyDown={(event) => (isEnter(event) ? rename() : event.key === "Escape" && setTyped(null))}
          />
        )}
        <Select
          aria-label="Model or agent"
          disabled={isRunning}
          value={provider?.name ?? ""}
          onChange={(event) => onPick(event.target.value)}
        >
          {!provider && <option value="">Choose a model</option>}
          {providers.map(({ name }) => (
            <option key={name} value={name}>
              {showInvisible(name)}
            </option>
          ))}
        </Select>
        {provider && !provider.problem && <ToolPicker key={provider.name} provider={provider} />}
        {id !== null && (
          <div className="chat-actions">
            <Button variant="quiet" size="icon" aria-label="Rename" title="Rename" onClick={() => setTyped(title)}>
              <Pencil size={14} aria-hidden />
            </Button>
            <Button variant="quiet" size="icon" aria-label="Export" title="Export" onClick={exporting.start}>
              <Download size={14} aria-hidden />
            </Button>
            <Button variant="quiet" size="icon" aria-label="Delete" title="Delete" onClick={() => setDeleting(true)}>
              <Trash2 size={14} aria-hidden />
            </Button>
          </div>
        )}
      </div>
      <div className="chat-notices">
        {renaming.error && typed !== null && <Notice tone="error">{renaming.error.message}</Notice>}
        {exporting.outcome}
      </div>
      {isDeleting && (
        <Confirm
          title="Delete this conversation?"
          confirm={{ label: "Delete", danger: true, run: remove }}
          onClose={() => setDeleting(false)}
        >
          <p>
            <ServerName name={title} className="strong" /> cannot be brought back. Its calls stay in Activity.
          </p>
        </Confirm>
      )}
    </>
  );
}
