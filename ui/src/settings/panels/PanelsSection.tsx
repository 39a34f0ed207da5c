import { type ReactElement, useId, useRef } from "react";
import { useHost } from "../../api/store";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { useFocusSpot } from "../../navigation/place";
import { showPreview } from "../../preview/Preview";
import { AppPermissions } from "./AppPermissions";
import { InstallPack } from "./InstallPack";
import { PackRow } from "./PackRow";
import "./Panels.css";

export function PanelsSection(): ReactElement {
  const { packs, conflicts } = useHost((state) => state.packs);
  const preview = useHost((state) => state.preview);
  const section = useRef<HTMLElement>(null);
  const heading = useId();
  useFocusSpot("panels", () => section.current?.focus());
  const previewButton = (
    <Button size="small" onClick={showPreview}>
      Show the preview
    </Button>
  );
  return (
    <section ref={section} className="stack" aria-labelledby={heading} tabIndex={-1}>
      <h2 id={heading}>Panels</h2>
      <p className="small muted">
        A pack shows some questions in a panel of its own, such as a seat map. To update one, install it again. To make
        one, run <code className="unbroken">midcall pack new</code>.
      </p>
      <InstallPack />
      {preview && (
        <Notice action={previewButton}>
          <code>midcall pack dev</code> is running in {preview.project}.
        </Notice>
      )}
      {conflicts.map((conflict) => (
        <Notice key={conflict} tone="warning">
          {conflict}
        </Notice>
      ))}
      <ul className="panel plain-list divided" aria-labelledby={heading}>
        {packs.map((pack) => (
          <PackRow key={pack.id} pack={pack} />
        ))}
      </ul>
      <AppPermissions />
    </section>
  );
}
