import { type ReactNode, useState } from "react";
import { DismissButton } from "./DismissButton";
import { Notice } from "./Notice";
import { ServerName } from "./ServerName";
import { useAction } from "./useAction";

/** `save` gives the path, unless the person backed out. `outcome` says where the file is, or why there is none. */
export function useExport(save: () => Promise<string | null>): { start: () => void; outcome: ReactNode } {
  const action = useAction();
  const [path, setPath] = useState<string | null>(null);

  function start(): void {
    action.run(async () => {
      setPath(null);
      setPath(await save());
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
