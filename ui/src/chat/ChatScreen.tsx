// The conversations, and the one that is open.

import { type ReactElement, useCallback, useLayoutEffect } from "react";
import type { ProviderView } from "../api/types";
import { Button } from "../components/Button";
import { EmptyState } from "../components/EmptyState";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { useKept } from "../components/useKept";
import { useProviders } from "../components/useProviders";
import { navigate, usePlace } from "../navigation/place";
import { offerDock } from "../question/dock";
import { Composer } from "./Composer";
import { ConversationBar } from "./ConversationBar";
import { ConversationList } from "./ConversationList";
import { NoProvider } from "./NoProvider";
import { TranscriptView } from "./TranscriptView";
import { follow, useTranscript } from "./transcript";
import "./Chat.css";

function Beginning({ provider: { name, site } }: { provider: ProviderView }): ReactElement {
  return (
    <EmptyState title="What would you like to do?">
      With the demo server, try “Plan a 5-day trip”. Your messages and the tools’ results go to{" "}
      <ServerName name={name} />
      {site === null ? " on this computer" : <ServerName name={` at ${site}`} />}.
    </EmptyState>
  );
}

function Conversation({ id, providers }: { id: string | null; providers: ProviderView[] }): ReactElement {
  const failure = useTranscript((transcript) => transcript.failure);
  const lastUsed = useTranscript((transcript) => transcript.provider);
  const [picked, pick] = useKept<string | null>(`chat.provider.${id}`, null);
  // One that has been removed is not replaced by another, which the person may not want to have this conversation.
  const wanted = picked ?? lastUsed;
  const provider = providers.find(({ name }) => name === wanted) ?? (id === null ? providers[0] : undefined);
  const dock = useCallback((element: HTMLElement | null) => (id && element ? offerDock(id, element) : undefined), [id]);

  if (failure !== null) {
    return (
      <EmptyState
        title="This conversation cannot be opened"
        action={<Button onClick={() => navigate({ conversation: null })}>Start a new one</Button>}
      >
        {failure}
      </EmptyState>
    );
  }
  return (
    <>
      <ConversationBar key={id} id={id} providers={providers} provider={provider} onPick={pick} />
      {provider?.problem && (
        <Notice tone="error" className="notice-banner">
          <ServerName name={provider.name} /> cannot be used. {provider.problem} Correct it in mcp.json.
        </Notice>
      )}
      {id === null ? (
        provider && <Beginning provider={provider} />
      ) : (
        <TranscriptView key={`t${id}`} id={id} provider={provider?.name} />
      )}
      <div ref={dock} className="chat-dock" />
      <Composer id={id} provider={provider?.name} needsChoice={!provider && (id === null || wanted !== null)} />
    </>
  );
}

export function ChatScreen(): ReactElement {
  const id = usePlace("conversation");
  const { value: providers, failure } = useProviders();
  useLayoutEffect(() => follow(id), [id]);
  const hasNone = providers?.length === 0 && id === null;
  return (
    <div className="chat">
      <ConversationList shown={id} hidesIfEmpty={hasNone} />
      <div className="chat-main">
        {failure && (
          <Notice tone="error" className="notice-banner">
            {failure}
          </Notice>
        )}
        {hasNone ? <NoProvider /> : (providers || failure) && <Conversation id={id} providers={providers ?? []} />}
      </div>
    </div>
  );
}
