import { FileText } from "lucide-react";
import { type ReactElement, type ReactNode, useMemo, useState } from "react";
import type { Block, ResultView } from "../api/types";
import { CopyButton } from "../components/CopyButton";
import { indentJson, isSameJson } from "../components/indentJson";
import { LongText } from "../components/LongText";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { ServerName } from "../components/ServerName";
import { fileSize } from "./fileSize";
import { TextBlock } from "./TextBlock";
import "./Result.css";

export type ResourceLinkBlock = Extract<Block, { type: "resourceLink" }>;
type RenderLink = (link: ResourceLinkBlock) => ReactNode;

/** Only one line of JSON is indented, since it has no layout of its own. Copy always gives it as written. */
function Json({ text, what }: { text: string; what: string }): ReactElement {
  const isOneLine = useMemo(() => !text.trimEnd().includes("\n"), [text]);
  return (
    <div className="copyable">
      <CopyButton text={text} what={what} />
      <LongText text={text} layOut={isOneLine ? indentJson : undefined} className="mono code-box" />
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

function Structured({ text, startsOpen }: { text: string; startsOpen: boolean }): ReactElement {
  const [wasOpened, setWasOpened] = useState(startsOpen);
  return (
    <details className="result-structured" open={startsOpen} onToggle={() => setWasOpened(true)}>
      <summary className="section-label">Structured content</summary>
      {wasOpened && <Json text={text} what="structured content" />}
    </details>
  );
}

/** `renderLink` draws a link to a resource, which only the caller knows how to read. */
export function Result({ result, renderLink }: { result: ResultView; renderLink: RenderLink }): ReactElement {
  const { structured } = result;
  // Servers are told to repeat structured content as text. Once is enough.
  const blocks = useMemo(
    () => result.blocks.filter((block) => block.type !== "json" || !structured || !isSameJson(block.text, structured)),
    [result, structured],
  );
  if (blocks.length === 0 && structured === null) return <p className="muted">The result is empty.</p>;
  return (
    <>
      <Paged items={blocks} pageSize={20} noun="parts">
        {(block, index) => <BlockView key={index} block={block} renderLink={renderLink} />}
      </Paged>
      {structured !== null && <Structured text={structured} startsOpen={blocks.length === 0} />}
    </>
  );
}
