import type { ReactElement } from "react";
import { rpc } from "../api/host";
import { useHost } from "../api/store";
import type { StorageTrouble } from "../api/types";
import { DismissButton } from "../components/DismissButton";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";

function Trouble({ id, message }: StorageTrouble): ReactElement {
  const dismiss = useAction();
  const action = <DismissButton onClick={() => dismiss.run(() => rpc({ type: "dismissStorageTrouble", id }))} />;
  return (
    <Notice tone="warning" className="notice-banner" action={action}>
      {message}
      {dismiss.error && <p className="muted">{dismiss.error.message}</p>}
    </Notice>
  );
}

/** What is wrong with a database, on every screen until it is dismissed. */
export function StorageNotices(): ReactElement | null {
  const troubles = useHost((state) => state.storage);
  if (troubles.length === 0) return null;
  return (
    <div role="status" aria-label="Storage">
      {troubles.map((trouble) => (
        <Trouble key={trouble.id} {...trouble} />
      ))}
    </div>
  );
}
