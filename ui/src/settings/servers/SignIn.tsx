// A server's sign-in on its row, and the way into the demo that has one.

import { type ReactElement, useEffect, useState } from "react";
import { rpc } from "../../api/host";
import { useHost } from "../../api/store";
import type { ServerView } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { Scopes } from "../../components/Scopes";
import { useAction } from "../../components/useAction";
import { showServerSettings } from "../../navigation/place";
import { showQuestion } from "../../question/dialogState";
import { signIn, useSignInQuestion } from "../../question/SignInFix";

export function SignInStatus({ server: { name, signIn: state } }: { server: ServerView }): ReactElement {
  const [signingIn, signingOut] = [useAction(), useAction()];
  const [warning, setWarning] = useState<string | null>(null);
  const asked = useSignInQuestion(name);
  const signedIn = state?.type === "signedIn";
  // What blocks a sign-in stands among the server's steps.
  const isBlocked = state?.type === "blocked";
  const error = isBlocked ? null : (signedIn ? signingOut : signingIn).error;

  function begin(): void {
    setWarning(null);
    if (asked) showQuestion(asked.id);
    else signingIn.run(() => signIn(name));
  }

  async function end(): Promise<void> {
    const outcome = await rpc({ type: "signOut", name });
    setWarning(outcome.type === "forgotten" ? outcome.warning : null);
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: such a failure ends with what blocked it
  useEffect(() => signingIn.clearError(), [isBlocked]);

  const label = signedIn ? "Sign out" : "Sign in";
  return (
    <>
      {state && (
        <div className="cluster small">
          {state.type === "signedIn" && `Signed in at ${state.site}`}
          {(state.type === "signedOut" || state.type === "blocked") && "Not signed in"}
          {state.type === "unreadable" && "The sign-in is in a keyring that cannot be read now."}
          <Button
            once
            size="small"
            variant={state.type === "signedOut" ? "primary" : "secondary"}
            aria-label={`${label} ${signedIn ? "of" : "to"} ${name}`}
            onClick={signedIn ? () => signingOut.run(end) : begin}
          >
            {label}
          </Button>
          {state.type === "signedIn" && state.scopes.length > 0 && <Scopes label="Scopes" scopes={state.scopes} />}
        </div>
      )}
      {error && <Notice tone="error">{error.message}</Notice>}
      {warning && <Notice tone="warning">{warning}</Notice>}
    </>
  );
}

export function SignInDemo(): ReactElement {
  const action = useAction();
  const added = useHost((host) => host.servers.some(({ demo }) => demo === "signIn"));

  async function tryIt(): Promise<void> {
    const name = await rpc({ type: "addSignInDemo" });
    showServerSettings(name);
    await signIn(name);
  }

  return (
    <>
      {!added && (
        <div className="cluster small muted">
          To see how signing in works, use a demo calendar on this computer.
          <Button size="small" onClick={() => action.run(tryIt)}>
            Try signing in
          </Button>
        </div>
      )}
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </>
  );
}
