// The items of a map, and any keys of an object that its schema does not list.

import { type ComponentType, type ReactElement, useId } from "react";
import type { Control, Member } from "../../api/types";
import { AS_TYPED, type ControlProps } from "../controls/control";
import { isNested, newInput } from "../controls/inputs";
import { AddRow, RemoveRow } from "../controls/RowButtons";
import { useRows } from "../controls/useRows";
import { PartError } from "./PartError";
import { PlaceContext, useStep } from "./place";
import { useMaskByName } from "./useMaskByName";

interface Shared {
  /** For the values. */
  control: Control;
  label: string;
  Part: ComponentType<ControlProps>;
}

interface OtherMemberProps extends Shared {
  member: Member;
  number: number;
  onChange: (member: Member) => void;
  onRemove: () => void;
}

function OtherMember({ control, label, Part, member, number, onChange, onRemove }: OtherMemberProps): ReactElement {
  const id = useId();
  const { key, input, masked } = member;
  const { place, error } = useStep(key, masked);
  const startRenaming = useMaskByName(member, onChange);
  const describedBy = error && `${id}error`;
  const isGroup = control.type === "any" ? input.type === "object" || input.type === "list" : isNested(control);
  return (
    <div className="other-member" data-group={isGroup || undefined} data-at-fault={error ? true : undefined}>
      <input
        className="input"
        dir="auto"
        placeholder="Name"
        aria-label={`${label} name ${number}`}
        aria-describedby={describedBy}
        value={key}
        onFocus={startRenaming}
        onChange={(event) => onChange({ ...member, key: event.target.value })}
        {...AS_TYPED}
      />
      <div className="other-value">
        <PlaceContext value={place}>
          <Part
            control={control}
            input={input}
            onChange={(next) => onChange({ ...member, input: next })}
            id={id}
            label={key.trim() || `${label} value ${number}`}
            describedBy={describedBy}
            invalid={error !== undefined}
            required={false}
          />
        </PlaceContext>
      </div>
      <RemoveRow label={`${label} ${number}`} onClick={onRemove} />
      <PartError id={`${id}error`} control={control} error={error} />
    </div>
  );
}

interface OtherMembersProps extends Shared {
  /** All of the object's, listed or not. */
  members: Member[];
  canAdd: boolean;
  onChange: (members: Member[]) => void;
}

export function OtherMembers({ members, canAdd, onChange, ...shared }: OtherMembersProps): ReactElement | null {
  const others = members.flatMap((member, at) => (member.listed ? [] : [{ member, at }]));
  const { root, keys, mounted, noteAdded, noteRemoved } = useRows<HTMLDivElement>(others.length);
  if (others.length === 0 && !canAdd) return null;

  function add(): void {
    noteAdded();
    onChange([...members, { key: "", listed: false, masked: false, input: newInput(shared.control) }]);
  }

  function remove(row: number, at: number): void {
    noteRemoved(row);
    onChange(members.toSpliced(at, 1));
  }

  return (
    <div ref={root}>
      {others.slice(0, mounted).map(({ member, at }, row) => (
        <OtherMember
          key={keys[row]}
          {...shared}
          member={member}
          number={row + 1}
          onChange={(next) => onChange(members.with(at, next))}
          onRemove={() => remove(row, at)}
        />
      ))}
      {canAdd && <AddRow label={shared.label} onClick={add} />}
    </div>
  );
}
