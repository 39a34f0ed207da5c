// A result's Markdown. HTML stays text, no image is fetched, and no address reaches an `href`. It loads on first use.

import { memo, type ReactElement, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { ResultLink } from "./ResultLink";
import "./Markdown.css";

interface SyntaxNode {
  type: string;
  value?: string;
  children?: SyntaxNode[];
}

/** Markdown joins the lines of a paragraph, but a tool that breaks a line means it. */
function breakLines(node: SyntaxNode): void {
  node.children &&= node.children.flatMap((child): SyntaxNode[] => {
    breakLines(child);
    if (child.type !== "text" && child.type !== "html") return [child];
    const lines = (child.value ?? "").split(/\r?\n/);
    const parts = lines.flatMap((value) => [{ type: "break" }, { type: "text", value }]).slice(1);
    return node.type === "root" ? [{ type: "paragraph", children: parts }] : parts;
  });
}

/** Every level is an h4, below the window's own headings. */
function heading(level: number): (props: { children?: ReactNode }) => ReactElement {
  return ({ children }) => <h4 data-level={level}>{children}</h4>;
}

const COMPONENTS: Components = {
  h1: heading(1),
  h2: heading(2),
  h3: heading(3),
  h4: heading(3),
  h5: heading(3),
  h6: heading(3),
  a: ({ href = "", children }) => (href.startsWith("#") ? children : <ResultLink url={href}>{children}</ResultLink>),
  img: ({ src, alt }) => <ResultLink url={String(src)}>Image{alt && `: ${alt}`}</ResultLink>,
  input: ({ checked }) => <input type="checkbox" className="checkbox" aria-label="Done" checked={checked} disabled />,
  pre: ({ children }) => <pre className="code-box">{children}</pre>,
};

const PLUGINS = [remarkGfm, () => breakLines];

/** The host judges each address when it is clicked, and says why it refuses one. */
function keepUrl(url: string): string {
  return url;
}

export default memo(function Markdown({ text }: { text: string }): ReactElement {
  return (
    <div className="markdown wraps" dir="auto">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={keepUrl}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
