// The entry for React.

import { Component, type ComponentType, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { onElicit } from "./plain";
import { fail } from "./session";
import type { PanelProps } from "./types";

export type * from "./types";

class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidCatch(error: unknown): void {
    fail(error);
  }

  override render(): ReactNode {
    return this.state.failed ? <p role="alert">This panel stopped working.</p> : this.props.children;
  }
}

/**
 * Shows `Panel` for each question that has this `_meta.handlerType`. Call it at the top of a module, once for each
 * type in `pack.json`. It holds no React state, so calling it again, or inside a component, does no harm.
 */
export function useElicit<Content = Record<string, unknown>, Meta = Record<string, unknown>>(
  handlerType: string,
  Panel: ComponentType<PanelProps<Content, Meta>>,
): void {
  onElicit<Content, Meta>(handlerType, (element, first) => {
    const root = createRoot(element);
    function update(props: PanelProps<Content, Meta>): void {
      // At once, so that the height that is reported next is the panel's.
      flushSync(() =>
        root.render(
          <Boundary>
            <Panel {...props} />
          </Boundary>,
        ),
      );
    }
    update(first);
    return { update, unmount: (): void => root.unmount() };
  });
}
