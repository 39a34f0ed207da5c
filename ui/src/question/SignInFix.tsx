// The one setting that gets a server's sign-in past the check that stopped it.

import type { ReactElement } from "react";
import { asHostError, rpc } from "../api/host";
import { useHost } from "../api/store";
import type { QuestionView, SignInSetting } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";
import { showServerSettings } from "../navigation/place";

const LABELS: Record<SignInSetting["type"], string> = {
  assumePkce: "Assume PKCE",
  issuer: "Trust this issuer",
  resource: "Allow this resource",
  noResource: "Leave the resource out",
};

/** Resolves when the question has ended. Backing out of it is no failure. */
export async function signIn(name: string): Promise<void> {
  try {
    await rpc({ type: "signIn", name });
  } catch (failure) {
    const { code } = asHostError(failure);
    if (code !== "signIn" && code !== "gone") throw failure;
  }
}

export function useSignInQuestion(name: string): QuestionView | undefined {
  return useHost((host) => host.questions.find(({ server, body }) => server === name && body.type === "signIn"));
}

export function SignInFix({ server, setting }: { server: string; setting: SignInSetting }): ReactElement {
  const action = useAction();
  const asked = useSignInQuestion(server);

  async function apply(): Promise<void> {
    // The restart would withdraw it, which would be told as a loss.
    if (asked) await rpc({ type: "answer", id: asked.id, attempt: asked.attempt, answer: { type: "cancel" } });
    await rpc({ type: "setSignIn", name: server, setting });
    // The restart takes this button away. The server's row says what is in the way next.
    signIn(server).catch(() => showServerSettings(server));
  }

  return (
    <>
      <div className="cluster small">
        <AnswerButton once size="small" onClick={() => action.run(apply)}>
          {LABELS[setting.type]}
        </AnswerButton>
        <span className="muted">This counts for this server only.</span>
      </div>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </>
  );
}
