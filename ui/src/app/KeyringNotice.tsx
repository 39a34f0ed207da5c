import type { ReactElement } from "react";
import { rpc } from "../api/host";
import { useHost } from "../api/store";
import type { KeyringTrouble } from "../api/types";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";

function consequence(inMemory: number): string {
  if (inMemory === 0)
    return "Your secrets and sign-ins are untouched. Servers that need them will wait until it is available.";
  const [subject, it] = inMemory === 1 ? ["1 secret is", "it"] : [`${inMemory} secrets are`, "them"];
  return `${subject} held in memory only, until you quit Midcall. Unlock or start the keyring before then to keep ${it}.`;
}

function Trouble({ message, inMemory }: KeyringTrouble): ReactElement {
  const retry = useAction();
  const action = (
    <Button size="small" onClick={() => retry.run(() => rpc({ type: "retryKeyring" }))}>
      {retry.pending ? "Retrying…" : "Retry"}
    </Button>
  );
  return (
    <Notice tone="warning" className="notice-banner" action={action}>
      {retry.error && "The keyring is still unavailable. "}
      {message}
      <p className="muted">{consequence(inMemory.length)}</p>
    </Notice>
  );
}

/** Shown on every screen while the keyring is locked or missing. */
export function KeyringNotice(): ReactElement | null {
  const trouble = useHost((state) => state.keyring);
  return (
    trouble && (
      <div role="status" aria-label="Keyring">
        <Trouble key={trouble.message} {...trouble} />
      </div>
    )
  );
}
