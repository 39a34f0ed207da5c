//! Tells the model what the person did in a review.

use midcall_form::{Review, same_value};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::ai_app::reads_text_only_without_structure;
use crate::bulk;
use crate::schema::top_level;

const META_KEY: &str = "midcall/review";
/// Many apps give their model `structuredContent` and none of the text, so the note goes there too.
const STRUCTURED_KEY: &str = "midcall_review";
const DECLINED: &str =
    "The user declined this call in its review, so the tool did not run. Do not retry it unless they ask.";
/// These reject a key that `properties` does not list.
const CLOSING_KEYWORDS: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];
/// These can reject a key even if it is listed.
const RISKY_KEYWORDS: [&str; 7] = ["const", "enum", "if", "maxProperties", "not", "patternProperties", "propertyNames"];

/// Each changed argument's name, and what became of it. It holds no secret.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits(Vec<(String, String)>);

impl Edits {
    pub fn between(review: &Review, before: &Map<String, Value>, after: &Map<String, Value>) -> Self {
        let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
        let is_kept = |name: &str| before.get(name).zip(after.get(name)).is_some_and(|(old, new)| same_value(old, new));
        let edits = names.filter(|name| !is_kept(name)).map(|name| {
            let what = match after.get(name) {
                None => "removed".to_owned(),
                Some(value) if review.holds_secret(name, value) => "changed (a secret, not shown)".to_owned(),
                Some(value) => format!("now {value}"),
            };
            (name.clone(), what)
        });
        Self(edits.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn sentence(&self) -> String {
        let lines: String = self.0.iter().map(|(name, what)| format!("\n- {name}: {what}")).collect();
        format!("The user reviewed this call and changed its arguments before it ran:{lines}")
    }

    /// `output_schema` is the tool's as the client has it, or null. `app` is the client's everyday name.
    pub fn tell(&self, mut result: Value, output_schema: &Value, app: &str) -> Value {
        if self.is_empty() {
            return result;
        }
        if !result.is_object() {
            result = json!({ "content": [text_block(&result.to_string())] });
        }
        let note = self.sentence();
        if let Some(structure) = result.get_mut("structuredContent").filter(|structure| !structure.is_null()) {
            // First, because an app may cut a long result short.
            let has_note = has_room(output_schema) && bulk::insert_first(structure, STRUCTURED_KEY, json!(note));
            if !has_note && reads_text_only_without_structure(app) {
                move_structure_to_text(&mut result);
            }
        }
        let names: Vec<_> = self.0.iter().map(|(name, _)| name).collect();
        with_note(result, &note, json!({ "changed": names }))
    }
}

/// The result of a call that the person did not let run. `output_schema` is the tool's as the client has it, or null.
pub fn declined(note: Option<&str>, output_schema: &Value) -> Value {
    let sentence = declined_sentence(note);
    let mut result = json!({ "isError": true });
    // Clients check even an error's structure against the schema. With no structure, they pass on the text.
    if note.is_some() && takes_note_alone(output_schema) {
        result["structuredContent"] = json!({ STRUCTURED_KEY: sentence });
    }
    with_note(result, &sentence, json!({ "declined": true }))
}

/// The person's note comes last and unchanged, so that nothing else can pass for their words.
pub fn declined_sentence(note: Option<&str>) -> String {
    match note {
        Some(note) => format!("{DECLINED} The user wrote this note to you:\n{note}"),
        None => DECLINED.to_owned(),
    }
}

/// Whether a structure that holds nothing but the note surely fits.
fn takes_note_alone(output_schema: &Value) -> bool {
    let asks_for_no_more = |(keyword, value): (&String, &Value)| match keyword.as_str() {
        "type" => value == "object",
        "required" => *value == json!([]),
        "properties" => value.get(STRUCTURED_KEY).is_none_or(|listed| *listed == note_schema()),
        other => ["$schema", "$defs", "title", "description"].contains(&other) || CLOSING_KEYWORDS.contains(&other),
    };
    has_room(output_schema) && output_schema.as_object().into_iter().flatten().all(asks_for_no_more)
}

fn note_schema() -> Value {
    json!({ "type": "string", "description": "What the user changed in the arguments, if anything" })
}

/// Lists the note's key in an `outputSchema` that would reject it. Any other schema stays as it is.
pub fn make_room_for_note(output_schema: &mut Value) {
    if has_room(output_schema) || !matches!(output_schema["properties"], Value::Null | Value::Object(_)) {
        return;
    }
    let mut opened = output_schema.clone();
    opened["properties"][STRUCTURED_KEY] = note_schema();
    if has_room(&opened) {
        *output_schema = opened;
    }
}

fn has_room(output_schema: &Value) -> bool {
    top_level(output_schema).into_iter().all(|schema| {
        let is_closed = CLOSING_KEYWORDS.iter().any(|key| schema.get(key).is_some_and(restricts));
        let lists_it = schema["properties"][STRUCTURED_KEY]["type"] == "string";
        // Zod writes this for every record.
        let takes_any_name = |key: &str| key == "propertyNames" && schema[key] == json!({ "type": "string" });
        (lists_it || !is_closed) && RISKY_KEYWORDS.iter().all(|key| schema.get(key).is_none() || takes_any_name(key))
    })
}

fn restricts(schema: &Value) -> bool {
    *schema != true && *schema != json!({})
}

fn move_structure_to_text(result: &mut Value) {
    let Some(structure) = result.as_object_mut().and_then(|keys| keys.shift_remove("structuredContent")) else {
        return;
    };
    let mut texts = result["content"].as_array().into_iter().flatten().filter_map(|block| block["text"].as_str());
    if !texts.any(|text| bulk::is_written_in(text, &structure)) {
        add_text(result, &bulk::to_text(&structure));
    }
}

fn with_note(mut result: Value, note: &str, meta: Value) -> Value {
    add_text(&mut result, note);
    if !result["_meta"].is_object() {
        result["_meta"] = json!({});
    }
    result["_meta"][META_KEY] = meta;
    result
}

fn add_text(result: &mut Value, text: &str) {
    match &mut result["content"] {
        Value::Array(blocks) => blocks.push(text_block(text)),
        other => *other = json!([text_block(text)]),
    }
}

fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits() -> Edits {
        Edits(vec![("title".into(), "now \"Fix\"".into())])
    }

    fn result() -> Value {
        json!({ "content": [text_block("Filed")], "structuredContent": { "n": 1 } })
    }

    #[test]
    fn the_note_is_in_the_structure_wherever_that_still_fits_its_schema() {
        let closed = json!({ "properties": { "n": {} }, "additionalProperties": false });
        for (mut schema, has_note) in [
            (json!({ "type": "object" }), true),
            (closed.clone(), true),
            (json!({ "additionalProperties": { "type": "integer" }, "propertyNames": { "type": "string" } }), true),
            (json!({ "allOf": [{ "properties": { "n": {} } }], "unevaluatedProperties": false }), true),
            (json!({ "$ref": "#/$defs/a", "$defs": { "a": closed } }), false),
            (json!({ "maxProperties": 1 }), false),
            (json!({ "propertyNames": { "maxLength": 1 } }), false),
        ] {
            make_room_for_note(&mut schema);
            let told = edits().tell(result(), &schema, "Quill");
            assert!(jsonschema::is_valid(&schema, &told["structuredContent"]), "{schema}");
            assert_eq!(told["structuredContent"].to_string().contains("Fix"), has_note, "{schema}");
            assert!(told["content"][1].to_string().contains("Fix"));
        }
    }

    #[test]
    fn a_declined_call_has_its_note_in_the_text_and_in_any_structure_that_fits() {
        for (mut schema, has_structure) in [
            (json!({ "type": "object" }), true),
            (json!({ "properties": { "n": {} }, "required": [], "additionalProperties": false }), true),
            (json!({ "properties": { "n": {} }, "required": ["n"] }), false),
            (json!({ "$ref": "#/$defs/a", "$defs": { "a": { "required": ["n"] } } }), false),
            (json!({ "minProperties": 2 }), false),
            (json!({ "type": "array" }), false),
        ] {
            make_room_for_note(&mut schema);
            let told = declined(Some("Not today"), &schema);
            assert!(told["content"][0]["text"].as_str().unwrap().ends_with("note to you:\nNot today"));
            assert_eq!(told.get("structuredContent").is_some(), has_structure, "{schema}");
            if has_structure {
                assert!(jsonschema::is_valid(&schema, &told["structuredContent"]), "{schema}");
                assert_eq!(told["structuredContent"][STRUCTURED_KEY], told["content"][0]["text"]);
            }
        }
    }

    #[test]
    fn codex_gets_text_alone_where_the_structure_has_no_room() {
        let told = edits().tell(result(), &json!({ "maxProperties": 1 }), "Codex");
        assert!(told.get("structuredContent").is_none());
        assert_eq!(told["content"][1]["text"], r#"{"n":1}"#);
        assert!(told["content"][2].to_string().contains("Fix"));
    }
}
