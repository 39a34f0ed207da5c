// The editors that are open, by the name of their server.

import type { ServerDraft } from "../../api/types";
import { useKept } from "../../components/useKept";

export interface Edit {
  /** Just one. The list keeps its identity, since the editor drops its approval when it gets another. */
  drafts: ServerDraft[];
  /** A rename takes the server's row away before the save has ended. */
  isSaving: boolean;
}

type Edits = ReadonlyMap<string, Edit>;

/** Null closes the editor. */
type SetEdit = (name: string, change: (now: Edit | undefined) => Edit | null) => void;

export function useEdits(): [Edits, SetEdit] {
  const [edits, setEdits] = useKept<Edits>("servers.edits", new Map());
  const setEdit: SetEdit = (name, change) =>
    setEdits((before) => {
      const after = new Map(before);
      const edit = change(before.get(name));
      if (edit) after.set(name, edit);
      else after.delete(name);
      return after;
    });
  return [edits, setEdit];
}
