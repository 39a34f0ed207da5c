//! Splits a form's schema into its properties and the rules that span them.

use std::collections::HashSet;
use std::ptr;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::clean::{Cleaner, anything};
use super::references::Target;
use super::{Fault, MAX_FIELDS, Purpose, is_constraint};
use crate::Refusal;
use crate::flaw::Flaw;
use crate::json::{MAX_DEPTH, Object, Types, entries, list};
use crate::text::quoted;

pub(crate) struct Outline<'a> {
    pub(crate) properties: Vec<Property<'a>>,
    /// A clean schema of whatever the properties do not say by themselves.
    pub(crate) rules: Option<Value>,
    pub(crate) findings: Vec<Flaw>,
    /// Whether it asks for keys and lists none that always apply.
    pub(crate) is_unlisted: bool,
}

pub(crate) struct Property<'a> {
    pub(crate) name: &'a str,
    pub(crate) written: &'a Value,
    pub(crate) clean: Value,
    pub(crate) required: bool,
    /// Named only in a branch such as `then` or `oneOf`, so its default may not apply.
    pub(crate) conditional: bool,
}

/// The root, with all that its `$ref` and `allOf` bring in.
#[derive(Default)]
struct Parts<'a> {
    always: Vec<&'a Value>,
    conditional: Vec<&'a Value>,
}

pub(crate) fn outline(root: &Value, purpose: Purpose) -> Result<Outline<'_>, Refusal> {
    let mut cleaner = Cleaner::new(root, purpose);
    let mut parts = Parts::default();
    parts.gather(root, Applies::Always, &mut cleaner, &mut Vec::new()).map_err(|fault| fault.at(""))?;
    let required: IndexSet<_> =
        objects(&parts.always).flat_map(|part| list(part, "required")).filter_map(Value::as_str).collect();

    let mut named = Named::default();
    add_properties(&mut named, &parts.always)?;
    let listed = named.len();
    add_properties(&mut named, &parts.conditional)?;
    let declared: Vec<_> = named.keys().copied().collect();
    for &name in &required {
        match purpose {
            _ if named.contains_key(name) => {}
            Purpose::Question => {
                let fix = "Add it to \"properties\", or take it out of \"required\".";
                cleaner.note(name, format!("{} is required but is no property, so it is ignored.", quoted(name)), fix)
            }
            Purpose::Arguments => drop(named.insert(name, Vec::new())),
        }
    }
    if named.len() > MAX_FIELDS {
        return Err(Fault::TooManyFields.at(""));
    }

    let rules = rules(&parts.always, &declared, &mut cleaner).map_err(|fault| fault.at(""))?;
    let is_unlisted = listed == 0 && (!named.is_empty() || objects(&parts.always).any(takes_unlisted_keys));
    let mut properties = Vec::with_capacity(named.len());
    for (position, (name, schemas)) in named.into_iter().enumerate() {
        let conditional = position >= listed;
        let written = schemas.first().copied().unwrap_or(&Value::Null);
        let clean = match cleaner.clean(name, if conditional { "anyOf" } else { "allOf" }, &schemas, &[]) {
            Ok(clean) => clean,
            Err(fault) if purpose == Purpose::Question => return Err(fault.at(name)),
            Err(_) => unchecked(written),
        };
        properties.push(Property { name, written, clean, required: required.contains(name), conditional });
    }
    Ok(Outline { properties, rules, findings: cleaner.findings, is_unlisted })
}

/// A tool's whole argument object as one property.
pub(crate) fn whole(root: &Value) -> Property<'_> {
    let clean = Cleaner::new(root, Purpose::Arguments).clean("", "allOf", &[root], &[]).ok();
    let clean = clean.filter(|clean| super::Facets::of(clean).types().contains(Types::OBJECT));
    let mut clean = match clean {
        Some(Value::Object(clean)) => Value::Object(clean),
        _ => unchecked(root),
    };
    clean["type"] = "object".into();
    Property { name: "arguments", written: root, clean, required: false, conditional: false }
}

/// Allows anything, and keeps the words that explain it.
fn unchecked(written: &Value) -> Value {
    let mut clean = anything();
    for keyword in ["title", "description"] {
        if let Some(text) = written[keyword].as_str() {
            clean[keyword] = text.into();
        }
    }
    clean
}

#[derive(Clone, Copy, PartialEq)]
enum Applies {
    Always,
    Sometimes,
}

impl<'a> Parts<'a> {
    fn gather(
        &mut self,
        schema: &'a Value,
        applies: Applies,
        cleaner: &mut Cleaner<'a>,
        open: &mut Vec<&'a Value>,
    ) -> Result<(), Fault> {
        let conditional = applies == Applies::Sometimes;
        let Some(part) = schema.as_object().filter(|part| can_be_object(part)) else {
            let is_harmless = conditional || (schema == true && !open.is_empty());
            return if is_harmless { Ok(()) } else { Err(Fault::NotAnObject) };
        };
        if open.len() > MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        let lists: usize =
            ["required", "allOf", "anyOf", "oneOf", "type"].iter().map(|key| list(part, key).len()).sum();
        cleaner.spend(1, 64 * (part.len() + lists + entries(part, "properties").count()))?;
        if conditional { &mut self.conditional } else { &mut self.always }.push(schema);
        open.push(schema);
        if let Some(reference) = schema["$ref"].as_str() {
            cleaner.spend(0, reference.len())?;
            match cleaner.references.resolve(reference) {
                Target::Found(target) if open.iter().any(|part| ptr::eq(*part, target)) => {
                    return Err(Fault::Cyclic(reference.to_owned()));
                }
                Target::Found(target) => self.gather(target, applies, cleaner, open)?,
                Target::Remote => return Err(Fault::Remote(reference.to_owned())),
                Target::Missing if conditional => {}
                Target::Missing => return Err(Fault::NotAnObject),
            }
        }
        for member in list(part, "allOf").iter().filter(|member| member.is_object() || member.is_boolean()) {
            self.gather(member, applies, cleaner, open)?;
        }
        let alternatives = list(part, "anyOf").iter().chain(list(part, "oneOf"));
        let dependents = entries(part, "dependentSchemas").chain(entries(part, "dependencies")).map(|(_, rule)| rule);
        for branch in alternatives.chain(dependents).chain([&schema["then"], &schema["else"]]) {
            cleaner.spend(0, 64)?;
            self.gather(branch, Applies::Sometimes, cleaner, open)?;
        }
        open.pop();
        Ok(())
    }
}

