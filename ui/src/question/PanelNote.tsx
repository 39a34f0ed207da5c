import type { ReactElement } from "react";
import { rpc } from "../api/host";
import type { QuestionView } from "../api/types";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { ServerName, showInvisible } from "../components/ServerName";
import { useAction } from "../components/useAction";
import { showSettings } from "../navigation/place";
import { PanelLog } from "../panel/PanelLog";
import { putOffQuestions } from "./dialogState";
import { panelLogOf } from "./panelLogs";

function showPanelSettings(): void {
  putOffQuestions();
  showSettings("panels", "panels");
}

/** Says why a question is shown without the panel that it asked for, and offers the way to that panel. */
export function PanelNote({ question: { id, server, panel, body } }: { question: QuestionView }): ReactElement | null {
  const action = useAction();
  if (panel?.type !== "unavailable" && panel?.type !== "setAside" && panel?.type !== "pageSetAside") return null;
  const hasForm = body.type === "form";
  const button = (label: string, onClick: () => void): ReactElement => (
    <Button once size="small" onClick={onClick}>
      {label}
    </Button>
  );
  const instead = hasForm ? "This is the standard form." : "The server sent no form to use instead. You can decline.";
  if (panel.type === "unavailable") {
    return (
      <Notice tone={hasForm ? "info" : "warning"} action={button("Panel settings", showPanelSettings)}>
        {panel.reason} {instead}
      </Notice>
    );
  }
  const show = (): void => action.run(() => rpc({ type: "showPanel", id, shown: true }));
  const [owner, noun, one] = panel.type === "setAside" ? [panel.pack, "panel", "a panel"] : [server, "app", "an app"];
  const pack = <ServerName name={owner} className="strong" />;
  if (panel.fault === null) {
    return (
      <Notice action={button(`Use the ${noun}`, show)}>
        {pack} has {one} for this question.
      </Notice>
    );
  }
  return (
    <>
      <Notice tone="warning" action={button("Try again", show)}>
        The {noun} from {pack} failed. <bdi>{showInvisible(panel.fault)}</bdi>
        <p className="muted">{instead}</p>
      </Notice>
      <PanelLog log={panelLogOf(id)} withoutFault />
    </>
  );
}
