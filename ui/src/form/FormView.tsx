// Draws a form's fields. The buttons around it belong to whoever shows it.

import {
  type KeyboardEvent,
  memo,
  type ReactElement,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useSyncExternalStore,
} from "react";
import type { Field } from "../api/types";
import { Notice } from "../components/Notice";
import { focusControl, hasCommandKey, isEnter } from "./events";
import { FormField } from "./FormField";
import type { FormState } from "./FormState";
import { useGradualCount } from "./useGradualCount";
import "./form.css";

/** About a screenful. */
const ROWS_PER_CHUNK = 12;
const CHUNKS_PER_FRAME = 2;

/** Field indexes that share a line. */
type Row = number[];

function layOut(fields: Field[]): Row[][] {
  const rows: Row[] = [];
  fields.forEach(({ control }, index) => {
    const last = rows.at(-1);
    const isDate = control.type === "date" || control.type === "dateTime";
    if (isDate && last?.length === 1 && fields[index - 1]?.control.type === control.type) last.push(index);
    else rows.push([index]);
  });
  const chunks: Row[][] = [];
  for (let at = 0; at < rows.length; at += ROWS_PER_CHUNK) chunks.push(rows.slice(at, at + ROWS_PER_CHUNK));
  return chunks;
}

const Chunk = memo(function Chunk({ state, rows }: { state: FormState; rows: Row[] }): ReactElement {
  return (
    <div className="form-chunk">
      {rows.map((row) => {
        const [first = 0] = row;
        if (row.length === 1) return <FormField key={first} state={state} index={first} />;
        return (
          <div key={first} className="form-pair" data-control={state.fields[first]?.control.type}>
            {row.map((index) => (
              <FormField key={index} state={state} index={index} />
            ))}
          </div>
        );
      })}
    </div>
  );
});

interface FormViewProps {
  state: FormState;
  /** How many of the first fields to draw. All, by default. */
  count?: number;
  onSubmit: () => void;
  autoFocus?: boolean;
}

function Fields({ state, count, onSubmit, autoFocus = false }: FormViewProps): ReactElement {
  const root = useRef<HTMLDivElement>(null);
  const chunks = useMemo(() => layOut(state.fields.slice(0, count)), [state, count]);
  const rejection = useSyncExternalStore(state.watchRejection, state.rejection);
  const focusedRejection = useRef(rejection);
  const firstError = rejection === focusedRejection.current ? null : (rejection?.firstField ?? null);
  const needed = firstError === null ? 0 : chunks.findIndex((rows) => rows.flat().includes(firstError)) + 1;
  const mounted = useGradualCount(chunks.length, 1, CHUNKS_PER_FRAME, needed);

  // A passive effect, because a dialog around the form opens in a layout effect and cannot hold focus before.
  useEffect(() => {
    if (autoFocus) focusControl(root.current?.querySelector(".field"));
  }, [autoFocus]);

  useLayoutEffect(() => {
    if (!rejection || rejection === focusedRejection.current) return;
    focusedRejection.current = rejection;
    const field = root.current?.querySelector(`[data-field="${rejection.firstField}"]`);
    if (field) focusControl(field);
    const summary = root.current?.querySelector<HTMLElement>(".form-errors");
    if (!field) summary?.focus();
    (field ?? summary)?.scrollIntoView({ block: "nearest" });
  }, [rejection]);

  function submitOnEnter(event: KeyboardEvent): void {
    if (!isEnter(event) || event.defaultPrevented) return;
    if (!hasCommandKey(event) && (event.shiftKey || !(event.target instanceof HTMLInputElement))) return;
    event.preventDefault();
    if (!event.repeat) onSubmit();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside
    <div ref={root} className="form" onKeyDown={submitOnEnter}>
      {rejection && rejection.messages.length > 0 && (
        <div className="form-errors" tabIndex={-1}>
          <Notice tone="error">{rejection.messages.join("\n")}</Notice>
        </div>
      )}
      {chunks.slice(0, mounted).map((rows) => (
        <Chunk key={rows[0]?.[0]} state={state} rows={rows} />
      ))}
    </div>
  );
}

export function FormView(props: FormViewProps): ReactElement {
  return <Fields key={JSON.stringify(props.state.ref)} {...props} />;
}
