import { type ReactElement, type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { Button } from "./Button";
import { Notice } from "./Notice";
import { useAction } from "./useAction";
import "./Confirm.css";

interface ConfirmProps {
  title: ReactNode;
  children: ReactNode;
  /** Without it there is only something to read. A failure keeps the confirmation open and is shown in it. */
  confirm?: { label: string; danger?: boolean; run: () => Promise<unknown> };
  onClose: () => void;
}

/** Midcall's own "are you sure". It is an alert dialog, so that the only plain dialog is a question. */
export function Confirm({ title, children, confirm, onClose }: ConfirmProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const id = useId();

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>(".confirm-buttons > button")?.focus();
    return () => element?.close();
  }, []);

  return createPortal(
    <dialog
      ref={dialog}
      role="alertdialog"
      className="confirm stack"
      aria-labelledby={`${id}-title`}
      aria-describedby={`${id}-body`}
      onClose={onClose}
    >
      <h2 id={`${id}-title`}>{title}</h2>
      <div id={`${id}-body`} className="stack">
        {children}
      </div>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      <div className="confirm-buttons cluster push-end">
        <Button once onClick={onClose}>
          {confirm ? "Cancel" : "Close"}
        </Button>
        {confirm && (
          <Button
            once
            variant={confirm.danger ? "danger" : "primary"}
            onClick={() => action.run(() => confirm.run().then(onClose))}
          >
            {confirm.label}
          </Button>
        )}
      </div>
    </dialog>,
    document.body,
  );
}
