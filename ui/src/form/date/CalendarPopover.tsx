// The month grid, loaded on first use. It stays inside its field, because a portal would land outside a modal dialog.

import { CalendarDate, GregorianCalendar } from "@internationalized/date";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactElement, type RefObject, useEffect, useLayoutEffect, useRef } from "react";
import { Button, Calendar, CalendarCell, CalendarGrid, Heading, I18nProvider } from "react-aria-components";
import type { DateParts } from "../../api/types";
import { localeName } from "../controls/locale";
import { isRealDate, type Moment, twoDigits } from "./moment";
import "./calendar.css";

const GAP = 4;

interface CalendarPopoverProps {
  label: string;
  anchor: RefObject<HTMLElement | null>;
  moment: Moment;
  onPick: (date: DateParts) => void;
  onClose: (refocus: boolean) => void;
}

function place(popover: HTMLElement, anchor: DOMRect): void {
  const { offsetWidth: width, offsetHeight: height } = popover;
  const fitsBelow = anchor.bottom + height + 2 * GAP <= window.innerHeight;
  popover.style.top = `${Math.max(GAP, fitsBelow ? anchor.bottom + GAP : anchor.top - GAP - height)}px`;
  popover.style.left = `${Math.max(GAP, anchor.right - width)}px`;
}

function gregorian(): GregorianCalendar {
  return new GregorianCalendar();
}

export function CalendarPopover({ label, anchor, moment, onPick, onClose }: CalendarPopoverProps): ReactElement {
  const root = useRef<HTMLDivElement>(null);
  const { year, month, day } = moment;

  useLayoutEffect(() => {
    const follow = (): void => {
      if (root.current && anchor.current) place(root.current, anchor.current.getBoundingClientRect());
    };
    const done = new AbortController();
    follow();
    window.addEventListener("scroll", follow, { capture: true, signal: done.signal });
    window.addEventListener("resize", follow, { signal: done.signal });
    return () => done.abort();
  }, [anchor]);

  useEffect(() => {
    const closeOutside = ({ type, target }: Event): void => {
      const within = type === "focusin" ? root : anchor;
      if (target instanceof Node && !within.current?.contains(target)) onClose(false);
    };
    const done = new AbortController();
    for (const type of ["pointerdown", "focusin"]) window.addEventListener(type, closeOutside, { signal: done.signal });
    return () => done.abort();
  }, [anchor, onClose]);

  return (
    <div
      ref={root}
      className="calendar"
      role="dialog"
      aria-label={label}
      tabIndex={-1}
      onKeyDownCapture={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onClose(true);
      }}
    >
      <I18nProvider locale={localeName()}>
        <Calendar
          autoFocus
          createCalendar={gregorian}
          value={isRealDate(moment) ? new CalendarDate(Number(year), Number(month), Number(day)) : null}
          onChange={(date) =>
            onPick({ year: String(date.year).padStart(4, "0"), month: twoDigits(date.month), day: twoDigits(date.day) })
          }
        >
          <div className="calendar-head">
            <Heading />
            <Button slot="previous" className="button button-quiet button-icon">
              <ChevronLeft size={16} aria-hidden />
            </Button>
            <Button slot="next" className="button button-quiet button-icon">
              <ChevronRight size={16} aria-hidden />
            </Button>
          </div>
          <CalendarGrid>{(date) => <CalendarCell date={date} className="calendar-day" />}</CalendarGrid>
        </Calendar>
      </I18nProvider>
    </div>
  );
}
