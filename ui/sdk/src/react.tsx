// The entry for React.

import {
  Component,
  type ComponentType,
  type Dispatch,
  type ReactNode,
  type SetStateAction,
  useCallback,
  useState,
  useSyncExternalStore,
} from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { keep, keptNow, watchKept } from "./kept";
import { onElicit } from "./plain";
import { fail } from "./session";
import type { PanelOptions, PanelProps } from "./types";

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
  options?: PanelOptions,
): void {
  onElicit<Content, Meta>(
    handlerType,
    (element, first) => {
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
    },
    options,
  );
}

/**
 * Like `useState`, but the value also outlasts a reload and follows the question to the other window. JSON must be
 * able to hold it. Components that use the same `name` share the value.
 */
export function useKeptState<Value>(
  name: string,
  initial: Value | (() => Value),
): [Value, Dispatch<SetStateAction<Value>>] {
  const [first] = useState(initial);
  const read = useCallback(() => (Object.hasOwn(keptNow(), name) ? (keptNow()[name] as Value) : first), [name, first]);
  const write = useCallback(
    (next: SetStateAction<Value>) => keep({ [name]: next instanceof Function ? next(read()) : next }),
    [name, read],
  );
  return [useSyncExternalStore(watchKept, read), write];
}
