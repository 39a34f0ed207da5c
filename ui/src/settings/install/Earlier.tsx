import type { ReactElement } from "react";
import type { EarlierInstall } from "../../api/types";
import { Notice } from "../../components/Notice";
import { ServerName } from "../../components/ServerName";
import { FileNames } from "./FileNames";

/** What installing over an earlier install keeps. */
export function Earlier({ earlier }: { earlier: EarlierInstall }): ReactElement {
  const { name, version, isRemoved, kept, setAside, setAsideIn } = earlier;
  return (
    <Notice className="install-earlier">
      {isRemoved ? (
        <p>
          This uses the data that was kept when <ServerName name={name} /> was removed. To start without it, give
          another name.
        </p>
      ) : (
        <p>
          This updates <ServerName name={name} />
          {version && ` from version ${version}`}, and keeps its settings, secrets and remembered answers. To add a
          second server, give another name.
        </p>
      )}
      {kept.length > 0 && (
        <p>
          Data that is kept: <FileNames names={kept} />.
        </p>
      )}
      {setAside.length > 0 && (
        <p>
          The new version replaces these files: <FileNames names={setAside} />. They may have been changed, so a copy
          stays in <code dir="ltr">{setAsideIn}</code>.
        </p>
      )}
    </Notice>
  );
}
