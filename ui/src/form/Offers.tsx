// What memory offers for a field, under the name of each source. It is one stop for Tab, and the arrow keys move in it.

import { Fragment, type KeyboardEvent, type ReactElement, type RefObject, useEffect, useId, useState } from "react";
import type { Input } from "../api/types";
import { type Offer, textOf } from "./Recalled";
import { OneLine } from "./Summary";
import "./Offers.css";

interface OffersProps {
  /** The whole field, with these offers in it. */
  field: RefObject<HTMLElement | null>;
  label: string;
  offers: Offer[];
  current: Input | undefined;
  onPick: (input: Input) => void;
}

function useFocusWithin(element: RefObject<HTMLElement | null>): boolean {
  const [isWithin, setWithin] = useState(false);
  useEffect(() => {
    const done = new AbortController();
    const note = (target: EventTarget | null): void =>
      setWithin(target instanceof Node && element.current?.contains(target) === true);
    note(document.activeElement);
    element.current?.addEventListener("focusin", (event) => note(event.target), { signal: done.signal });
    element.current?.addEventListener("focusout", (event) => note(event.relatedTarget), { signal: done.signal });
    return () => done.abort();
  }, [element]);
  return isWithin;
}

function bySource(offers: Offer[]): Array<[string, Offer[]]> {
  const groups = new Map<string, Offer[]>();
  for (const offer of offers) groups.set(offer.source, [...(groups.get(offer.source) ?? []), offer]);
  return [...groups];
}

export function Offers({ field, label, offers, current, onPick }: OffersProps): ReactElement {
  const id = useId();
  const hasFocus = useFocusWithin(field);
  const [focused, setFocused] = useState<Offer>();
  const always = bySource(offers.filter((offer) => !offer.onFocus));
  const onFocus = bySource(offers.filter((offer) => offer.onFocus));
  const groups = hasFocus ? [...always, ...onFocus] : always;
  const shown = groups.flatMap(([, members]) => members);
  const isCurrent = (offer: Offer): boolean => JSON.stringify(offer.input) === JSON.stringify(current);
  const tabStop = shown.find((offer) => offer === focused) ?? shown.find((offer) => !isCurrent(offer));

  function move(event: KeyboardEvent<HTMLElement>): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || !tabStop) return;
    event.preventDefault();
    const buttons = [...event.currentTarget.querySelectorAll("button")];
    buttons.at((shown.indexOf(tabStop) + step) % shown.length)?.focus();
  }

  function group([source, members]: [string, Offer[]]): ReactElement {
    const sourceId = `${id}${groups.findIndex(([other]) => other === source)}`;
    return (
      <>
        <bdi id={sourceId} className="offer-source" title={source}>
          {source}
        </bdi>
        {members.map((offer, at) => (
          <button
            // biome-ignore lint/suspicious/noArrayIndexKey: two values can have the same short text
            key={at}
            type="button"
            className="truncate"
            title={textOf(offer.input, offer.text)}
            tabIndex={offer === tabStop ? 0 : -1}
            aria-current={isCurrent(offer)}
            aria-describedby={sourceId}
            onFocus={() => setFocused(offer)}
            // WebKit focuses no button on a click, so the field would lose the focus, and the offer would go.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => onPick(offer.input)}
          >
            <OneLine text={textOf(offer.input, offer.text)} />
          </button>
        ))}
      </>
    );
  }

  return (
    <div className="offers" role="toolbar" aria-label={`Offers for ${label}`} onKeyDown={move}>
      {always.map((one) => (
        <div key={one[0]} className="offer-group">
          {group(one)}
        </div>
      ))}
      {onFocus.length > 0 && (
        <div className="offer-group offer-on-focus">
          {hasFocus ? (
            onFocus.map((one) => <Fragment key={one[0]}>{group(one)}</Fragment>)
          ) : (
            <span className="truncate">Earlier answers show when you are in this field</span>
          )}
        </div>
      )}
    </div>
  );
}
