import type { ReactElement } from "react";
import type { CatalogItem, Target } from "../api/types";
import { ServerName } from "../components/ServerName";
import { KINDS } from "./kinds";

export function ItemHeading({
  target,
  title,
  item,
}: {
  target: Target;
  title: string;
  item?: CatalogItem;
}): ReactElement {
  return (
    <div className="item-heading">
      <div className="cluster">
        <h2>
          <ServerName name={title} />
        </h2>
        {item?.hasApp && <span className="badge">Has an app</span>}
        {item?.readOnly && <span className="badge">Read-only</span>}
        {item?.destructive && <span className="badge badge-danger">Destructive</span>}
      </div>
      <p className="small muted">
        {KINDS[target.kind].label} from <ServerName name={target.server} />
        {target.name !== title && (
          <>
            {" · "}
            <ServerName name={target.name} />
          </>
        )}
      </p>
    </div>
  );
}
