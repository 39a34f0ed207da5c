import { type ReactNode, useState } from "react";
import { rpc } from "../api/host";
import type { ActivityFilter } from "../api/types";
import { DismissButton } from "../components/DismissButton";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { useAction } from "../components/useAction";

/** Exports one call, or without `id` all that match. `outcome` says where the file is, or why there is none. */
export function useExport(id: string | null, filter: ActivityFilter): { start: () => void; outcome: ReactNode } {
  const action = useAction();
  const [path, setPath] = useState<string | null>(null);

  function start(): void {
    action.run(async () => {
      setPath(null);
      setPath(await rpc({ type: "exportActivity", id, filter }));
    });
  }

  const outcome = action.error ? (
    <Notice tone="error" action={<DismissButton onClick={action.clearError} />}>
      {action.error.message}
    </Notice>
  ) : (
    path !== null && (
      <div role="status">
        <Notice action={<DismissButton onClick={() => setPath(null)} />}>
          Exported to <ServerName name={path} />
        </Notice>
      </div>
    )
  );
  return { start, outcome };
}
