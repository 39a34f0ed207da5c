//! A client's SDK rejects a whole list for one item that it cannot read, which would hide every server's items.

use midcall_host::api::ItemKind;
use midcall_host::review::make_room_for_note;
use serde_json::{Map, Value, json};

use super::keys::{ANNOTATIONS, DESCRIPTION, HINTS, Holds, ICONS, Key, META, MIME_TYPE, SIZE, TITLE, keep_readable};
use super::schema;
use crate::directory::Listed;
use crate::version::Version::{self, June2025, March2025, November2024, November2025};

const TASK_SUPPORT: Key =
    ("taskSupport", November2025, Holds::Such(|support| support == "optional" || support == "forbidden"));
const TOOL: [Key; 6] = [
    TITLE,
    DESCRIPTION,
    ICONS,
    META,
    ("annotations", March2025, Holds::Object(&HINTS)),
    ("execution", November2025, Holds::Object(&[TASK_SUPPORT])),
];
const ARGUMENT: [Key; 3] = [TITLE, DESCRIPTION, ("required", November2024, Holds::Flag)];
const PROMPT: [Key; 5] = [TITLE, DESCRIPTION, ICONS, META, ("arguments", November2024, Holds::List("name", &ARGUMENT))];
const RESOURCE: [Key; 7] = [TITLE, DESCRIPTION, ICONS, META, MIME_TYPE, SIZE, ANNOTATIONS];

/// `None` for one that cannot be mended.
pub(crate) fn item(listed: &Listed, version: Version) -> Option<Value> {
    let kind = listed.target.kind;
    let mut item = listed.item.as_object()?.clone();
    item.insert(kind.name_key().to_owned(), json!(listed.outside));
    match kind {
        ItemKind::Tool => tool(&mut item, listed, version),
        ItemKind::Prompt => keep_readable(&mut item, &PROMPT, version),
        // The Python SDK of 2025 parses each of these.
        ItemKind::Resource if !version.is_modern() && url::Url::parse(&listed.outside).is_err() => {
            log::warn!(
                "A resource of {} was left out of an AI app's list, since its URI is not valid.",
                listed.target.server
            );
            return None;
        }
        ItemKind::Resource | ItemKind::Template => {
            if !listed.item["name"].is_string() {
                item.insert("name".to_owned(), json!(listed.target.name));
            }
            keep_readable(&mut item, &RESOURCE, version);
        }
    }
    Some(item.into())
}

fn tool(tool: &mut Map<String, Value>, listed: &Listed, version: Version) {
    tool.insert("inputSchema".to_owned(), schema::for_input(&listed.item["inputSchema"], version));
    match output_schema(listed, version) {
        Some(schema) => tool.insert("outputSchema".to_owned(), schema),
        None => tool.shift_remove("outputSchema"),
    };
    // Midcall follows a server's task itself.
    if listed.item["execution"]["taskSupport"] == "required" {
        tool.insert("execution".to_owned(), json!({ "taskSupport": "optional" }));
    }
    keep_readable(tool, &TOOL, version);
}

/// A tool's `outputSchema` as a client of this version gets it.
pub(crate) fn output_schema(listed: &Listed, version: Version) -> Option<Value> {
    let own = listed.item.get("outputSchema")?;
    if version < June2025 || !own.is_object() || (!version.is_modern() && own["type"] != "object") {
        return None;
    }
    let mut schema = schema::for_output(own, version)?;
    if listed.needs_room_for_note {
        make_room_for_note(&mut schema);
    }
    Some(schema)
}
