// "Save as test": the button, and the notice that says how to run the test, or why the call gives none.

import { FlaskConical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { rpc } from "../api/host";
import type { SavedTest } from "../api/types";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { DismissButton } from "../components/DismissButton";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";
import "./SaveAsTest.css";

export function useSaveAsTest(id: string): { button: ReactNode; outcome: ReactNode } {
  const action = useAction();
  const [saved, setSaved] = useState<SavedTest | null>(null);

  function save(): void {
    action.run(async () => {
      setSaved(null);
      setSaved(await rpc({ type: "saveAsTest", id }));
    });
  }

  const button = (
    <Button once size="small" onClick={save}>
      <FlaskConical size={13} aria-hidden />
      Save as test
    </Button>
  );
  const outcome = action.error ? (
    <Notice tone="error" action={<DismissButton onClick={action.clearError} />}>
      No test was saved. {action.error.message}
    </Notice>
  ) : (
    saved && (
      <div role="status">
        <Notice action={<DismissButton onClick={() => setSaved(null)} />}>
          <div className="saved-test">
            <p>The test is saved. Run it with:</p>
            <p className="saved-test-command">
              <code>{saved.command}</code>
              <CopyButton text={saved.command} what="the test's command" />
            </p>
            {!saved.checksWording && (
              <p>
                It will not notice a reworded question, because Activity did not keep their words. For a test that does,
                run the tool in this window and save that call.
              </p>
            )}
            {saved.variables.length > 0 && (
              <p>
                It leaves out secrets, and any values that Activity did not keep. It fails until you set{" "}
                <code>{saved.variables.join(", ")}</code> in its environment.
              </p>
            )}
          </div>
        </Notice>
      </div>
    )
  );
  return { button, outcome };
}
