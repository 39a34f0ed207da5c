import { useEffect, useState } from "react";
import { onReply, rpc } from "../../api/host";
import type { SavePreview, ServerDraft } from "../../api/types";
import { settleSecrets } from "./secrets";

const NOTHING: SavePreview = { approvals: [], values: [], namedSecrets: [] };

type Change = (change: (now: SavePreview) => SavePreview) => void;

/** What saving would do, kept in step with what is typed. An edit shows its approval only once it is saved. */
export function usePreview(drafts: ServerDraft[], replaces: string | null): [SavePreview, Change] {
  const [preview, setPreview] = useState(NOTHING);
  useEffect(() => {
    const adding = replaces === null;
    if (!adding) setPreview((now) => ({ ...now, approvals: [] }));
    const reply = settleSecrets(drafts).then((servers) => rpc({ type: "previewServers", servers, replaces }));
    // A half-typed entry is no error yet. Saving reports it.
    return onReply(reply, (next) => setPreview((now) => (adding ? next : { ...next, approvals: now.approvals })));
  }, [drafts, replaces]);
  return [preview, setPreview];
}
