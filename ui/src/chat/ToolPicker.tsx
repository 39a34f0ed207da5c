// Which tools a model or an agent has, and which of them run without a review.

import { Wrench } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { askChat } from "../api/chat";
import { asHostError, onReply } from "../api/host";
import { useHost } from "../api/store";
import type { ChatRequest, ChatServer, ChatTool, ProviderView, ToolChoice } from "../api/types";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { ServerName, showInvisible } from "../components/ServerName";
import { Switch } from "../components/Switch";

type Change = Extract<ChatRequest, { type: "chooseTools" | "allowTool" }>;

function applied(server: ChatServer, change: Change): ChatServer {
  if (server.name !== change.server) return server;
  if (change.type === "allowTool") {
    const allow = (tool: ChatTool): ChatTool =>
      tool.name === change.tool ? { ...tool, isAllowed: change.allowed } : tool;
    return { ...server, tools: server.tools.map(allow) };
  }
  const choice = change.tools;
  const choose = (tool: ChatTool): ChatTool => ({
    ...tool,
    isChosen: choice.type === "all" || choice.names.includes(tool.name),
  });
  return { ...server, choice, tools: server.tools.map(choose) };
}

/** A change shows at once. Changes are saved in order, and the list is read again after the last of them. */
function useTools(provider: string): [ChatServer[] | null, string | null, (change: Change) => void] {
  const [servers, setServers] = useState<ChatServer[] | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const [unsaved, setUnsaved] = useState(0);
  const running = useHost((host) => host.servers);
  const catalogs = useHost((host) => host.catalogs);
  const saving = useRef<Promise<unknown>>(Promise.resolve());

  // biome-ignore lint/correctness/useExhaustiveDependencies: the host's changes are the reason to read again
  useEffect(() => {
    return unsaved > 0 ? undefined : onReply(askChat({ type: "listTools", provider }), setServers);
  }, [provider, running, catalogs, unsaved]);

  function save(change: Change): void {
    setFailure(null);
    setServers((all) => all?.map((server) => applied(server, change)) ?? null);
    setUnsaved((count) => count + 1);
    saving.current = saving.current
      .then(() => askChat(change))
      .catch((error: unknown) => setFailure(asHostError(error).message))
      .finally(() => setUnsaved((count) => count - 1));
  }

  return [servers, failure, save];
}

interface ServerToolsProps {
  server: ChatServer;
  onChoose: (tools: ToolChoice) => void;
  onAllow: (tool: string, allowed: boolean) => void;
}

function ServerTools({ server: { name, choice, tools, problem }, onChoose, onAllow }: ServerToolsProps): ReactElement {
  const names = choice.type === "all" ? tools.map((tool) => tool.name) : choice.names;
  const isPartial = choice.type === "only" && names.length > 0;
  const toggle = (tool: string): void =>
    onChoose({
      type: "only",
      names: names.includes(tool) ? names.filter((other) => other !== tool) : [...names, tool],
    });
  return (
    <fieldset className="chat-tools" aria-label={showInvisible(name)}>
      <div className="chat-tool">
        <label>
          <input
            ref={(box) => {
              if (box) box.indeterminate = isPartial;
            }}
            type="checkbox"
            className="checkbox"
            aria-label={`All tools of ${showInvisible(name)}`}
            checked={choice.type === "all"}
            onChange={() => onChoose(choice.type === "all" ? { type: "only", names: [] } : { type: "all" })}
          />
          <ServerName name={name} className="strong truncate" />
        </label>
        {tools.length > 0 && <span className="small muted">Skip review</span>}
      </div>
      {problem && <p className="small danger wraps">{problem}</p>}
      <Paged items={tools} pageSize={50} noun="tools">
        {(tool) => (
          <div key={tool.name} className="chat-tool">
            <label title={tool.name}>
              <input type="checkbox" className="checkbox" checked={tool.isChosen} onChange={() => toggle(tool.name)} />
              <ServerName name={tool.title} className="truncate" />
            </label>
            <Switch
              label={`Skip the review of ${showInvisible(tool.title)}`}
              on={tool.isAllowed}
              onChange={(allowed) => onAllow(tool.name, allowed)}
            />
          </div>
        )}
      </Paged>
    </fieldset>
  );
}

export function ToolPicker({ provider: { name: provider, api } }: { provider: ProviderView }): ReactElement {
  const [servers, failure, save] = useTools(provider);
  const [isOpen, setOpen] = useState(false);
  const count = servers?.flatMap(({ tools }) => tools).filter(({ isChosen }) => isChosen).length;
  // An agent has tools of its own.
  const none = api === "ag-ui" ? "Lend tools" : "No tools";
  const label = count === undefined ? "Its tools" : count === 0 ? none : `${count} ${count === 1 ? "tool" : "tools"}`;
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <Wrench size={14} aria-hidden />
        {label}
      </Button>
      {isOpen && (
        <Confirm title={`Tools for ${showInvisible(provider)}`} onClose={() => setOpen(false)}>
          <p className="muted">
            {api === "ag-ui"
              ? "An agent has none of your tools until you tick them."
              : "It can call the ticked tools, in every conversation."}{" "}
            Each call stops for your review, unless you skip that for the tool.
          </p>
          {failure && <Notice tone="error">{failure}</Notice>}
          {servers?.length === 0 && <p>There is no server yet. Add one in Settings, or try the demo in Tools.</p>}
          <div className="chat-tool-list divided">
            {servers?.map((server) => (
              <ServerTools
                key={server.name}
                server={server}
                onChoose={(tools) => save({ type: "chooseTools", provider, server: server.name, tools })}
                onAllow={(tool, allowed) => save({ type: "allowTool", provider, server: server.name, tool, allowed })}
              />
            ))}
          </div>
        </Confirm>
      )}
    </>
  );
}
