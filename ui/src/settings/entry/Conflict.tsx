import type { ReactElement } from "react";
import type { Version } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";

interface ConflictProps {
  message: string;
  onChoose: (version: Version) => void;
}

/** The editor and the file have changed the same thing. Choosing fills in the editor, and saves nothing. */
export function Conflict({ message, onChoose }: ConflictProps): ReactElement {
  return (
    <Notice tone="error">
      <div className="stack">
        <p>{message} Choose a version, then save again. All other changes are kept.</p>
        <div className="cluster">
          <Button once size="small" onClick={() => onChoose("editor")}>
            Keep my version
          </Button>
          <Button once size="small" onClick={() => onChoose("file")}>
            Use the file's version
          </Button>
        </div>
      </div>
    </Notice>
  );
}
