import { Play } from "lucide-react";
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useRef } from "react";
import type { ItemKind } from "../api/types";
import { Button } from "../components/Button";
import { hasCommandKey, isEnter, shortcutLabel } from "../components/keys";
import { focusControl } from "../form/controls/focus";
import { useFocusSpot } from "../navigation/place";
import { KINDS } from "./kinds";

interface RunAreaProps {
  kind: ItemKind;
  onRun: () => void;
  /** The way to the other view of the arguments. */
  other?: { text: string; onClick: () => void };
  /** After a change of view, whose button is gone. */
  takesFocus: boolean;
  children: ReactNode;
}

/** An item's arguments, in either view, with the button and the key that start it. */
export function RunArea({ kind, onRun, other, takesFocus, children }: RunAreaProps): ReactElement {
  const area = useRef<HTMLDivElement>(null);
  useFocusSpot("arguments", () => focusFirst(area.current));
  useEffect(() => {
    if (takesFocus) focusFirst(area.current);
  }, [takesFocus]);

  function runOnShortcut(event: KeyboardEvent): void {
    // The form handles the shortcut in its own fields.
    if (!isEnter(event) || !hasCommandKey(event) || event.defaultPrevented) return;
    event.preventDefault();
    if (!event.repeat) onRun();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside
    <div ref={area} className="item-arguments stack" data-outlives-page onKeyDown={runOnShortcut}>
      {children}
      <div className="item-run cluster">
        <Button once variant="primary" onClick={onRun}>
          <Play size={13} aria-hidden />
          {KINDS[kind].verb}
        </Button>
        <span className="keys" aria-hidden>
          {shortcutLabel("Enter")}
        </span>
        {other && (
          <Button once variant="quiet" size="small" className="item-view" onClick={other.onClick}>
            {other.text}
          </Button>
        )}
      </div>
    </div>
  );
}

function focusFirst(area: HTMLElement | null): void {
  focusControl(area?.querySelector(".field") ?? area);
  document.activeElement?.scrollIntoView({ block: "nearest" });
}
