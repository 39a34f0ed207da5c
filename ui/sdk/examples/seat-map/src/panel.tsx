import { type PanelProps, useElicit, useKeptState } from "@midcall/sdk";
import "@midcall/sdk/style.css";
import type { CSSProperties, KeyboardEvent, ReactElement } from "react";
import { type Cabin, neighbour, type Seat, seatsOf } from "./cabin";
import "./panel.css";

type Props = PanelProps<{ seat: string }, { "midcall-seats/cabin"?: Cabin }>;

function SeatMap({ meta, locale, errors, accept }: Props): ReactElement {
  const cabin = meta["midcall-seats/cabin"];
  // Midcall then shows the standard form.
  if (!cabin) throw new Error('The question has no _meta["midcall-seats/cabin"].');

  const [pickedId, setPickedId] = useKeptState<string | null>("seat", null);
  const seats = seatsOf(cabin);
  const picked = seats.find(({ id }) => id === pickedId);
  const money = new Intl.NumberFormat(locale, { style: "currency", currency: cabin.currency });
  const cost = ({ price }: Seat): string => (price > 0 ? money.format(price) : "Included");
  const cell = (row: number, place: number): CSSProperties => ({
    gridArea: `${cabin.letters.length - place} / ${row + 2}`,
  });

  function onKeyDown(event: KeyboardEvent, seat: Seat): void {
    const next = neighbour(seats, seat, event.key);
    if (next) {
      setPickedId(next.id);
      document.getElementById(`seat-${next.id}`)?.focus();
    } else if (event.key === "Enter") {
      if (seat === picked && !event.repeat) accept({ seat: seat.id });
      setPickedId(seat.id);
    } else {
      return;
    }
    event.preventDefault();
  }

  return (
    <form className="stack" onSubmit={() => picked && accept({ seat: picked.id })}>
      <div className="flight">
        <p>
          <strong>{cabin.route}</strong> <span className="muted">{cabin.flight}</span>
        </p>
        <p className="legend muted" aria-hidden="true">
          <i className="seat" /> Free <i className="seat legroom" /> Legroom <i className="seat taken" /> Taken
        </p>
      </div>

      <div className="sky">
        <div className="plane" role="radiogroup" aria-label="Seats">
          {[...cabin.letters].map(
            (letter, place) =>
              letter !== " " && (
                <span key={letter} className="mark" style={cell(-1, place)} aria-hidden="true">
                  {letter}
                </span>
              ),
          )}
          {cabin.rows.map(({ number, exit }, row) => (
            <span
              key={number}
              className={exit ? "mark row exit" : "mark row"}
              style={{ gridArea: `1 / ${row + 2} / span ${cabin.letters.length}` }}
              aria-hidden="true"
            >
              {number}
            </span>
          ))}
          {seats.map((seat) => {
            const label = [seat.id, ...(seat.taken ? ["Taken"] : [...seat.features, cost(seat)])].join(", ");
            return (
              <input
                key={seat.id}
                id={`seat-${seat.id}`}
                type="radio"
                name="seat"
                className={seat.taken ? "seat taken" : seat.legroom ? "seat legroom" : "seat"}
                style={cell(seat.row, seat.place)}
                aria-label={label}
                title={label}
                disabled={seat.taken}
                checked={seat === picked}
                data-autofocus={seat === (picked ?? seats.find(({ taken }) => !taken)) || undefined}
                onChange={() => setPickedId(seat.id)}
                onKeyDown={(event) => onKeyDown(event, seat)}
              />
            );
          })}
        </div>
      </div>

      <p className="error" role="alert">
        {errors.map(({ message }) => message).join(" ")}
      </p>
      <div className="choice actions">
        <span className={picked ? "ticket picked" : "ticket"} aria-hidden="true">
          {picked?.id ?? "–"}
        </span>
        <p>
          <strong>{picked ? picked.features.join(" · ") : "No seat picked"}</strong>
          <span className="muted">{picked ? cost(picked) : "Click a seat, or use the arrow keys"}</span>
        </p>
        <button type="submit" className="primary" disabled={!picked}>
          {picked ? `Take seat ${picked.id}` : "Take seat"}
        </button>
      </div>
    </form>
  );
}

useElicit("midcall-seats:pick-seat", SeatMap);
