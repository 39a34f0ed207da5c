// A date, or a date and a time, as segments in the locale's order. React Aria's own field would turn 31 February into
// the 28th and report a half-typed date as empty.

import { CalendarDays } from "lucide-react";
import { Fragment, lazy, type ReactElement, Suspense, useRef, useState } from "react";
import type { Input } from "../../api/types";
import { Button } from "../../components/Button";
import { ariaOf, type ControlProps } from "../controls/control";
import { focusControl } from "../controls/focus";
import { dateSegments, type Segment, timeSegments, usesTwelveHours, zoneName } from "../controls/locale";
import { inputOf, isFinerThanSegments, type Moment, momentOf, now, offsetsFor, readMoment, withHour } from "./moment";
import { NumberSegment, PeriodSegment } from "./Segments";
import { WhichTime } from "./WhichTime";
import "./date.css";

const loadCalendar = (): Promise<typeof import("./CalendarPopover")> => import("./CalendarPopover");
const CalendarPopover = lazy(async () => ({ default: (await loadCalendar()).CalendarPopover }));

const HAS_ZONE = /(Z|[+-]\d\d:\d\d)$/i;

const RANGES = {
  year: { min: 1, max: 9999, placeholder: "yyyy" },
  month: { min: 1, max: 12, placeholder: "mm" },
  day: { min: 1, max: 31, placeholder: "dd" },
  hour: { min: 0, max: 23, placeholder: "––" },
  minute: { min: 0, max: 59, placeholder: "––" },
  second: { min: 0, max: 59, placeholder: "––" },
};

export function DateControl(props: ControlProps<"date" | "dateTime">): ReactElement {
  const { control, input, onChange, id, label, describedBy, invalid } = props;
  const withTime = control.type === "dateTime";
  const root = useRef<HTMLFieldSetElement>(null);
  const calendarButton = useRef<HTMLButtonElement>(null);
  const [calendarOpen, setCalendarOpen] = useState(false);
  // The host's input has a 24-hour clock, which cannot hold "PM, hour not typed yet".
  const [typed, setTyped] = useState<{ input: Input; moment: Moment } | null>(null);
  const moment = typed && typed.input === input ? typed.moment : momentOf(input, withTime);
  const [hasSeconds, setHasSeconds] = useState(false);
  const [refusedPaste, setRefusedPaste] = useState(false);
  if (!hasSeconds && Number(moment.second) > 0) setHasSeconds(true);

  function change(next: Moment): void {
    const nextInput = inputOf(next, withTime);
    setTyped({ input: nextInput, moment: next });
    setRefusedPaste(false);
    onChange(nextInput);
  }

  function takeWhole(text: string): boolean {
    const whole = readMoment(text, withTime, moment);
    if (!whole) return false;
    if (!withTime || !isFinerThanSegments(text)) change(whole);
    else if (HAS_ZONE.test(text.trim())) {
      setRefusedPaste(false);
      onChange({ type: "text", text: text.trim().replace(" ", "T") });
    } else setRefusedPaste(true);
    return true;
  }

  function closeCalendar(refocus: boolean): void {
    if (refocus) calendarButton.current?.focus();
    setCalendarOpen(false);
  }

  function segment({ name, before }: Segment, at: number): ReactElement {
    const shared = {
      id: at === 0 ? id : undefined,
      "data-segment": name,
      ...ariaOf({ ...props, label: `${label}, ${name === "period" ? "AM or PM" : name}` }),
    };
    return (
      <Fragment key={name}>
        {before && <span aria-hidden>{before}</span>}
        {name === "period" ? (
          <PeriodSegment
            pm={moment.pm}
            data-idle={moment.hour === "" || undefined}
            onValue={(pm) => change({ ...moment, pm })}
            {...shared}
          />
        ) : (
          <NumberSegment
            value={moment[name]}
            start={() => (name === "minute" || name === "second" ? "00" : now()[name])}
            onValue={(value) => {
              const ofTwentyFour = name === "hour" && (Number(value) > 12 || value === "00");
              change(ofTwentyFour ? withHour(moment, value) : { ...moment, [name]: value });
            }}
            onWhole={takeWhole}
            onUnreadable={() => setRefusedPaste(true)}
            {...RANGES[name]}
            {...(name === "hour" && usesTwelveHours() && { min: 1, max: 12 })}
            {...shared}
          />
        )}
      </Fragment>
    );
  }

  const time = withTime ? timeSegments().filter(({ name }) => name !== "second" || hasSeconds) : [];
  const offsets = withTime ? offsetsFor(moment) : [];
  return (
    <div>
      <fieldset
        ref={root}
        className="input date"
        dir="ltr"
        aria-label={label}
        data-kind={control.type}
        data-invalid={invalid || undefined}
        onMouseDown={(event) => {
          if (event.target instanceof Element && event.target.closest("input, button, .calendar")) return;
          event.preventDefault();
          focusControl(root.current);
        }}
      >
        {[...dateSegments(), ...time].map(segment)}
        <span className="date-zone truncate">{withTime && zoneName()}</span>
        <Button
          ref={calendarButton}
          variant="quiet"
          size="icon"
          aria-label={`Calendar for ${label}`}
          aria-haspopup="dialog"
          aria-expanded={calendarOpen}
          onPointerEnter={loadCalendar}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => (calendarOpen ? closeCalendar(true) : setCalendarOpen(true))}
        >
          <CalendarDays size={16} aria-hidden />
        </Button>
        {calendarOpen && (
          <Suspense>
            <CalendarPopover
              label={`Calendar for ${label}`}
              anchor={root}
              moment={moment}
              onPick={(date) => {
                change({ ...moment, ...date });
                const hour = moment.hour ? null : root.current?.querySelector<HTMLElement>("[data-segment=hour]");
                hour?.focus();
                closeCalendar(!hour);
              }}
              onClose={closeCalendar}
            />
          </Suspense>
        )}
      </fieldset>
      {offsets.length > 1 && (
        <WhichTime
          id={id}
          label={label}
          describedBy={describedBy}
          offsets={offsets}
          chosen={moment.offset}
          onChoose={(offset) => change({ ...moment, offset })}
        />
      )}
      {refusedPaste && (
        <p className="date-refusal small danger" role="alert">
          That was not pasted. Paste {withTime ? "a date and time like 2031-04-28 09:30" : "a date like 2031-04-28"}.
        </p>
      )}
    </div>
  );
}
