//! An input in the words that its control shows, with secrets hidden.

use midcall_form::{Control, Field, Input, Member};

use super::moment;

const MASK: &str = "••••••••";

pub(super) fn summary(control: &Control, input: &Input) -> String {
    match (control, input) {
        (_, Input::Null) => "null".to_owned(),
        (_, Input::Boolean { value: Some(value) }) => if *value { "Yes" } else { "No" }.to_owned(),
        (Control::Choice { options } | Control::MultiChoice { options }, Input::Choice { picked }) => {
            let labels = picked.iter().filter_map(|&index| Some(options.get(index)?.label.clone()));
            if matches!(control, Control::Choice { .. }) { labels.collect() } else { joined(labels) }
        }
        (Control::List { item }, Input::List { rows }) => joined(rows.iter().map(|row| summary(item, row))),
        (Control::NestedList { item }, Input::List { rows }) => rows_summary(item, rows),
        (Control::Any, Input::List { rows }) => rows_summary(control, rows),
        (Control::Object { fields, other, .. }, Input::Object { members }) => members_summary(fields, other, members),
        (Control::Any, Input::Object { members }) => members_summary(&[], control, members),
        (Control::Shapes { shapes }, Input::Shape { shape, input }) => {
            shapes.get(*shape).map(|shape| summary(&shape.control, input)).unwrap_or_default()
        }
        _ if holds_secret(control) && !moment::typed(input).is_empty() => MASK.to_owned(),
        (_, Input::Number { text, .. }) if could_be_thousands(text) => format!("{text} (with a decimal point)"),
        _ => moment::typed(input),
    }
}

/// The member's label and value.
pub(super) fn member_summary(fields: &[Field], other: &Control, member: &Member) -> String {
    let field = fields.iter().find(|field| member.listed && field.name == member.key);
    let (label, control) = field.map_or((&member.key, other), |field| (&field.label, &field.control));
    let value = if member.masked { MASK.to_owned() } else { summary(control, &member.input) };
    format!("{label}: {}", if value.is_empty() { "(empty)" } else { &value })
}

pub(super) fn holds_secret(control: &Control) -> bool {
    match control {
        Control::List { item } | Control::NestedList { item } => holds_secret(item),
        Control::Object { fields, other, .. } => {
            holds_secret(other) || fields.iter().any(|field| holds_secret(&field.control))
        }
        Control::Shapes { shapes } => shapes.iter().any(|shape| holds_secret(&shape.control)),
        other => *other == Control::Secret,
    }
}

fn rows_summary(item: &Control, rows: &[Input]) -> String {
    let row = |row: &Input| match row {
        Input::List { .. } if !item.is_nested() => format!("[{}]", summary(item, row)),
        _ => summary(item, row),
    };
    format!("[{}]", rows.iter().map(row).collect::<Vec<_>>().join(", "))
}

fn members_summary(fields: &[Field], other: &Control, members: &[Member]) -> String {
    let given = members.iter().filter(|member| member.input != Input::Unset);
    format!("{{{}}}", given.map(|member| member_summary(fields, other, member)).collect::<Vec<_>>().join("; "))
}

/// In much of the world, 1.500 is fifteen hundred.
fn could_be_thousands(text: &str) -> bool {
    let (whole, fraction) = text.trim().trim_start_matches('-').split_once('.').unwrap_or_default();
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3
}

/// Quotes an item that could pass for two, or for none.
fn joined(items: impl Iterator<Item = String>) -> String {
    let clear = |item: String| if item.is_empty() || item.contains(',') { format!("\"{item}\"") } else { item };
    items.map(clear).collect::<Vec<_>>().join(", ")
}
