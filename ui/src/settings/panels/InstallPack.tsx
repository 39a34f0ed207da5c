import { type ReactElement, useState } from "react";
import { rpc } from "../../api/host";
import type { PackInstall } from "../../api/types";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";

export function InstallPack(): ReactElement {
  const [path, setPath] = useKept("panels.path", "");
  const [outcome, setOutcome] = useState<PackInstall | null>(null);
  const action = useAction();

  async function install(from: string, replace: boolean): Promise<void> {
    const now = await rpc({ type: "installPack", path: from, replace });
    setOutcome(now);
    if (now.installed) setPath("");
  }

  function start(find: () => Promise<string | null>): void {
    action.run(async () => {
      setOutcome(null);
      const found = await find();
      if (found === null) return;
      setPath(found);
      await install(found, false);
    });
  }

  const choose = (folder: boolean): void => start(() => rpc({ type: "choosePack", folder }));

  return (
    <div className="pack-install">
      <form
        className="cluster"
        onSubmit={(event) => {
          event.preventDefault();
          start(async () => path);
        }}
      >
        <input
          className="input"
          aria-label="Path of a pack"
          placeholder="Path of a pack’s folder or zip"
          spellCheck={false}
          autoCapitalize="off"
          value={path}
          onChange={(event) => setPath(event.target.value)}
        />
        <Button type="submit">Install</Button>
        <div className="cluster">
          <Button onClick={() => choose(false)}>Choose a zip…</Button>
          <Button onClick={() => choose(true)}>Choose a folder…</Button>
        </div>
      </form>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      <p className="small muted" role="status">
        {outcome?.installed && `${outcome.replaces ? "Updated to" : "Installed"} ${outcome.name} ${outcome.version}.`}
      </p>
      {outcome && !outcome.installed && (
        <Confirm
          title={`Update ${outcome.replaces}?`}
          confirm={{ label: "Update", run: () => install(path, true) }}
          onClose={() => setOutcome((last) => (last?.installed ? last : null))}
        >
          <p>
            {outcome.name} {outcome.version} replaces it, and is allowed for the same servers.
          </p>
        </Confirm>
      )}
    </div>
  );
}
