import { FileText } from "lucide-react";
import { type ReactElement, type ReactNode, useMemo, useState } from "react";
import type { Block, ResultView } from "../api/types";
import { CopyButton } from "../components/CopyButton";
import { indentJson } from "../components/indentJson";
import { LongText } from "../components/LongText";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { ServerName } from "../components/ServerName";
import { TextBlock } from "./TextBlock";
import "./Result.css";

export type ResourceLinkBlock = Extract<Block, { type: "resourceLink" }>;
type RenderLink = (link: ResourceLinkBlock) => ReactNode;

function fileSize(bytes: number): string {
  const [size, unit] = bytes < 1e3 ? [bytes, "B"] : bytes < 1e6 ? [bytes / 1e3, "kB"] : [bytes / 1e6, "MB"];
  return `${size.toLocaleString(undefined, { maximumFractionDigits: 1 })} ${unit}`;
}

/** Only one line of JSON is indented, since it has no layout of its own. Copy always gives it as written. */
function Json({ text, what }: { text: string; what: string }): ReactElement {
  const shown = useMemo(() => (text.trimEnd().includes("\n") ? text : indentJson(text)), [text]);
  return (
    <div className="copyable">
      <CopyButton text={text} what={what} />
      <LongText text={shown} className="mono code-box" />
    </div>
  );
}

function Media({ block }: { block: Extract<Block, { type: "image" | "audio" }> }): ReactElement {
  const [broken, setBroken] = useState(false);
  if (broken) {
    return (
      <Notice tone="warning" action={<CopyButton text={block.data} what="as base64" />}>
        This {block.type} is damaged, or this system cannot read <ServerName name={block.mimeType} />.
      </Notice>
    );
  }
  const source = { src: `data:${block.mimeType};base64,${block.data}`, onError: () => setBroken(true) };
  return block.type === "image" ? (
    <img className="result-image" alt="Sent by the server" decoding="async" draggable={false} {...source} />
  ) : (
    <audio className="result-audio" aria-label="Audio sent by the server" controls preload="none" {...source} />
  );
}

interface BlockProps {
  block: Block;
  renderLink: RenderLink;
}

function BlockView({ block, renderLink }: BlockProps): ReactNode {
  switch (block.type) {
    case "text":
    case "markdown":
      return <TextBlock block={block} />;
    case "json":
      return <Json text={block.text} what="JSON" />;
    case "image":
    case "audio":
      return <Media block={block} />;
    case "resourceLink":
      return renderLink(block);
    case "resource":
      return (
        <div className="tight-stack">
          <p className="result-caption small muted">
            <FileText size={13} aria-hidden />
            <span>
              <ServerName name={block.uri} /> · <ServerName name={block.mimeType ?? "unknown type"} /> ·{" "}
              {fileSize(block.size)}
            </span>
          </p>
          {block.body ? (
            <BlockView block={block.body} renderLink={renderLink} />
          ) : (
            <p className="muted">Midcall cannot show bytes of this type.</p>
          )}
        </div>
      );
    case "message":
      return (
        <div className="tight-stack">
          <ServerName name={block.role} className="badge result-role" />
          <BlockView block={block.body} renderLink={renderLink} />
        </div>
      );
  }
}

/** `renderLink` draws a link to a resource, which only the caller knows how to read. */
export function Result({ result, renderLink }: { result: ResultView; renderLink: RenderLink }): ReactElement {
  const { structured } = result;
  // Servers are told to repeat structured content as text. Once is enough.
  const blocks = useMemo(() => {
    const repeated = structured && indentJson(structured);
    return result.blocks.filter((block) => block.type !== "json" || !repeated || indentJson(block.text) !== repeated);
  }, [result, structured]);
  if (blocks.length === 0 && structured === null) return <p className="muted">The result is empty.</p>;
  return (
    <>
      <Paged items={blocks} pageSize={20} noun="parts">
        {(block, index) => <BlockView key={index} block={block} renderLink={renderLink} />}
      </Paged>
      {structured !== null && (
        <details className="result-structured" open={blocks.length === 0}>
          <summary className="section-label">Structured content</summary>
          <Json text={structured} what="structured content" />
        </details>
      )}
    </>
  );
}
