// Masks a map's value while the name that is typed for it looks like a secret's. The host has the rule.

import { useEffect, useEffectEvent, useRef } from "react";
import { onReply, rpc } from "../../api/host";
import type { Member } from "../../api/types";
import { isEmpty } from "../controls/inputs";

/** Gives the function to call when the name gets the focus. */
export function useMaskByName(member: Member, onChange: (member: Member) => void): () => void {
  const { key, masked, input } = member;
  const judgedKey = useRef(key);
  // Renaming must not uncover a secret. But "path" passes through "pat", so only what was masked beforehand counts.
  const heldSecret = useRef(false);

  const mask = useEffectEvent((isSecret: boolean): void => {
    judgedKey.current = key;
    const next = isSecret || heldSecret.current;
    if (next !== masked) onChange({ ...member, masked: next });
  });

  useEffect(() => {
    if (key === judgedKey.current) return;
    return onReply(
      rpc({ type: "isSecretName", name: key }),
      (isSecret) => mask(isSecret),
      () => mask(true),
    );
  }, [key]);

  return () => {
    heldSecret.current = masked && !isEmpty(input);
  };
}
