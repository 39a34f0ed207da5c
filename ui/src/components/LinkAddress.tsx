import type { ReactElement } from "react";
import type { LinkModel } from "../api/types";
import { Notice } from "./Notice";
import { showInvisible } from "./ServerName";
import "./LinkAddress.css";

/** The whole URL, with the part that says whose page it is stressed, and the host's warnings about it. */
export function LinkAddress({ link }: { link: LinkModel }): ReactElement {
  return (
    <div className="link-address">
      {link.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <p className="link-url mono" dir="ltr" translate="no">
        {showInvisible(link.before)}
        <strong>{showInvisible(link.domain)}</strong>
        {showInvisible(link.after)}
      </p>
    </div>
  );
}
