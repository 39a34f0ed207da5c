// The cabin that a server describes in `_meta["midcall-seats/cabin"]`.

export interface Cabin {
  flight: string;
  route: string;
  /** An ISO 4217 code. */
  currency: string;
  /** The seat letters from the left window to the right one, with a space for each aisle: "ABC DEF". */
  letters: string;
  rows: Row[];
}

interface Row {
  number: number;
  /** The letters of the seats that cannot be picked. */
  taken?: string;
  price?: number;
  legroom?: boolean;
  exit?: boolean;
}

export interface Seat {
  /** The answer, such as "12A". */
  id: string;
  /** Indexes into `rows` and `letters`. */
  row: number;
  place: number;
  taken: boolean;
  legroom: boolean;
  price: number;
  features: string[];
}

function position(letters: string, place: number): string {
  if (place === 0 || place === letters.length - 1) return "Window";
  return letters[place - 1] === " " || letters[place + 1] === " " ? "Aisle" : "Middle";
}

export function seatsOf({ letters, rows }: Cabin): Seat[] {
  return rows.flatMap(({ number, taken = "", price = 0, legroom = false, exit }, row) =>
    [...letters].flatMap((letter, place) => {
      if (letter === " ") return [];
      const features = [position(letters, place), ...(legroom ? ["Extra legroom"] : []), ...(exit ? ["Exit row"] : [])];
      return [{ id: `${number}${letter}`, row, place, taken: taken.includes(letter), legroom, price, features }];
    }),
  );
}

/** Steps in rows and places. The nose points left, which puts the left window at the bottom. */
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Where a key leads: the nearest free seat that way, in a straight line if there is one. Nothing for other keys. */
export function neighbour(seats: Seat[], from: Seat, key: string): Seat | undefined {
  const arrow = ARROWS[key];
  if (!arrow) return undefined;
  const ahead = (seat: Seat): number => (seat.row - from.row) * arrow[0] + (seat.place - from.place) * arrow[1];
  const aside = (seat: Seat): number => Math.abs(arrow[0] ? seat.place - from.place : seat.row - from.row);
  const candidates = seats.filter((seat) => !seat.taken && ahead(seat) > 0);
  return candidates.sort((one, other) => aside(one) - aside(other) || ahead(one) - ahead(other))[0] ?? from;
}
