// The header of Midcall's own questions. No server's question can get it, so none can pass for one.

import type { ReactElement, ReactNode } from "react";
import "./OwnHeader.css";

export interface OwnHeading {
  /** Follows "Midcall: ". */
  title: string;
  /** Stands in for the question's message. */
  detail: ReactNode;
}

export function OwnHeader(props: OwnHeading & { titleId: string; detailId: string }): ReactElement {
  return (
    <div className="own-header">
      <h2 id={props.titleId}>Midcall: {props.title}</h2>
      <p id={props.detailId}>{props.detail}</p>
    </div>
  );
}
