//! Finds the secrets inside a nested value.

use midcall_credentials::{has_secret_key, is_secret_name};

use crate::{Control, Input};

/// Whether some part is masked although no key above it looks like a secret's. Memory and Activity go by keys.
pub(crate) fn masks_by_title(control: &Control) -> bool {
    match control {
        Control::Secret => true,
        Control::List { item } | Control::NestedList { item } => masks_by_title(item),
        Control::Shapes { shapes } => shapes.iter().any(|shape| masks_by_title(&shape.control)),
        Control::Object { fields, other, .. } => {
            fields.iter().any(|field| !is_secret_name(&field.name) && masks_by_title(&field.control))
                || masks_by_title(other)
        }
        _ => false,
    }
}

/// Whether something was entered under a key that looks like a secret's.
pub(crate) fn has_secret_key_in(input: &Input) -> bool {
    match input {
        Input::Json { text } | Input::Text { text } => has_secret_key(text),
        Input::List { rows } => rows.iter().any(has_secret_key_in),
        Input::Shape { input, .. } => has_secret_key_in(input),
        Input::Object { members } => members.iter().any(|member| {
            (member.input != Input::Unset && (member.masked || is_secret_name(&member.key)))
                || has_secret_key_in(&member.input)
        }),
        _ => false,
    }
}
