import type { ReactElement } from "react";
import { ChoiceControl } from "./controls/ChoiceControl";
import { ariaOf, type ControlProps } from "./controls/control";
import { ListControl } from "./controls/ListControl";
import { NumberControl } from "./controls/NumberControl";
import { TextControl } from "./controls/TextControl";
import { DateControl } from "./date/DateControl";

function Checkbox(props: ControlProps<"boolean">): ReactElement {
  const { input, onChange, id } = props;
  return (
    <input
      id={id}
      className="checkbox"
      type="checkbox"
      checked={input?.type === "boolean" && input.value === true}
      onChange={(event) => onChange({ type: "boolean", value: event.target.checked })}
      // On a checkbox, "required" would be read out as "must be ticked".
      {...ariaOf({ ...props, required: false })}
    />
  );
}

export function AnyControl(props: ControlProps): ReactElement {
  const { control } = props;
  switch (control.type) {
    case "text":
    case "secret":
    case "json":
      return <TextControl {...props} control={control} />;
    case "number":
      return <NumberControl {...props} control={control} />;
    case "boolean":
      return <Checkbox {...props} control={control} />;
    case "date":
    case "dateTime":
      return <DateControl {...props} control={control} />;
    case "choice":
    case "multiChoice":
      return <ChoiceControl {...props} control={control} />;
    case "list":
      return <ListControl {...props} control={control} Row={AnyControl} />;
  }
}
