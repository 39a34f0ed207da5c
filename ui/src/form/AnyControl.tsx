import { type ReactElement, use } from "react";
import { CompletedText, CompleterContext } from "./CompletedText";
import { ChoiceControl } from "./controls/ChoiceControl";
import { ariaOf, type ControlProps, numberAsShown } from "./controls/control";
import { holdsSecret, jsonIn } from "./controls/inputs";
import { ListControl } from "./controls/ListControl";
import { decimalSeparator } from "./controls/locale";
import { NumberControl } from "./controls/NumberControl";
import { TextControl } from "./controls/TextControl";
import { DateControl } from "./date/DateControl";
import { NestedListControl } from "./nested/NestedListControl";
import { ObjectControl } from "./nested/ObjectControl";
import { PlaceContext } from "./nested/place";
import { ShapesControl } from "./nested/ShapesControl";
import { UntypedControl } from "./nested/UntypedControl";

/** Longer text would be cut off in one line, and a review must show all of it. */
const REVIEWED_LINE_LENGTH = 30;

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

/** JSON text in place of the control. */
function JsonText({ text, ...props }: ControlProps & { text: string }): ReactElement {
  const masked = use(PlaceContext).masked || holdsSecret(props.control);
  return (
    <TextControl
      {...props}
      control={masked ? { type: "secret" } : { type: "json", placeholder: null }}
      input={{ type: "text", text }}
      onChange={(next) => next.type === "text" && props.onChange({ type: "json", text: next.text })}
    />
  );
}

/** Masked or given room, as its place in a nested value calls for. */
function PlacedText(props: ControlProps<"text" | "secret" | "json">): ReactElement {
  const { control, input } = props;
  const { path, masked, inReview } = use(PlaceContext);
  if (masked) return <TextControl {...props} control={{ type: "secret" }} />;
  const needsRoom = inReview && path.length > 0 && input?.type === "text" && input.text.length > REVIEWED_LINE_LENGTH;
  return (
    <TextControl
      {...props}
      control={needsRoom && control.type === "text" ? { ...control, multiline: true } : control}
    />
  );
}

/** Under a name such as PIN, it is typed into a masked box and still sent as a number. */
function PlacedNumber(props: ControlProps<"number">): ReactElement {
  const { input, onChange } = props;
  if (!use(PlaceContext).masked) return <NumberControl {...props} />;
  return (
    <TextControl
      {...props}
      control={{ type: "secret" }}
      input={{ type: "text", text: input?.type === "number" ? numberAsShown(input) : "" }}
      onChange={(next) =>
        next.type === "text" && onChange({ type: "number", text: next.text, decimal: decimalSeparator() })
      }
    />
  );
}

/** A whole field's control, which may have its server's completions. */
export function FieldControl({ field, ...props }: ControlProps & { field: number }): ReactElement {
  const { control } = props;
  const complete = use(CompleterContext);
  if (!complete || control.type !== "text") return <AnyControl {...props} />;
  return <CompletedText {...props} control={control} field={field} complete={complete} />;
}

function AnyControl(props: ControlProps): ReactElement {
  const { control, input } = props;
  const json = jsonIn(control, input);
  if (json !== undefined) return <JsonText {...props} text={json} />;
  switch (control.type) {
    case "text":
    case "secret":
    case "json":
      return <PlacedText {...props} control={control} />;
    case "number":
      return <PlacedNumber {...props} control={control} />;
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
    case "object":
      return <ObjectControl {...props} control={control} Part={AnyControl} />;
    case "nestedList":
      return <NestedListControl {...props} control={control} Part={AnyControl} />;
    case "shapes":
      return <ShapesControl {...props} control={control} Part={AnyControl} />;
    case "any":
      return <UntypedControl {...props} control={control} Part={AnyControl} />;
  }
}
