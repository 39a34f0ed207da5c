import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from "react";
import { rpc } from "../api/host";
import type { LinkModel } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { Button } from "../components/Button";
import { GuardContext, useGuard } from "../components/guard";
import { LinkAddress } from "../components/LinkAddress";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { useAction } from "../components/useAction";

interface PanelLinkProps {
  pack: string;
  link: LinkModel;
  onDone: (opened: boolean) => void;
}

/** The consent for a page that a panel wants opened. It has a guard of its own, since the panel chooses the moment. */
function PanelLink({ pack, link, onDone }: PanelLinkProps): ReactElement {
  const url = link.before + link.domain + link.after;
  const guard = useGuard(url);
  const action = useAction();
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current?.focus(), []);

  return (
    <section
      ref={section}
      className="panel-link"
      aria-label="Open a page"
      tabIndex={-1}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onDone(false);
      }}
    >
      <div className="panel-link-text stack">
        <p>
          <ServerName name={pack} className="strong" /> asks you to open a page on{" "}
          <ServerName name={link.domain} className="strong" />
        </p>
        <LinkAddress link={link} />
        {action.error && <Notice tone="error">{action.error.message}</Notice>}
      </div>
      <div className="cluster push-end">
        <Button onClick={() => onDone(false)}>Don’t open</Button>
        <GuardContext value={guard}>
          <AnswerButton
            variant="primary"
            onClick={() => action.run(() => rpc({ type: "openLink", url }).then(() => onDone(true)))}
          >
            Open in browser
          </AnswerButton>
        </GuardContext>
      </div>
    </section>
  );
}

/** What to show while a frame waits for that consent, and the way to ask for it. That says whether the page opened. */
export function useLinkConsent(
  pack: string,
  isParked: boolean,
): [ReactElement | null, (link: LinkModel) => Promise<boolean>] {
  const [request, setRequest] = useState<{ link: LinkModel; settle: (opened: boolean) => void } | null>(null);
  const [ask] = useState(() => (link: LinkModel) => new Promise<boolean>((settle) => setRequest({ link, settle })));

  function finish(opened: boolean): void {
    request?.settle(opened);
    setRequest(null);
  }

  useLayoutEffect(() => {
    if (isParked && request) finish(false);
  });

  return [request && <PanelLink pack={pack} link={request.link} onDone={finish} />, ask];
}
