//! Copies a schema, keeping its well-formed keywords and expanding each `$ref`, within a budget.

use std::ptr;

use serde_json::{Value, json};

use super::keywords::{self, ASSERTED_FORMATS, Holds};
use super::pattern::Patterns;
use super::references::{References, Target};
use super::{ENUM_DESCRIPTIONS, Fault, MAX_OPTIONS, Purpose, UNREADABLE, WRITTEN_FORMAT, WRITTEN_PATTERN};
use crate::flaw::Flaw;
use crate::json::{MAX_DEPTH, Object, is_too_deep, list, weight};
use crate::text::quoted;

const MAX_PARTS: usize = 60_000;
/// Keeps one sprawling argument from using up what the others need.
const MAX_ARGUMENT_PARTS: usize = 5_000;
const MAX_BYTES: usize = 64 << 20;
const MAX_RECURSIVE_SCHEMAS: usize = 16;
const MAX_FINDINGS: usize = 1_000;

/// Where a schema sits: how many schemas enclose it, and how many levels into the value it applies.
#[derive(Clone, Copy, Default)]
struct Place {
    nesting: usize,
    level: usize,
}

impl Place {
    fn in_same_value(self) -> Self {
        Self { nesting: self.nesting + 1, ..self }
    }

    fn in_member(self) -> Self {
        Self { nesting: self.nesting + 1, level: self.level + 1 }
    }

    fn under(self, keyword: &str) -> Self {
        if keywords::applies_in_place(keyword) { self.in_same_value() } else { self.in_member() }
    }
}

pub(super) struct Cleaner<'a> {
    pub(super) references: References<'a>,
    pub(super) purpose: Purpose,
    pub(super) findings: Vec<Flaw>,
    field: String,
    /// The `$ref` targets being expanded, each with the level of the value that it applies to.
    expanding: Vec<(&'a Value, usize)>,
    /// The targets that contain themselves. They become the clean schema's `$defs`.
    recursive: Vec<&'a Value>,
    patterns: Patterns<'a>,
    /// How many constraints were left out so far.
    gaps: usize,
    parts: usize,
    parts_allowed: usize,
    options: usize,
    bytes: usize,
}

impl<'a> Cleaner<'a> {
    pub(super) fn new(root: &'a Value, purpose: Purpose) -> Self {
        Self {
            references: References::new(root),
            purpose,
            findings: Vec::new(),
            field: String::new(),
            expanding: Vec::new(),
            recursive: Vec::new(),
            patterns: Patterns::default(),
            gaps: 0,
            parts: 0,
            parts_allowed: MAX_PARTS,
            options: 0,
            bytes: 0,
        }
    }

