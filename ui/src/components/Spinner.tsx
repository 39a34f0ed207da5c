import { Loader } from "lucide-react";
import type { ReactElement } from "react";

export function Spinner(): ReactElement {
  return <Loader size={14} className="spin" aria-hidden />;
}
