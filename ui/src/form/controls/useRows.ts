import { type RefObject, useLayoutEffect, useRef, useState } from "react";
import { useGradualCount } from "../../components/useGradualCount";
import { focusControl } from "./focus";

const ROWS_PER_FRAME = 50;

interface Rows<Root> {
  /** For the element whose children are the rows, and then the button that adds one. */
  root: RefObject<Root | null>;
  keys: number[];
  /** How many rows to draw so far. */
  mounted: number;
  noteAdded: () => void;
  noteRemoved: (row: number) => void;
}

/** The keys and the focus of rows that can be added and removed. */
export function useRows<Root extends HTMLElement>(count: number): Rows<Root> {
  const fresh = (): number[] => Array.from({ length: count }, (_, row) => row);
  // Rows hold state of their own, such as a half-typed time, so each keeps its key when one above is removed.
  const [keys, setKeys] = useState(fresh);
  if (keys.length !== count) setKeys(fresh());
  const [focusRequest, setFocusRequest] = useState<{ row: number } | null>(null);
  const root = useRef<Root>(null);
  const mounted = useGradualCount(count, ROWS_PER_FRAME, ROWS_PER_FRAME, (focusRequest?.row ?? 0) + 1);

  useLayoutEffect(() => {
    if (!focusRequest) return;
    const row = root.current?.children[focusRequest.row];
    focusControl(row);
    row?.scrollIntoView({ block: "nearest" });
  }, [focusRequest]);

  return {
    root,
    keys,
    mounted,
    noteAdded() {
      setKeys([...keys, (keys.at(-1) ?? -1) + 1]);
      setFocusRequest({ row: count });
    },
    noteRemoved(removed) {
      setKeys(keys.filter((_, row) => row !== removed));
      setFocusRequest({ row: removed });
    },
  };
}
