import type { ReactElement } from "react";
import type { ReviewSetting, ToolReview } from "../../api/types";
import { Paged } from "../../components/Paged";
import { useKept } from "../../components/useKept";
import { isReviewed, ToolReviewRow } from "./ToolReviewRow";

const TOOLS_PER_PAGE = 50;

interface ToolReviewsProps {
  /** Tells this list from every other, so that it is still open when the person comes back. */
  id: string;
  tools: ToolReview[];
  onChange: (tool: string, setting: ReviewSetting) => void;
}

export function ToolReviews({ id, tools, onChange }: ToolReviewsProps): ReactElement {
  const [open, setOpen] = useKept(`reviews.${id}`, false);
  if (tools.length === 0)
    return <p className="small muted">Its tools will appear here once the server has listed them.</p>;
  return (
    <details className="agents-reviews" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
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
