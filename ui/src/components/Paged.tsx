import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "./Button";

interface PagedProps<T> {
  items: T[];
  pageSize: number;
  /** What the items are, in the plural. */
  noun: string;
  children: (item: T, index: number) => ReactNode;
}

/** Draws a page of items and a button for the next, so that no list is long enough to freeze the window. */
export function Paged<T>({ items, pageSize, noun, children }: PagedProps<T>): ReactElement {
  const [limit, setLimit] = useState(pageSize);
  return (
    <>
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <div>
          <Button size="small" onClick={() => setLimit(limit + pageSize)}>
            Show more {noun} ({(items.length - limit).toLocaleString()} left)
          </Button>
        </div>
      )}
    </>
  );
}
