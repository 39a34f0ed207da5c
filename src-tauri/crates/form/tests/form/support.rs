//! Shorthand for requests, forms and inputs.

use midcall_form::{Control, DateParts, Draft, FieldMessage, Form, Input, Member, RequestKind, read};
use serde_json::{Value, json};

pub(crate) fn params(schema: Value) -> Value {
    json!({ "message": "Please answer.", "requestedSchema": schema })
}

pub(crate) fn form_of(params: &Value) -> Form {
    match read(params).request.unwrap().kind {
        RequestKind::Form(form) => form,
        other => panic!("not a form: {other:?}"),
    }
}

pub(crate) fn form(schema: Value) -> Form {
    form_of(&params(schema))
}

/// A root whose one property is named `x`.
pub(crate) fn root(field: Value, required: bool) -> Value {
    json!({ "type": "object", "properties": { "x": field }, "required": if required { vec!["x"] } else { vec![] } })
}

pub(crate) fn optional(field: Value) -> Form {
    form(root(field, false))
}

pub(crate) fn required(field: Value) -> Form {
    form(root(field, true))
}

/// What the first field sends for `input`, after checking that `check_input` agrees.
pub(crate) fn sent(form: &Form, input: Input) -> Result<Option<Value>, String> {
    let check = form.check_input(0, &input);
    let answer = form.answer(&Draft::from(vec![(0, input)]));
    let sent = answer.map(|content| content.into_values().next()).map_err(|errors| errors[0].message.clone());
    assert_eq!(check.error.as_ref(), sent.as_ref().err());
    sent
}

pub(crate) fn note(form: &Form, input: Input) -> Option<String> {
    form.check_input(0, &input).note
}

/// JSON with numbers that no Rust literal can hold.
pub(crate) fn parsed(json: &str) -> Value {
    json.parse().unwrap()
}

pub(crate) fn untouched(form: &Form) -> Option<Value> {
    form.answer(&Draft::default()).ok().map(Value::Object)
}

pub(crate) fn error(form: &Form, value: Value) -> Option<String> {
    form.validate(&json!({ "x": value })).pop().map(|error| error.message)
}

pub(crate) fn fields_at_fault(errors: &[FieldMessage]) -> Vec<&str> {
    errors.iter().map(|error| error.field.as_str()).collect()
}

pub(crate) fn names(form: &Form) -> Vec<&str> {
    form.model().fields.iter().map(|field| field.name.as_str()).collect()
}

/// The first field's control in a few words.
pub(crate) fn control(form: &Form) -> String {
    describe(&form.model().fields[0].control)
}

pub(crate) fn describe(control: &Control) -> String {
    match control {
        Control::Text { multiline: true, .. } => "area".into(),
        Control::Text { .. } => "text".into(),
        Control::Number { integer: true } => "integer".into(),
        Control::Choice { options } | Control::MultiChoice { options } => {
            let labels: Vec<_> = options.iter().map(|option| option.label.as_str()).collect();
            format!(
                "{} of {}",
                if matches!(control, Control::Choice { .. }) { "one" } else { "many" },
                labels.join("|")
            )
        }
        Control::List { item } => format!("list of {}", describe(item)),
        Control::NestedList { item } => format!("rows of {}", describe(item)),
        Control::Object { fields, other, open } => {
            let listed = fields.iter().map(|field| format!("{}: {}", field.name, describe(&field.control)));
            let all: Vec<_> = listed.chain(open.then(|| format!("*: {}", describe(other)))).collect();
            format!("{{{}}}", all.join(", "))
        }
        Control::Shapes { shapes } => {
            let named = shapes.iter().map(|shape| format!("{}={}", shape.option.label, describe(&shape.control)));
            named.collect::<Vec<_>>().join(" or ")
        }
        other => json!(other)["type"].as_str().unwrap().into(),
    }
}

pub(crate) fn text(text: &str) -> Input {
    Input::Text { text: text.into() }
}

pub(crate) fn number(text: &str) -> Input {
    Input::Number { text: text.into(), decimal: '.' }
}

pub(crate) fn picked(indexes: &[usize]) -> Input {
    Input::Choice { picked: indexes.to_vec() }
}

pub(crate) fn rows(rows: &[Input]) -> Input {
    Input::List { rows: rows.to_vec() }
}

pub(crate) fn object(members: &[(&str, Input)]) -> Input {
    Input::Object { members: members.iter().map(|(key, input)| Member::listed(key, input.clone())).collect() }
}

pub(crate) fn day([year, month, day]: [&str; 3]) -> DateParts {
    DateParts { year: year.into(), month: month.into(), day: day.into() }
}

pub(crate) fn moment(date: [&str; 3], [hour, minute, second]: [&str; 3], offset_minutes: i32) -> Input {
    let offsets = vec![offset_minutes.saturating_mul(60)];
    Input::DateTime { date: day(date), hour: hour.into(), minute: minute.into(), second: second.into(), offsets }
}

/// `$defs` in which each of `levels` schemas uses the next one twice, through `wrap`.
pub(crate) fn fan_out(levels: usize, wrap: impl Fn(Value) -> Value) -> Value {
    let mut schema = root(json!({ "$ref": "#/$defs/d0" }), false);
    for level in 0..levels {
        schema["$defs"][format!("d{level}")] = wrap(json!({ "$ref": format!("#/$defs/d{}", level + 1) }));
    }
    schema["$defs"][format!("d{levels}")] = json!({ "type": "string" });
    schema
}

pub(crate) fn with_fields(count: usize, field: &Value) -> Value {
    let properties: Value = (0..count).map(|index| (format!("f{index}"), field.clone())).collect();
    json!({ "type": "object", "properties": properties })
}