    /// One self-contained schema that joins `schemas` with `combinator`, leaving out their own `skipped` keywords.
    pub(super) fn clean(
        &mut self,
        field: &str,
        combinator: &str,
        schemas: &[&'a Value],
        skipped: &[&str],
    ) -> Result<Value, Fault> {
        field.clone_into(&mut self.field);
        self.recursive.clear();
        if self.purpose == Purpose::Arguments {
            self.parts_allowed = MAX_PARTS.min(self.parts + MAX_ARGUMENT_PARTS);
        }
        let mut parts = schemas.iter().map(|schema| self.top(schema, skipped)).collect::<Result<Vec<_>, _>>()?;
        if self.recursive.is_empty() && parts.len() <= 1 && skipped.is_empty() {
            return Ok(parts.pop().unwrap_or(Value::Bool(true)));
        }
        let mut clean = Object::from_iter([(combinator.to_owned(), Value::Array(parts))]);
        let mut definitions = Object::new();
        while let Some(&target) = self.recursive.get(definitions.len()) {
            definitions.insert(definitions.len().to_string(), self.top(target, &[])?);
        }
        if !definitions.is_empty() {
            clean.insert("$defs".to_owned(), Value::Object(definitions));
        }
        Ok(Value::Object(clean))
    }

    pub(super) fn note(&mut self, field: &str, message: String, fix: &'static str) {
        if self.findings.len() < MAX_FINDINGS {
            self.findings.push(Flaw::with_fix(field, message, fix));
        }
    }

    fn note_here(&mut self, message: String, fix: &'static str) {
        let field = std::mem::take(&mut self.field);
        self.note(&field, message, fix);
        self.field = field;
    }

    /// Counts work, so that references cannot multiply it without end.
    pub(super) fn spend(&mut self, parts: usize, bytes: usize) -> Result<(), Fault> {
        self.parts += parts;
        self.bytes += bytes;
        if self.parts > self.parts_allowed || self.bytes > MAX_BYTES { Err(Fault::TooLarge) } else { Ok(()) }
    }

    fn top(&mut self, schema: &'a Value, skipped: &[&str]) -> Result<Value, Fault> {
        self.expanding.clear();
        self.expanding.push((schema, 0));
        self.schema(schema, Place::default(), skipped)
    }

    fn schema(&mut self, schema: &'a Value, place: Place, skipped: &[&str]) -> Result<Value, Fault> {
        self.spend(1, 0)?;
        if place.nesting > MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        let source = match schema {
            Value::Object(source) => source,
            Value::Bool(_) => return Ok(schema.clone()),
            _ => {
                let finding = "A schema must be an object, so any JSON is taken here.".to_owned();
                return Ok(self.unreadable(finding, "Write it as an object, such as {\"type\": \"string\"}."));
            }
        };
        let gaps_before = self.gaps;
        let mut clean = Object::new();
        for (keyword, value) in source {
            self.spend(0, keyword.len() + 64)?;
            let Some((keyword, value)) = keywords::modern(source, keyword, value) else { continue };
            // Generators write null for a keyword that is not set.
            let is_unset = value.is_null() && keyword != "const";
            if is_unset || skipped.contains(&keyword) {
                continue;
            }
            let Some(holds) = keywords::holds(keyword) else { continue };
            if let Some(expected) = holds.mismatch(value) {
                self.spend(0, weight(value))?;
                self.gaps += usize::from(keywords::is_constraint(keyword));
                self.note_here(format!("\"{keyword}\" must be {expected}, so it is ignored."), holds.fix());
            } else {
                self.keyword(&mut clean, keyword, holds, value, place)?;
            }
        }
        if clean.get("enumNames").is_some() && list(&clean, "enumNames").len() != list(&clean, "enum").len() {
            clean.shift_remove("enumNames");
            let finding = "enumNames and enum differ in length, so the values are shown as they are.".to_owned();
            self.note_here(finding, "Give \"enumNames\" one title for each value, in the same order.");
        }
        if keywords::nests_unevaluated(&clean) {
            self.gaps += 1;
            self.note_here(
                "An \"unevaluated\" keyword around another is too slow to check, so it is ignored.".to_owned(),
                "Remove the outer one.",
            );
        }
        if self.gaps > gaps_before {
            clean.retain(|keyword, _| !keyword.starts_with("unevaluated"));
        }
        if clean.contains_key(UNREADABLE) {
            clean.shift_remove("additionalProperties");
        }
        Ok(match clean.shift_remove("nullable") {
            Some(Value::Bool(true)) => joined("anyOf", vec![Value::Object(clean), json!({ "type": "null" })]),
            _ => Value::Object(clean),
        })
    }

    fn keyword(
        &mut self,
        clean: &mut Object,
        keyword: &str,
        holds: Holds,
        value: &'a Value,
        place: Place,
    ) -> Result<(), Fault> {
        let gaps_before = self.gaps;
        match (holds, value) {
            (_, Value::String(reference)) if keyword.starts_with('$') => {
                let target = self.reference(reference, place)?;
                also(clean, target);
            }
            (Holds::Schema, _) => {
                let child = self.schema(value, place.under(keyword), &[])?;
                // A schema with a gap allows too much, which under these keywords would block a good answer.
                if self.gaps == gaps_before || !matches!(keyword, "not" | "if" | "contains") {
                    clean.insert(keyword.to_owned(), child);
                }
            }
            (Holds::SchemaList, Value::Array(schemas)) => self.schema_list(clean, keyword, schemas, place)?,
            (Holds::SchemaMap, Value::Object(schemas)) => self.schema_map(clean, keyword, schemas, place)?,
            (Holds::Dependencies, Value::Object(rules)) => self.dependencies(clean, rules, place)?,
            _ => self.plain_keyword(clean, keyword, holds, value)?,
        }
        Ok(())
    }

    fn plain_keyword(
        &mut self,
        clean: &mut Object,
        keyword: &str,
        holds: Holds,
        value: &'a Value,
    ) -> Result<(), Fault> {
        let copy = match (keyword, value) {
            ("enum", Value::Array(values)) => {
                self.count_options(values.len())?;
                self.copy(value)?
            }
            ("format", Value::String(format)) => {
                clean.insert(WRITTEN_FORMAT.to_owned(), self.copy(value)?);
                if !ASSERTED_FORMATS.contains(&format.as_str()) {
                    return Ok(());
                }
                value.clone()
            }
            ("pattern", Value::String(pattern)) => {
                let written = self.copy(value)?;
                let Some(respelled) = self.pattern(pattern) else { return Ok(()) };
                clean.insert(WRITTEN_PATTERN.to_owned(), written);
                Value::String(respelled)
            }
            ("type" | "required", Value::Array(names)) => {
                self.spend(0, weight(value))?;
                keywords::distinct(names)
            }
            _ if holds == Holds::Count => keywords::count(value).into(),
            _ => self.copy(value)?,
        };
        clean.insert(keyword.to_owned(), copy);
        Ok(())
    }

    fn schema_list(
        &mut self,
        clean: &mut Object,
        keyword: &str,
        schemas: &'a [Value],
        place: Place,
    ) -> Result<(), Fault> {
        self.spend(0, 64 * schemas.len())?;
        let is_union = matches!(keyword, "anyOf" | "oneOf");
        if is_union && let Some(values) = schemas.iter().map(keywords::only_value).collect::<Option<Vec<_>>>() {
            let choice = self.titled_options(schemas, &values)?;
            also(clean, choice);
            return Ok(());
        }
        let gaps_before = self.gaps;
        let possible = schemas.iter().filter(|schema| !(is_union && keywords::is_never(schema)));
        let children =
            possible.map(|schema| self.schema(schema, place.under(keyword), &[])).collect::<Result<Vec<_>, _>>()?;
        match keyword {
            "allOf" => children.into_iter().for_each(|child| also(clean, child)),
            _ if is_union && children.is_empty() => also(clean, Value::Bool(false)),
            // A branch with a gap may match along with the right one.
            "oneOf" if self.gaps > gaps_before => also(clean, joined("anyOf", children)),
            _ if children.is_empty() => {}
            _ => {
                clean.insert(keyword.to_owned(), Value::Array(children));
            }
        }
        Ok(())
    }

    /// As an `enum`, thousands of titled options are checked by one look-up, and a repeated one can still be picked.
    fn titled_options(&mut self, branches: &[Value], values: &[&Value]) -> Result<Value, Fault> {
        self.count_options(values.len())?;
        self.spend(0, branches.iter().map(weight).sum())?;
        let texts = |keyword: &str| branches.iter().map(|branch| Value::from(branch[keyword].as_str())).collect();
        let values = values.iter().map(|value| self.copy(value)).collect::<Result<_, _>>()?;
        let lists: [(&str, Value); 3] =
            [("enum", values), ("enumNames", texts("title")), (ENUM_DESCRIPTIONS, texts("description"))];
        Ok(Value::from_iter(lists))
    }

    fn schema_map(
        &mut self,
        clean: &mut Object,
        keyword: &str,
        schemas: &'a Object,
        place: Place,
    ) -> Result<(), Fault> {
        let mut children = Object::new();
        for (name, schema) in schemas {
            self.spend(0, name.len() + 64)?;
            match if keyword == "properties" { Some(name.clone()) } else { self.pattern(name) } {
                Some(name) => children.insert(name, self.schema(schema, place.in_member(), &[])?),
                None => clean.insert(UNREADABLE.to_owned(), Value::Bool(true)),
            };
        }
        clean.insert(keyword.to_owned(), Value::Object(children));
        Ok(())
    }

    fn dependencies(&mut self, clean: &mut Object, rules: &'a Object, place: Place) -> Result<(), Fault> {
        for (name, rule) in rules {
            self.spend(0, name.len() + weight(rule))?;
            let (keyword, rule) = match rule {
                Value::Array(names) => ("dependentRequired", keywords::distinct(names)),
                _ => ("dependentSchemas", self.schema(rule, place.in_same_value(), &[])?),
            };
            clean.entry(keyword).or_insert(Value::Null)[name] = rule;
        }
        Ok(())
    }

    fn reference(&mut self, reference: &str, place: Place) -> Result<Value, Fault> {
        self.spend(0, reference.len())?;
        let is_question = self.purpose == Purpose::Question;
        let target = match self.references.resolve(reference) {
            Target::Found(target) => target,
            Target::Remote if is_question => return Err(Fault::Remote(reference.to_owned())),
            Target::Remote | Target::Missing => {
                let finding = format!("The $ref {} points at nothing, so any JSON is taken here.", quoted(reference));
                return Ok(self.unreadable(finding, "Write the schema in place of the $ref."));
            }
        };
        match self.expanding.iter().find(|(open, _)| ptr::eq(*open, target)) {
            Some(&(_, level)) if is_question || level == place.level => Err(Fault::Cyclic(reference.to_owned())),
            Some(_) => self.recursion(target),
            None => {
                self.expanding.push((target, place.level));
                let expanded = self.schema(target, place.in_same_value(), &[]);
                self.expanding.pop();
                expanded
            }
        }
    }

    fn recursion(&mut self, target: &'a Value) -> Result<Value, Fault> {
        let index = self.recursive.iter().position(|known| ptr::eq(*known, target)).unwrap_or_else(|| {
            self.recursive.push(target);
            self.recursive.len() - 1
        });
        if index >= MAX_RECURSIVE_SCHEMAS {
            return Err(Fault::TooLarge);
        }
        Ok(json!({ "$ref": format!("#/$defs/{index}"), UNREADABLE: true }))
    }

    fn pattern(&mut self, pattern: &'a str) -> Option<String> {
        let respelled = self.patterns.respell(pattern);
        respelled
            .map_err(|cause| {
                self.gaps += 1;
                let fix =
                    "Write a short pattern that JavaScript accepts, or remove it and check the answer in your tool.";
                self.note_here(format!("The pattern {} is not checked, because {cause}.", quoted(pattern)), fix);
            })
            .ok()
    }

    fn unreadable(&mut self, finding: String, fix: &'static str) -> Value {
        self.gaps += 1;
        self.note_here(finding, fix);
        anything()
    }

    fn copy(&mut self, value: &Value) -> Result<Value, Fault> {
        if is_too_deep(value) {
            return Err(Fault::TooDeep);
        }
        self.spend(0, weight(value))?;
        Ok(value.clone())
    }

    fn count_options(&mut self, count: usize) -> Result<(), Fault> {
        if self.options + count > MAX_OPTIONS {
            return Err(Fault::TooManyOptions);
        }
        self.options += count;
        Ok(())
    }
}

/// The clean schema of a part that cannot be read.
pub(super) fn anything() -> Value {
    json!({ UNREADABLE: true })
}

fn joined(combinator: &str, schemas: Vec<Value>) -> Value {
    Value::Object(Object::from_iter([(combinator.to_owned(), Value::Array(schemas))]))
}

fn also(clean: &mut Object, schema: Value) {
    if let Value::Array(all) = clean.entry("allOf").or_insert_with(|| Value::Array(Vec::new())) {
        all.push(schema);
    }
}
