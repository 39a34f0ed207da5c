import { type ReactElement, useState } from "react";
import type { ReviewSetting, ToolReview } from "../../api/types";
import { Paged } from "../../components/Paged";
import { isReviewed, ToolReviewRow } from "./ToolReviewRow";

const TOOLS_PER_PAGE = 50;

interface ToolReviewsProps {
  tools: ToolReview[];
  onChange: (tool: string, setting: ReviewSetting) => void;
}

export function ToolReviews({ tools, onChange }: ToolReviewsProps): ReactElement {
  const [open, setOpen] = useState(false);
  if (tools.length === 0) return <p className="small muted">Its tools appear here once it has listed some.</p>;
  return (
    <details className="agents-reviews" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="small muted">
        Review before running: {tools.filter(isReviewed).length} of {tools.length} {tools.length > 1 ? "tools" : "tool"}
      </summary>
      {open && (
        <Paged items={tools} pageSize={TOOLS_PER_PAGE} noun="tools">
          {(tool) => <ToolReviewRow key={tool.name} tool={tool} onChange={(setting) => onChange(tool.name, setting)} />}
        </Paged>
      )}
    </details>
  );
}
