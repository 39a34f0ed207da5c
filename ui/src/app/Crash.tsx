import type { ReactElement } from "react";
import { Button } from "../components/Button";
import { EmptyState } from "../components/EmptyState";

export function Crash({ cause }: { cause: string }): ReactElement {
  return (
    <div className="app-crash" role="alert">
      <EmptyState title="This could not be shown" action={<Button onClick={() => location.reload()}>Reload</Button>}>
        {cause}
        <br />
        Reloading keeps your servers, calls and questions.
      </EmptyState>
    </div>
  );
}
