import { type ReactElement, useEffect, useState } from "react";
import { rpc } from "../../api/host";
import type { BundleData } from "../../api/types";
import { Confirm } from "../../components/Confirm";
import { ServerName } from "../../components/ServerName";
import { FileNames } from "../install/FileNames";

interface DataChoiceProps {
  data: BundleData;
  deletes: boolean;
  onChange: (deletes: boolean) => void;
}

function DataChoice({ data, deletes, onChange }: DataChoiceProps): ReactElement {
  return (
    <section className="found-source" aria-label="Data">
      <p>
        {data.isCertain ? "It has data in its folder" : "It may have data in its folder"}
        {data.names.length > 0 && ": "}
        <FileNames names={data.names} />.
      </p>
      <code className="muted" dir="ltr">
        {data.folder}
      </code>
      <label className="found-choice">
        <input
          type="checkbox"
          className="checkbox"
          checked={deletes}
          onChange={(event) => onChange(event.target.checked)}
        />
        Delete this folder too
      </label>
      <p className="small muted">
        Otherwise the data stays, and is used again if you install this bundle under the same name.
      </p>
    </section>
  );
}

export function RemoveServer({ name, onClose }: { name: string; onClose: () => void }): ReactElement | null {
  const [data, setData] = useState<BundleData | null>();
  const [deletes, setDeletes] = useState(false);

  useEffect(() => {
    // Removing fails for the same cause, and then shows it.
    rpc({ type: "openRemoval", name }).then(setData, () => setData(null));
  }, [name]);

  // It waits, so that its buttons do not move.
  if (data === undefined) return null;
  const title = (
    <>
      Remove <ServerName name={name} />?
    </>
  );
  const run = (): Promise<void> => rpc({ type: deletes ? "removeServerAndData" : "removeServer", name });
  const label = deletes ? "Remove and delete data" : "Remove";
  return (
    <Confirm title={title} confirm={{ label, danger: true, run }} onClose={onClose}>
      <p>
        This stops the server and its calls, and deletes its entry, its remembered answers and the secrets saved with
        it. To keep them, disable the server instead.
      </p>
      {data && <DataChoice data={data} deletes={deletes} onChange={setDeletes} />}
    </Confirm>
  );
}
