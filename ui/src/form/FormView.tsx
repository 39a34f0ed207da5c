// Draws a form's fields. The buttons around it belong to whoever shows it.

import {
  type KeyboardEvent,
  memo,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { useStore } from "zustand";
import type { Field } from "../api/types";
import { hasCommandKey, isEnter } from "../components/keys";
import { Notice } from "../components/Notice";
import { useGradualCount } from "../components/useGradualCount";
import { focusControl } from "./controls/focus";
import { EarlierAnswers } from "./EarlierAnswers";
import { FormField } from "./FormField";
import type { FormState } from "./FormState";
import { KnownSummary } from "./KnownSummary";
import "./form.css";

/** About a screenful. */
const ROWS_PER_CHUNK = 12;
const CHUNKS_PER_FRAME = 2;
/** Roughly, in pixels: a row, and all of a dialog but its rows. Measuring would delay the first paint. */
const ROW_HEIGHT = 76;
const DIALOG_HEIGHT = 400;

/** Field indexes that share a line. */
type Row = number[];

function layOut(fields: Field[], folded: ReadonlySet<number>): Row[][] {
  const rows: Row[] = [];
  fields.forEach(({ control }, index) => {
    if (folded.has(index)) return;
    const last = rows.at(-1);
    const isDate = control.type === "date" || control.type === "dateTime";
    const followsItsLike = last?.[0] === index - 1 && fields[index - 1]?.control.type === control.type;
    if (isDate && followsItsLike) last.push(index);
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

/** Whether the summary would still be in view below this many rows. */
function fitsBelow(rows: number): boolean {
  return rows <= Math.max(0, (window.innerHeight - DIALOG_HEIGHT) / ROW_HEIGHT);
}

function fieldIn(form: HTMLElement | null, index: number | null): Element | null {
  return form?.querySelector(`[data-field="${index}"]`) ?? null;
}

/** Starts at the first unknown field. A repeated form always starts where Enter submits it. */
function focusStart(form: HTMLElement, state: FormState): void {
  const first = form.querySelector(".field");
  const unknown = fieldIn(form, state.firstUnknown());
  focusControl(unknown ?? first);
  if (unknown && unknown !== first) unknown.scrollIntoView({ block: "nearest" });
  if (!state.isRepeat() || form.querySelector(unknown ? "input:focus, textarea:focus" : "input:focus")) return;
  (form.querySelector<HTMLElement>(".summary") ?? form).focus({ preventScroll: true });
}

function plainEnterSubmits(target: EventTarget, state: FormState): boolean {
  if (target instanceof HTMLTextAreaElement) return target.value === "" && state.isRepeat();
  return target instanceof Element && target.matches("input, .form, .summary");
}

function Fields({ state, count, onSubmit, autoFocus = false }: FormViewProps): ReactElement {
  const root = useRef<HTMLDivElement>(null);
  const { messages, folded, attention } = useStore(state.outline);
  const chunks = useMemo(() => layOut(state.fields.slice(0, count), folded), [state, count, folded]);
  const [start] = useState(() => state.firstUnknown());
  const attended = useRef(attention);
  const wanted = (attention === attended.current ? null : attention?.field) ?? start;
  const needed = wanted === null ? 0 : chunks.findIndex((rows) => rows.flat().includes(wanted)) + 1;
  const mounted = useGradualCount(chunks.length, 1, CHUNKS_PER_FRAME, needed);

  // A passive effect, because a dialog around the form opens in a layout effect and cannot hold focus before.
  const takeFocus = useEffectEvent(() => root.current && focusStart(root.current, state));
  useEffect(() => {
    if (autoFocus) takeFocus();
  }, [autoFocus]);

  useLayoutEffect(() => {
    if (!attention || attention === attended.current) return;
    attended.current = attention;
    const whole = fieldIn(root.current, attention.field);
    const field = whole?.querySelector("[data-at-fault]") ?? whole;
    if (field) focusControl(field);
    const errors = root.current?.querySelector<HTMLElement>(".form-errors");
    if (!field) errors?.focus();
    (field ?? errors)?.scrollIntoView({ block: "nearest" });
  }, [attention]);

  function submitOnEnter(event: KeyboardEvent): void {
    if (!isEnter(event) || event.defaultPrevented) return;
    if (!hasCommandKey(event) && (event.shiftKey || !plainEnterSubmits(event.target, state))) return;
    event.preventDefault();
    if (!event.repeat) onSubmit();
  }

  /** Goes to what is still missing, or else to where Enter submits. A line of text is such a place already. */
  function focusAfterOffers(): void {
    const missing = state.firstMissing();
    if (missing !== null) state.moveFocusTo(missing);
    else if (!root.current?.querySelector(".text > input:focus")) root.current?.focus({ preventScroll: true });
  }

  const { known, best } = state.recalled;
  const summary = folded.size > 0 && <KnownSummary state={state} folded={folded} />;
  const summaryLeads = summary && (chunks.length > 1 || !fitsBelow(chunks[0]?.length ?? 0));
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside
    <div ref={root} className="form" tabIndex={known.size + best.length > 0 ? -1 : undefined} onKeyDown={submitOnEnter}>
      {messages.length > 0 && (
        <div className="form-errors" tabIndex={-1}>
          <Notice tone="error">{messages.join("\n")}</Notice>
        </div>
      )}
      {best.length > 0 && <EarlierAnswers state={state} onTaken={focusAfterOffers} />}
      {summaryLeads && summary}
      {chunks.slice(0, mounted).map((rows) => (
        <Chunk key={rows[0]?.[0]} state={state} rows={rows} />
      ))}
      {!summaryLeads && summary}
    </div>
  );
}

export function FormView(props: FormViewProps): ReactElement {
  return <Fields key={JSON.stringify(props.state.ref)} {...props} />;
}
