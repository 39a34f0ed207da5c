import type { ReactElement } from "react";
import { useHost } from "../../api/store";
import { Notice } from "../../components/Notice";
import { ServerName } from "../../components/ServerName";
import { showServerSettings } from "../../navigation/place";
import { ServerEditor } from "../entry/ServerEditor";
import { useEdits } from "./edits";

/** The editor of a saved server, while it is open. Once the file has lost the entry, saving adds it again. */
export function EditServer({ name, isGone = false }: { name: string; isGone?: boolean }): ReactElement | null {
  const [edits, setEdit] = useEdits();
  const edit = edits.get(name);
  if (!edit) return null;

  function close(nameNow: string): void {
    setEdit(name, () => null);
    showServerSettings(nameNow);
  }

  return (
    <ServerEditor
      drafts={edit.drafts}
      replaces={isGone ? null : name}
      onChange={(drafts) => setEdit(name, (now) => (now ? { ...now, drafts } : null))}
      onSaving={isGone ? undefined : (isSaving) => setEdit(name, (now) => (now ? { ...now, isSaving } : null))}
      onSaved={close}
      onCancel={() => close(name)}
    />
  );
}

/** What was being typed for servers that have since been removed or renamed in the file. */
export function StrandedEdits(): ReactElement {
  const [edits] = useEdits();
  const servers = useHost((state) => state.servers);
  const stranded = [...edits].filter(([name, edit]) => !edit.isSaving && servers.every((it) => it.name !== name));
  return (
    <>
      {stranded.map(([name]) => (
        <div key={name} className="panel entry-new stack">
          <Notice tone="warning">
            <ServerName name={name} /> was removed or renamed in mcp.json while you were editing it. You can add your
            version as a new server.
          </Notice>
          <EditServer name={name} isGone />
        </div>
      ))}
    </>
  );
}
