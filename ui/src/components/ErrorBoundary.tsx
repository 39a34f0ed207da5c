import { Component, type ReactNode } from "react";
import { asHostError } from "../api/host";

interface Props {
  fallback: (cause: string) => ReactNode;
  children: ReactNode;
}

interface State {
  cause: string | null;
}

/** Keeps a part that cannot be drawn from blanking the window. */
export class ErrorBoundary extends Component<Props, State> {
  override state: State = { cause: null };

  static getDerivedStateFromError(error: unknown): State {
    return { cause: asHostError(error).message };
  }

  override render(): ReactNode {
    return this.state.cause === null ? this.props.children : this.props.fallback(this.state.cause);
  }
}
