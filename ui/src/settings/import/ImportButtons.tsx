import { FileInput, FolderInput, Import } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { rpc } from "../../api/host";
import type { ImportSource } from "../../api/types";
import { Button } from "../../components/Button";
import { fileSource } from "./sources";

export function ImportButtons({ onRead }: { onRead: (source: () => Promise<ImportSource>) => void }): ReactElement {
  const chooser = useRef<HTMLInputElement>(null);

  function importProject(): void {
    rpc({ type: "chooseProject" }).then(
      (project) => project !== null && onRead(async () => ({ type: "project", project })),
      (error: unknown) => onRead(() => Promise.reject(error)),
    );
  }

  return (
    <div className="cluster">
      <Button size="small" onClick={() => onRead(async () => ({ type: "apps" }))}>
        <Import size={14} aria-hidden />
        Import from another app
      </Button>
      <Button once size="small" onClick={importProject}>
        <FolderInput size={14} aria-hidden />
        Import a project
      </Button>
      <Button size="small" onClick={() => chooser.current?.click()}>
        <FileInput size={14} aria-hidden />
        Import a file
      </Button>
      <span className="small muted">Or drop a file here, such as a .mcpb bundle.</span>
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          if (file) onRead(() => fileSource(file));
          // Or the same file could not be chosen again.
          target.value = "";
        }}
      />
    </div>
  );
}
