import type { ReactElement, ReactNode } from "react";
import { Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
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
  const action = useAction();
  return (
    <ModalOverlay isOpen onOpenChange={onClose} className="confirm-backdrop">
      <Modal className="confirm">
        <Dialog role="alertdialog" className="stack">
          <Heading slot="title" className="confirm-title">
            {title}
          </Heading>
          {children}
          {action.error && <Notice tone="error">{action.error.message}</Notice>}
          <div className="cluster push-end">
            <Button once autoFocus onClick={onClose}>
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
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
