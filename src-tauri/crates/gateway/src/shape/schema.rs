//! Mends a tool's schemas. A client compiles every `outputSchema` as it lists, and a model's API checks every
//! `inputSchema`, so one wrong keyword would cost all the tools.

use midcall_host::schema::{HOLD_SCHEMAS, referred};
use serde_json::{Map, Value, json};

use super::keys::is_list_of;
use crate::version::Version;

const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];
const HOLD_NAMED_SCHEMAS: [&str; 5] = ["$defs", "definitions", "dependentSchemas", "patternProperties", "properties"];
/// They change what a `$ref` means, or only some validators take them.
const UNPORTABLE: [&str; 8] =
    ["$anchor", "$async", "$dynamicAnchor", "$dynamicRef", "$id", "$recursiveAnchor", "$recursiveRef", "id"];
const LONGEST_CHAIN_OF_REFERENCES: usize = 32;

/// What is wrong in it is left out, so it accepts more than it says. The server still checks its arguments.
pub(crate) fn for_input(own: &Value, version: Version) -> Value {
    let mut schema = if own.is_object() { own.clone() } else { json!({}) };
    Mender { root: own, compiles: true }.schema(&mut schema);
    if schema["type"] != "object" {
        schema["type"] = json!("object");
    }
    for_version(schema, version)
}

/// `None` if a client might fail to compile it. A looser one could not be trusted: under `not`, looser is stricter.
pub(super) fn for_output(own: &Value, version: Version) -> Option<Value> {
    let mut schema = own.clone();
    // The TypeScript SDK keeps one validator for each `$id`, across all tools.
    schema.as_object_mut()?.shift_remove("$id");
    let mut mender = Mender { root: own, compiles: true };
    mender.schema(&mut schema);
    if mender.compiles { Some(for_version(schema, version)) } else { None }
}

/// The SDKs of 2025 want an object for each property.
fn for_version(mut schema: Value, version: Version) -> Value {
    if !version.is_modern()
        && let Some(Value::Object(properties)) = schema.get_mut("properties")
    {
        for property in properties.values_mut() {
            if let Value::Bool(allows) = *property {
                *property = if allows { json!({}) } else { json!({ "not": {} }) };
            }
        }
    }
    schema
}

struct Mender<'a> {
    root: &'a Value,
    /// Nothing that meant something was left out, and nothing doubtful was left in.
    compiles: bool,
}

impl Mender<'_> {
    fn schema(&mut self, schema: &mut Value) {
        match schema {
            Value::Bool(_) => {}
            Value::Object(keywords) => self.keywords(keywords),
            other => {
                self.compiles &= other.is_null() || is_empty_list(other);
                *other = json!({});
            }
        }
    }

    fn keywords(&mut self, keywords: &mut Map<String, Value>) {
        keywords.retain(|keyword, value| {
            let is_sound = self.keyword(keyword, value);
            // Many servers write `null` for a key that they mean to leave out.
            self.compiles &= is_sound || value.is_null();
            is_sound
        });
        // Ajv takes OpenAPI's `nullable` only beside a type that it does not contradict.
        if let Some(nullable) = keywords.get("nullable") {
            self.compiles &=
                keywords.get("type").is_some_and(|kind| nullable == true || !kind.to_string().contains("null"));
        }
    }

    /// False if it has to be left out.
    fn keyword(&mut self, keyword: &str, value: &mut Value) -> bool {
        let is_type = |name: &Value| name.as_str().is_some_and(|name| TYPES.contains(&name));
        match keyword {
            "type" => is_type(value) || (is_list_of(value, is_type) && !is_empty_list(value)),
            "required" => is_list_of(value, Value::is_string),
            "enum" => value.is_array() && !is_empty_list(value),
            "$comment" | "$schema" | "description" | "format" | "title" => value.is_string(),
            "nullable" | "uniqueItems" => value.is_boolean(),
            "exclusiveMaximum" | "exclusiveMinimum" | "maxContains" | "maxItems" | "maxLength" | "maxProperties"
            | "maximum" | "minContains" | "minItems" | "minLength" | "minProperties" | "minimum" | "multipleOf" => {
                value.is_number()
            }
            "pattern" => value.as_str().inspect(|pattern| self.pattern(pattern)).is_some(),
            "$ref" => value.as_str().is_some_and(|reference| self.reference(reference)),
            "dependencies" | "dependentRequired" => {
                let names = |rules: &Map<String, Value>| rules.values().all(|rule| is_list_of(rule, Value::is_string));
                self.compiles &= value.as_object().is_some_and(names);
                value.is_object()
            }
            "allOf" | "anyOf" | "oneOf" | "prefixItems" => !is_empty_list(value) && self.list(value),
            "items" if value.is_array() && !is_empty_list(value) => self.list(value),
            _ if HOLD_SCHEMAS.contains(&keyword) => {
                let is_given = !value.is_null();
                if is_given {
                    self.schema(value);
                }
                is_given
            }
            _ if HOLD_NAMED_SCHEMAS.contains(&keyword) => self.named(keyword, value),
            _ => {
                self.compiles &= !UNPORTABLE.contains(&keyword);
                true
            }
        }
    }

    fn list(&mut self, schemas: &mut Value) -> bool {
        let Value::Array(schemas) = schemas else { return false };
        schemas.iter_mut().for_each(|schema| self.schema(schema));
        true
    }

    fn named(&mut self, keyword: &str, schemas: &mut Value) -> bool {
        if is_empty_list(schemas) {
            *schemas = json!({});
        }
        let Value::Object(schemas) = schemas else { return false };
        for (name, schema) in schemas {
            if keyword == "patternProperties" {
                self.pattern(name);
            }
            self.schema(schema);
        }
        true
    }

    /// Ajv compiles a pattern with JavaScript's `u` flag, which refuses much that Python or PHP take.
    fn pattern(&mut self, pattern: &str) {
        self.compiles = self.compiles && regress::Regex::with_flags(pattern, "u").is_ok();
    }

    /// False if it points into this schema and leads nowhere.
    fn reference<'a>(&'a mut self, mut reference: &'a str) -> bool {
        for _ in 0..LONGEST_CHAIN_OF_REFERENCES {
            if reference != "#" && !reference.starts_with("#/") {
                self.compiles = false;
                return true;
            }
            let Some(target) = referred(self.root, reference).filter(|it| it.is_object() || it.is_boolean()) else {
                return false;
            };
            // Anywhere else, it was not mended.
            let is_mended = |key: &str| HOLD_NAMED_SCHEMAS.contains(&key) || HOLD_SCHEMAS.contains(&key);
            self.compiles &= reference.split('/').nth(1).is_none_or(is_mended);
            match target["$ref"].as_str() {
                Some(next) => reference = next,
                None => return true,
            }
        }
        false
    }
}

/// PHP and Lua write an empty object this way.
fn is_empty_list(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty)
}
