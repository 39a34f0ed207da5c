import { KeyRound } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { onReply, rpc } from "../../api/host";
import { useHost } from "../../api/store";
import "./PairValue.css";

/** Whether the keyring has this secret. It is undefined while the keyring has not said. */
export function useIsStored(name: string | undefined): boolean | undefined {
  const [stored, setStored] = useState<{ name: string; isStored: boolean }>();
  const hasTrouble = useHost((state) => state.keyring !== null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a keyring that is back is asked again
  useEffect(() => {
    if (name === undefined) return undefined;
    // If it fails, the keyring's notice says what is wrong.
    return onReply(rpc({ type: "hasSecret", name }), (isStored) => setStored({ name, isStored }));
  }, [name, hasTrouble]);
  return stored?.name === name ? stored?.isStored : undefined;
}

function whereabouts(inMemory: boolean, isStored: boolean | undefined): string {
  if (inMemory) return "In memory until you quit";
  if (isStored === undefined) return "Waiting for the keyring";
  return isStored ? "Stored in the keyring" : "Missing from the keyring";
}

export function Stored({ name, isStored }: { name: string; isStored: boolean | undefined }): ReactElement {
  const inMemory = useHost((state) => state.keyring?.inMemory.includes(`secret/${name}`) ?? false);
  return (
    <span className="pair-stored muted" title={name}>
      <KeyRound size={14} aria-hidden />
      {whereabouts(inMemory, isStored)}
    </span>
  );
}
