import { FileCode, FileText, type LucideIcon, MessageSquareText, Wrench } from "lucide-react";
import type { ItemKind } from "../api/types";

/** How each kind of item is shown, and what starting it is called. */
export const KINDS: Record<ItemKind, { label: string; verb: string; Icon: LucideIcon }> = {
  tool: { label: "Tool", verb: "Run", Icon: Wrench },
  prompt: { label: "Prompt", verb: "Get prompt", Icon: MessageSquareText },
  resource: { label: "Resource", verb: "Read", Icon: FileText },
  template: { label: "Resource template", verb: "Read", Icon: FileCode },
};
