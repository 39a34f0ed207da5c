import type { ReactElement } from "react";
import type { About } from "../../api/types";
import "./Install.css";

/** All of it is the publisher's own claim. */
export function AboutFacts({ about, children }: { about: About; children: ReactElement }): ReactElement {
  return (
    <div className="install-about">
      {children}
      <p className="small muted">{[about.publisher, about.version].filter(Boolean).join(" · ")}</p>
      {about.description && <p dir="auto">{about.description}</p>}
    </div>
  );
}
