import { type ReactElement, useEffect, useRef, useState } from "react";
import { asHostError, rpc } from "../../api/host";
import type { ConnectPreview, DiffLine } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { Spinner } from "../../components/Spinner";
import { useAction } from "../../components/useAction";
import { Approvals } from "../servers/Approvals";
import { FoundList, Reasons } from "./Found";

const LINES = {
  same: { Tag: "span", mark: " " },
  gap: { Tag: "span", mark: "⋯" },
  added: { Tag: "ins", mark: "+" },
  removed: { Tag: "del", mark: "-" },
} as const;

function Diff({ lines }: { lines: DiffLine[] }): ReactElement {
  return (
    <figure aria-label="The change">
      <pre className="connect-diff code-box" dir="ltr">
        {lines.map(({ sign, text }, index) => {
          const { Tag, mark } = LINES[sign];
          // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and have no state
          return <Tag key={index}>{`${mark} ${text}`}</Tag>;
        })}
      </pre>
    </figure>
  );
}

interface ConnectPreviewProps {
  app: string;
  /** Gets the backup's path, if one was made. */
  onConnected: (backup: string | null) => void;
  onCancel: () => void;
}

/** Shows what would change in an app's settings, and makes exactly that change. */
export function ConnectPreviewPanel({ app, onConnected, onCancel }: ConnectPreviewProps): ReactElement {
  const [wish, setWish] = useState({ moveServers: false });
  const [preview, setPreview] = useState<ConnectPreview | null>(null);
  const [refusal, setRefusal] = useState<string | null>(null);
  const connect = useAction();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);

  useEffect(() => {
    let wanted = true;
    rpc({ type: "previewConnect", app, moveServers: wish.moveServers }).then(
      (loaded) => wanted && setPreview(loaded),
      (failure: unknown) => wanted && setRefusal(asHostError(failure).message),
    );
    return () => {
      wanted = false;
    };
  }, [app, wish]);

  function look(moveServers: boolean): void {
    connect.clearError();
    setPreview(null);
    setRefusal(null);
    setWish({ moveServers });
  }

  function apply({ id, approvals }: ConnectPreview): void {
    connect.run(() => rpc({ type: "connectApp", id, approved: approvals.map(({ token }) => token) }).then(onConnected));
  }

  const failure = refusal ?? connect.error?.message;
  const again = (
    <Button size="small" onClick={() => look(wish.moveServers)}>
      Look again
    </Button>
  );
  return (
    <div className="stack">
      <h4 ref={heading} tabIndex={-1}>
        The change to {app}'s settings
      </h4>
      <label className="found-choice">
        <input
          type="checkbox"
          className="checkbox"
          checked={wish.moveServers}
          onChange={(event) => look(event.target.checked)}
        />
        Move its servers behind Midcall, so that their questions appear here
      </label>
      {!preview && !failure && <Spinner />}
      {preview && preview.diff.length > 0 && <Diff lines={preview.diff} />}
      {preview?.diff.length === 0 && <p className="muted">There is nothing to change.</p>}
      {preview && <FoundList label="Moving to Midcall" servers={preview.moving} />}
      {preview && <Reasons verb="Not moving" servers={preview.staying} />}
      {preview && preview.approvals.length > 0 && <Approvals ref={null} approvals={preview.approvals} />}
      {failure && (
        <Notice tone="error" action={again}>
          {failure}
        </Notice>
      )}
      <div className="cluster">
        {preview && preview.diff.length > 0 && (
          <Button once variant="primary" onClick={() => apply(preview)}>
            {preview.approvals.length > 0 ? "Approve and apply" : "Apply"}
          </Button>
        )}
        <Button once variant="quiet" onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
