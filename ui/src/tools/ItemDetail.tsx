import { type ReactElement, useMemo } from "react";
import { useHost } from "../api/store";
import type { Target } from "../api/types";
import { Button } from "../components/Button";
import { LongText } from "../components/LongText";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { ServerName } from "../components/ServerName";
import { showServerSettings } from "../navigation/place";
import { Arguments } from "./Arguments";
import { CallCard } from "./CallCard";
import { ItemHeading } from "./ItemHeading";
import { entriesOf, keyOf } from "./search";

const ABSENCES = {
  connected: "no longer offers this. Pick something else, or restart the server.",
  connecting: "is connecting. This can run again in a moment.",
  disabled: "is disabled. Enable it to run this.",
  needsFolder: "needs you to choose its folder before it starts.",
  needsSignIn: "needs you to sign in before this can run.",
  failed: "has failed, so this cannot run now.",
};

function Unavailable({ server }: { server: string }): ReactElement | null {
  const state = useHost((host) => host.servers.find(({ name }) => name === server)?.state.type);
  if (!state) return null;
  const settings = (
    <Button size="small" onClick={() => showServerSettings(server)}>
      Show server
    </Button>
  );
  return (
    <Notice tone={state === "failed" ? "warning" : "info"} action={settings}>
      <ServerName name={server} /> {ABSENCES[state]}
    </Notice>
  );
}

/** One item and its calls. The calls stay when the item goes, as it does when its server crashes. */
export function ItemDetail({ target }: { target: Target }): ReactElement {
  const key = keyOf(target);
  const catalog = useHost((state) => state.catalogs.find(({ server }) => server === target.server));
  const item = useMemo(() => catalog && entriesOf(catalog).find((entry) => entry.key === key)?.item, [catalog, key]);
  const allCalls = useHost((state) => state.calls);
  const calls = allCalls.filter((call) => keyOf(call.target) === key).reverse();

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no control
    <section className="item" aria-label="Details" tabIndex={0}>
      <ItemHeading target={target} title={item?.title ?? calls[0]?.title ?? target.name} item={item} />
      <div className="item-form stack">
        {item?.description && <LongText text={item.description} firstLength={600} className="muted" />}
        {item ? <Arguments target={target} item={item} /> : <Unavailable server={target.server} />}
      </div>
      {calls.length > 0 && (
        <>
          <h3 className="item-calls-label section-label">Calls</h3>
          <div className="item-calls">
            <Paged items={calls} pageSize={10} noun="calls">
              {(call) => <CallCard key={call.id} call={call} />}
            </Paged>
          </div>
        </>
      )}
    </section>
  );
}
