//! Changes TOML only where its values change.

use serde_json::Value;
use toml_edit::{Array, Decor, DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike, TomlError};

use super::{members, new_address_key, shared_end};
use crate::{Entry, Result};

pub(super) fn edit(text: &str, before: &Entry, after: &Entry) -> Result<String> {
    let mut document: DocumentMut = text.parse().map_err(|error: TomlError| error.message().to_owned())?;
    let mut comments = String::new();
    for (key, wanted) in after.iter().filter(|(key, wanted)| before.get(*key) != Some(wanted)) {
        let item = document.entry(key).or_insert_with(|| {
            let mut table = Table::new();
            table.set_implicit(true);
            Item::Table(table)
        });
        let is_inline = item.is_inline_table();
        let servers = item.as_table_like_mut().ok_or_else(|| format!("{key} is not a table"))?;
        let (before, after) = (members(before.get(key).unwrap_or(&Value::Null)), members(wanted));

        // The comments above a table belong to it, but may speak of the whole file.
        for name in before.keys().filter(|name| !after.contains_key(*name)) {
            comments += &remove(servers, name);
        }
        for (name, entry) in after {
            if let (Some(item), Some(old)) = (servers.get_mut(name), before.get(name)) {
                update(item, old, entry);
                continue;
            }
            let item = match to_value(entry) {
                toml_edit::Value::InlineTable(inline) if !is_inline => {
                    let mut table = inline.into_table();
                    if !comments.is_empty() {
                        table.decor_mut().set_prefix(std::mem::take(&mut comments));
                    }
                    Item::Table(table)
                }
                value => Item::Value(value),
            };
            servers.insert(name, item);
        }
    }
    Ok(format!("{document}{comments}"))
}

/// Gives the comments that stood above it.
fn remove(table: &mut dyn TableLike, name: &str) -> String {
    let above_key = table.key(name).map(|key| prefix(key.leaf_decor()));
    let above_table = table.remove(name).and_then(|item| Some(prefix(item.as_table()?.decor())));
    above_key.into_iter().chain(above_table).filter(|above| above.contains('#')).collect()
}

fn update(item: &mut Item, before: &Value, after: &Value) {
    if before == after {
        return;
    }
    if let (Some(table), Value::Object(before), Value::Object(after)) = (item.as_inline_table_mut(), before, after) {
        return update_inline_table(table, before, after);
    }
    if let (Some(table), Value::Object(before), Value::Object(after)) = (item.as_table_like_mut(), before, after) {
        return update_table(table, before, after);
    }
    if let (Some(array), Value::Array(before), Value::Array(after)) = (item.as_array_mut(), before, after) {
        return update_array(array, before, after);
    }
    let mut value = to_value(after);
    *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *item = Item::Value(value);
}

/// The space before the closing brace belongs to the last value, and has to move to the new last one.
fn update_inline_table(table: &mut InlineTable, before: &Entry, after: &Entry) {
    let mut closing = None;
    if let Some((_, last)) = table.iter_mut().last()
        && let Some(space) = last.decor().suffix().and_then(RawString::as_str).filter(|it| it.trim().is_empty())
    {
        closing = Some(space.to_owned());
        last.decor_mut().set_suffix("");
    }
    update_table(table, before, after);
    if let (Some((_, last)), Some(closing)) = (table.iter_mut().last(), closing) {
        last.decor_mut().set_suffix(closing);
    }
}

fn update_table(table: &mut dyn TableLike, before: &Entry, after: &Entry) {
    let renamed = new_address_key(before, after);
    let mut comments = String::new();
    for key in before.keys().filter(|key| !after.contains_key(*key) && renamed.is_none_or(|(from, _)| from != *key)) {
        comments += &remove(table, key);
    }
    if let Some((from, to)) = renamed
        && let Some(mut decor) = table.key(from).map(|key| key.leaf_decor().clone())
        && let Some(mut item) = table.remove(from)
    {
        decor.set_prefix(comments + &prefix(&decor));
        update(&mut item, &before[from], &after[to]);
        table.entry_format(&Key::new(to).with_leaf_decor(decor)).or_insert(item);
    }
    for (key, wanted) in after {
        match (table.get_mut(key), before.get(key)) {
            (Some(item), Some(old)) => update(item, old, wanted),
            (Some(_), None) => {}
            (None, _) => drop(table.insert(key, Item::Value(to_value(wanted)))),
        }
    }
}

/// New items go in front, on one line. The items that stay keep their lines and comments.
fn update_array(array: &mut Array, before: &[Value], after: &[Value]) {
    let shared = shared_end(before, after);
    let opening = array.get(0).map(|first| prefix(first.decor())).unwrap_or_default();
    let mut comments = String::new();
    for _ in shared..before.len() {
        let above = prefix(array.remove(0).decor());
        if above.contains('#') {
            comments += above.trim_end_matches([' ', '\t']).trim_end_matches('\n');
        }
    }
    let line_start = opening.rfind('\n').map_or(opening.as_str(), |start| &opening[start..]);
    let added = &after[..after.len() - shared];
    if let Some(first) = array.get_mut(0).filter(|first| !prefix(first.decor()).contains('\n')) {
        first.decor_mut().set_prefix(if added.is_empty() { line_start } else { " " });
    }
    for (index, value) in added.iter().enumerate() {
        array.insert_formatted(index, to_value(value).decorated(if index == 0 { line_start } else { " " }, ""));
    }
    if !comments.is_empty()
        && let Some(first) = array.get_mut(0)
    {
        let own = prefix(first.decor());
        first.decor_mut().set_prefix(format!("{comments}\n{}", own.trim_start_matches('\n')));
    }
}

fn prefix(decor: &Decor) -> String {
    decor.prefix().and_then(RawString::as_str).unwrap_or_default().to_owned()
}

fn to_value(value: &Value) -> toml_edit::Value {
    match value {
        Value::Null => "".into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(to_value).collect(),
        Value::Object(map) => map.iter().map(|(name, item)| (name, to_value(item))).collect::<InlineTable>().into(),
    }
}
