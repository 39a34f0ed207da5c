import { createContext, type ReactElement, type ReactNode, use, useState } from "react";
import { rpc } from "../api/host";
import type { LinkModel } from "../api/types";
import { Confirm } from "../components/Confirm";
import { LinkAddress } from "../components/LinkAddress";
import { useAction } from "../components/useAction";

const InsideLink = createContext(false);

/** A link's text can say anything, so its real address is shown before it opens. */
export function ResultLink({ url, children }: { url: string; children: ReactNode }): ReactNode {
  const [link, setLink] = useState<LinkModel | null>(null);
  const read = useAction();
  // An image in a link is one link.
  if (use(InsideLink)) return children;
  return (
    <>
      <button
        type="button"
        className="text-button"
        onClick={() => read.run(() => rpc({ type: "readLink", url }).then(setLink))}
      >
        <InsideLink value>{children}</InsideLink>
      </button>
      {link && <ConfirmLink link={link} onClose={() => setLink(null)} />}
      {read.error && (
        <Confirm title="This link cannot be opened" onClose={read.clearError}>
          <p>{read.error.message}</p>
        </Confirm>
      )}
    </>
  );
}

function ConfirmLink({ link, onClose }: { link: LinkModel; onClose: () => void }): ReactElement {
  const open = (): Promise<void> => rpc({ type: "openLink", url: link.before + link.domain + link.after });
  return (
    <Confirm title="Open this link?" confirm={{ label: "Open in browser", run: open }} onClose={onClose}>
      <LinkAddress link={link} />
    </Confirm>
  );
}
