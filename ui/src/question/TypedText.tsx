import { type ReactElement, useState } from "react";
import { rpc } from "../api/host";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { RawText } from "../components/RawText";
import { useAction } from "../components/useAction";

/** The way to what was typed into a question that has ended, for when its server never asks the same again. */
export function TypedText({ id }: { id: number }): ReactElement {
  const [text, setText] = useState<string | null>(null);
  const action = useAction();
  const read = (): void => action.run(async () => setText(await rpc({ type: "readTypedText", id })));
  return (
    <div className="questions-typed">
      {action.error && <Notice>{action.error.message}</Notice>}
      {text !== null && <RawText text={text} what="text" />}
      {!action.error && text === null && (
        <Button size="small" onClick={read}>
          Show what you typed
        </Button>
      )}
    </div>
  );
}
