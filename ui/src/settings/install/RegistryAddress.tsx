import { type FormEvent, type ReactElement, useEffect, useState } from "react";
import { asHostError, rpc } from "../../api/host";
import type { RegistrySetting } from "../../api/types";
import { Button } from "../../components/Button";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";
import { Labelled } from "../entry/Labelled";

/** Says where a search goes, and lets that be changed. */
export function RegistryAddress({ onChange }: { onChange: () => void }): ReactElement {
  const [setting, setSetting] = useState<RegistrySetting | null>(null);
  const [unreadable, setUnreadable] = useState("");
  const [typed, setTyped] = useKept<string | null>("registry.address", null);
  const action = useAction();

  useEffect(() => {
    rpc({ type: "openRegistry" }).then(setSetting, (failure: unknown) => setUnreadable(asHostError(failure).message));
  }, []);

  function save(event: FormEvent): void {
    event.preventDefault();
    action.run(async () => {
      setSetting(await rpc({ type: "setRegistry", url: typed ?? "" }));
      setTyped(null);
      onChange();
    });
  }

  return (
    <>
      <div className="entry-file cluster small muted wraps">
        <p>
          {setting === null && unreadable}
          {setting && (
            <>
              Searches go to <code className="small">{setting.url}</code>. Being listed there does not make a server
              safe.
            </>
          )}
        </p>
        <Button
          size="small"
          variant="quiet"
          aria-expanded={typed !== null}
          onClick={() => setTyped(typed === null ? (setting?.isDefault ? "" : (setting?.url ?? "")) : null)}
        >
          Change address
        </Button>
      </div>
      {typed !== null && (
        <form onSubmit={save}>
          <Labelled
            label="Registry address"
            hint="Leave it empty to use the official registry."
            error={action.error?.message}
          >
            {(control) => (
              <div className="entry-paste">
                <input {...control} className="input" value={typed} onChange={(it) => setTyped(it.target.value)} />
                <Button type="submit">Save</Button>
              </div>
            )}
          </Labelled>
        </form>
      )}
    </>
  );
}
