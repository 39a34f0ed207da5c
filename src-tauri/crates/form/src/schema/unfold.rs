//! Writes out the first levels of a recursive schema, so that they can have controls.

use std::borrow::Cow;

use serde_json::Value;

use super::UNREADABLE;
use crate::json::{walk, weight};

const MOST_LEVELS: usize = 3;
const MOST_GROWTH: usize = 8;
const MOST_ADDED_BYTES: usize = 32 << 10;

/// The result describes the same values, but is for drawing only: it has no `$defs` for the references that remain.
pub(crate) fn unfolded(clean: &Value) -> Cow<'_, Value> {
    let Some(definitions) = clean.get("$defs") else { return Cow::Borrowed(clean) };
    let mut allowance = MOST_ADDED_BYTES.min(MOST_GROWTH * weight(clean));
    let mut schema = clean.clone();
    schema["$defs"] = Value::Null;
    for _ in 0..MOST_LEVELS {
        // A level is written out everywhere or nowhere, so that like parts look alike.
        let mut targets = walk(&schema).filter_map(|(_, part)| target_of(part, definitions));
        let left = targets.try_fold(allowance, |left, target| left.checked_sub(weight(target)));
        drop(targets);
        let Some(left) = left else { break };
        allowance = left;
        write_out(&mut schema, definitions);
    }
    Cow::Owned(schema)
}

fn target_of<'a>(part: &Value, definitions: &'a Value) -> Option<&'a Value> {
    part.get(UNREADABLE)?;
    definitions.get(part.get("$ref")?.as_str()?.strip_prefix("#/$defs/")?)
}

fn write_out(schema: &mut Value, definitions: &Value) {
    if let Some(target) = target_of(schema, definitions) {
        schema.clone_from(target);
        return;
    }
    match schema {
        Value::Array(parts) => parts.iter_mut().for_each(|part| write_out(part, definitions)),
        Value::Object(parts) => parts.values_mut().for_each(|part| write_out(part, definitions)),
        _ => {}
    }
}
