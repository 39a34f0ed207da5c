import type { ReactElement } from "react";
import "./PageBar.css";

interface PageBarProps<Page extends string> {
  title: string;
  /** Each page with its label, in order. */
  pages: ReadonlyArray<readonly [Page, string]>;
  shown: Page;
  onShow: (page: Page) => void;
}

/** The top of a screen that has several pages: its title, and a button for each page. */
export function PageBar<Page extends string>({ title, pages, shown, onShow }: PageBarProps<Page>): ReactElement {
  return (
    <div className="page-bar cluster">
      <h1>{title}</h1>
      <nav aria-label={title}>
        {pages.map(([page, label]) => (
          <button
            key={page}
            type="button"
            className="link-row"
            aria-current={page === shown ? "page" : undefined}
            onClick={() => onShow(page)}
          >
            {label}
          </button>
        ))}
      </nav>
    </div>
  );
}
