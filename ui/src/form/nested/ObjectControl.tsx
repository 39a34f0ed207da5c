// An object or a map. Its members keep the order that they came in, whatever the order on screen.

import { type ReactElement, use, useMemo } from "react";
import type { Field, Input, Member } from "../../api/types";
import { listedMember, startingMembers, UNSET } from "../controls/inputs";
import { findReplacements, ReplacementDiff } from "../diff/Replacement";
import { MemberField } from "./MemberField";
import { OtherMembers } from "./OtherMembers";
import { type NestedProps, PlaceContext } from "./place";
import "./nested.css";

/** A new member goes before those that the schema lists after it. */
function withInput(members: Member[], fields: Field[], name: string, input: Input): Member[] {
  const at = members.findIndex((member) => member.listed && member.key === name);
  if (at >= 0) return members.with(at, listedMember(name, input));
  const names = fields.map((field) => field.name);
  const later = new Set(names.slice(names.indexOf(name) + 1));
  const next = members.findIndex((member) => member.listed && later.has(member.key));
  return members.toSpliced(next < 0 ? members.length : next, 0, listedMember(name, input));
}

export function ObjectControl(props: NestedProps<"object">): ReactElement {
  const { control, input, onChange, label, describedBy, Part } = props;
  const { fields } = control;
  const { inReview, masked } = use(PlaceContext);
  const members = input?.type === "object" ? input.members : startingMembers(fields);
  const inputs = new Map(members.flatMap((member) => (member.listed ? [[member.key, member.input] as const] : [])));
  const replacements = useMemo(() => findReplacements(inReview && !masked ? fields : []), [inReview, masked, fields]);
  const replacing = new Set(replacements.values());
  const change = (next: Member[]): void => onChange({ type: "object", members: next });

  const member = (field: Field): ReactElement => (
    <MemberField
      key={field.name}
      field={field}
      input={inputs.get(field.name) ?? UNSET}
      onChange={(next) => change(withInput(members, fields, field.name, next))}
      Part={Part}
    />
  );

  return (
    <fieldset
      className="object"
      data-map={fields.length === 0 || undefined}
      aria-label={label}
      aria-describedby={describedBy}
    >
      {fields.map((field) => {
        if (replacing.has(field)) return null;
        const replacement = replacements.get(field);
        if (!replacement) return member(field);
        return (
          <div key={field.name} className="replacement">
            <ReplacementDiff
              fields={[field, replacement]}
              before={inputs.get(field.name)}
              after={inputs.get(replacement.name)}
            />
            {member(field)}
            {member(replacement)}
          </div>
        );
      })}
      <OtherMembers
        control={control.other}
        label={label}
        Part={Part}
        members={members}
        canAdd={control.open}
        onChange={change}
      />
    </fieldset>
  );
}