fn can_be_object(part: &Object) -> bool {
    let types = part.get("type").and_then(Types::named);
    if let Some(types) = types {
        return types.contains(Types::OBJECT);
    }
    let is_other = |branch: &Value| {
        Types::named(&branch["type"]).is_some_and(|types| !types.contains(Types::OBJECT))
            || branch.get("const").is_some_and(|value| !value.is_object())
    };
    let only_others = |keyword| !list(part, keyword).is_empty() && list(part, keyword).iter().all(is_other);
    let looks_other = ["enum", "const", "items"].iter().any(|keyword| part.contains_key(*keyword));
    part.contains_key("properties") || !(looks_other || only_others("anyOf") || only_others("oneOf"))
}

fn takes_unlisted_keys(part: &Object) -> bool {
    let opens = |keyword: &&str| part.get(*keyword).is_some_and(|value| !value.is_null() && value != false);
    ["additionalProperties", "unevaluatedProperties", "patternProperties", "propertyNames", "anyOf", "oneOf", "if"]
        .iter()
        .any(opens)
        || part.get("minProperties").and_then(Value::as_u64).is_some_and(|count| count > 0)
}

fn objects<'a>(parts: &[&'a Value]) -> impl Iterator<Item = &'a Object> {
    parts.iter().filter_map(|part| part.as_object())
}

/// Properties in wire order, each with every schema that describes it.
type Named<'a> = IndexMap<&'a str, Vec<&'a Value>>;

/// Properties that an earlier call added stay as they are.
fn add_properties<'a>(named: &mut Named<'a>, parts: &[&'a Value]) -> Result<(), Refusal> {
    let settled = named.len();
    for (name, schema) in objects(parts).flat_map(|part| entries(part, "properties")) {
        let property = named.entry(name);
        if property.index() == MAX_FIELDS {
            return Err(Fault::TooManyFields.at(""));
        } else if property.index() >= settled {
            property.or_default().push(schema);
        }
    }
    Ok(())
}

fn rules<'a>(parts: &[&'a Value], declared: &[&str], cleaner: &mut Cleaner<'a>) -> Result<Option<Value>, Fault> {
    let mut skipped = vec!["type", "properties", "required", "$ref", "allOf", "default", "nullable"];
    if cleaner.purpose == Purpose::Question {
        skipped.extend(["additionalProperties", "unevaluatedProperties"]);
    }
    for part in parts {
        if !part["properties"].is_null() && !part["properties"].is_object() {
            let fix = "Write it as {\"name\": {\"type\": \"string\"}}, with a key for each field.";
            cleaner.note("", "\"properties\" must be an object, so it is ignored.".to_owned(), fix);
        }
        if !part["required"].is_null()
            && part["required"].as_array().is_none_or(|all| !all.iter().all(Value::is_string))
        {
            let fix = "Write it as [\"name\"], with the name of each required field.";
            cleaner.note("", "\"required\" must be a list of names.".to_owned(), fix);
        }
    }
    let mut rules = cleaner.clean("", "allOf", parts, &skipped)?;
    let Some(Value::Array(cleaned)) = rules.get_mut("allOf") else { return Ok(None) };
    if !cleaned.iter().filter_map(Value::as_object).flat_map(Object::keys).any(|keyword| is_constraint(keyword)) {
        return Ok(None);
    }
    // The fields check their own values. These keywords only need to know which names are declared.
    for (clean, written) in cleaned.iter_mut().zip(objects(parts)) {
        let names: Vec<&str> = if clean.get("unevaluatedProperties").is_some() {
            cleaner.spend(0, 64 * declared.len())?;
            declared.to_vec()
        } else {
            entries(written, "properties").map(|(name, _)| name.as_str()).collect()
        };
        clean["properties"] = names.into_iter().map(|name| (name, json!(true))).collect();
    }
    if cleaner.purpose == Purpose::Question {
        forget_undeclared(&mut rules, &declared.iter().copied().collect());
    }
    Ok(Some(rules))
}

/// No answer may hold an undeclared name, so no rule may demand one.
fn forget_undeclared(rules: &mut Value, declared: &HashSet<&str>) {
    let keep_declared = |names: &mut Value| {
        if let Value::Array(names) = names {
            names.retain(|name| name.as_str().is_some_and(|name| declared.contains(name)));
        }
    };
    for (keyword, value) in rules.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("required", names) => keep_declared(names),
            ("dependentRequired", Value::Object(lists)) => lists.values_mut().for_each(keep_declared),
            ("dependentSchemas", Value::Object(all)) => {
                all.values_mut().for_each(|rule| forget_undeclared(rule, declared))
            }
            ("allOf", Value::Array(all)) => all.iter_mut().for_each(|rule| forget_undeclared(rule, declared)),
            ("then" | "else", rule) => forget_undeclared(rule, declared),
            _ => {}
        }
    }
}
