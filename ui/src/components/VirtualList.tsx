// A listbox that mounts only the rows in view, so its length costs nothing.

import {
  type ComponentProps,
  type ReactElement,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from "react";
import "./VirtualList.css";

const OVERSCAN = 4;

/** Where an arrow or page key moves from `active`, or null for any other key. */
export function rowAfterKey(key: string, active: number | null, count: number): number | null {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5 }[key];
  if (step === undefined || count === 0) return null;
  if (active === null) return step > 0 ? 0 : count - 1;
  return Math.min(count - 1, Math.max(0, active + step));
}

export function rowId(listId: string, row: number | null): string | undefined {
  return row === null ? undefined : `${listId}-${row}`;
}

interface VirtualListProps extends Omit<ComponentProps<"div">, "children"> {
  id: string;
  count: number;
  rowHeight: number;
  /** The most pixels that the list can show. Measuring instead would force a layout for each list. */
  maxHeight: number;
  /** The row that the keyboard is on, which is kept in view. */
  active: number | null;
  /** For rows that shift by themselves: the view follows the active row only when this changes. */
  activeKey?: string | null;
  isSelected: (row: number) => boolean;
  onPick: (row: number) => void;
  children: (row: number) => ReactNode;
}

export function VirtualList(props: VirtualListProps): ReactElement {
  const {
    id,
    count,
    rowHeight,
    maxHeight,
    active,
    activeKey = active,
    isSelected,
    onPick,
    children,
    className,
    ...rest
  } = props;
  const list = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);

  const revealActive = useEffectEvent(() => {
    const box = list.current;
    if (!box || active === null) return;
    const top = active * rowHeight;
    box.scrollTop = Math.max(Math.min(box.scrollTop, top), top + rowHeight - box.clientHeight);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: these say when the view follows
  useEffect(() => revealActive(), [activeKey, rowHeight]);

  const inView = Math.ceil(maxHeight / rowHeight) + 1;
  const start = Math.max(0, Math.min(topRow, count - inView) - OVERSCAN);
  const end = Math.min(count, start + inView + 2 * OVERSCAN);
  const rows = Array.from({ length: end - start }, (_, offset) => start + offset);
  if (active !== null && active < count && !rows.includes(active)) rows.push(active);

  return (
    <div
      ref={list}
      id={id}
      role="listbox"
      tabIndex={-1}
      className={`virtual-list ${className}`}
      style={{ maxHeight }}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / rowHeight))}
      {...rest}
    >
      <div style={{ height: count * rowHeight }}>
        {rows.map((row) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: keys go through aria-activedescendant
          <div
            key={row}
            id={rowId(id, row)}
            role="option"
            aria-selected={isSelected(row)}
            aria-posinset={row + 1}
            aria-setsize={count}
            data-active={row === active || undefined}
            style={{ top: row * rowHeight, height: rowHeight }}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => onPick(row)}
          >
            {children(row)}
          </div>
        ))}
      </div>
    </div>
  );
}
