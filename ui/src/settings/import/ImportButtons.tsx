import { FileInput, Import } from "lucide-react";
import { type ReactElement, useRef } from "react";
import type { ImportSource } from "../../api/types";
import { Button } from "../../components/Button";
import { fileSource } from "./sources";

export function ImportButtons({ onRead }: { onRead: (source: () => Promise<ImportSource>) => void }): ReactElement {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <div className="cluster">
      <Button size="small" onClick={() => onRead(async () => ({ type: "apps" }))}>
        <Import size={14} aria-hidden />
        Import from another app
      </Button>
      <Button size="small" onClick={() => chooser.current?.click()}>
        <FileInput size={14} aria-hidden />
        Import a file
      </Button>
      <span className="small muted">or drop one here, such as a .mcpb bundle.</span>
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
