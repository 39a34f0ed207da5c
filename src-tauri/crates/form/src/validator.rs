//! Checks values against a clean schema. It compiles on first use, so a long form opens without compiling anything.

use std::fmt;
use std::sync::OnceLock;

use jsonschema::{Draft, PatternOptions};
use serde_json::Value;

use crate::json::{MAX_DEPTH, is_too_deep};
use crate::wording::{self, Problem};

const BACKTRACK_LIMIT: usize = 1_000_000;
const MAX_PROBLEMS: usize = 100;

pub(crate) struct Validator {
    schema: Value,
    compiled: OnceLock<Option<jsonschema::Validator>>,
    /// Follows no recursion. Listing the errors of a recursive union takes exponential time, and a verdict does not.
    shallow: OnceLock<Option<jsonschema::Validator>>,
}

impl Validator {
    pub(crate) fn new(schema: Value) -> Self {
        Self { schema, compiled: OnceLock::new(), shallow: OnceLock::new() }
    }

    pub(crate) fn accepts(&self, value: &Value) -> bool {
        !is_too_deep(value) && self.compiled().is_none_or(|validator| validator.is_valid(value))
    }

    /// Empty exactly when `value` is accepted.
    pub(crate) fn problems(&self, value: &Value) -> Vec<Problem> {
        if self.accepts(value) {
            return Vec::new();
        }
        if is_too_deep(value) {
            return vec![Problem::whole(format!("Nest this at most {MAX_DEPTH} levels deep"))];
        }
        let explainer = if self.schema.get("$defs").is_some() { self.shallow() } else { self.compiled() };
        let errors = explainer.into_iter().flat_map(|validator| validator.iter_errors(value)).take(MAX_PROBLEMS);
        let mut problems: Vec<_> = errors.flat_map(|error| wording::explain(&error, &self.schema)).collect();
        if problems.is_empty() {
            problems.push(Problem::whole("A nested part does not have the shape that the tool expects".to_owned()));
        }
        problems
    }

    fn compiled(&self) -> Option<&jsonschema::Validator> {
        self.compiled.get_or_init(|| compile(&self.schema)).as_ref()
    }

    fn shallow(&self) -> Option<&jsonschema::Validator> {
        let compile_shallow = || {
            let mut schema = self.schema.clone();
            schema["$defs"].as_object_mut()?.values_mut().for_each(|definition| *definition = Value::Bool(true));
            compile(&schema)
        };
        self.shallow.get_or_init(compile_shallow).as_ref()
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Validator").finish_non_exhaustive()
    }
}

/// A clean schema fails to compile only for a pattern that is beyond the engine, and such a pattern blocks nothing.
fn compile(schema: &Value) -> Option<jsonschema::Validator> {
    build(schema).or_else(|| {
        let mut schema = schema.clone();
        drop_unrunnable_patterns(&mut schema);
        build(&schema)
    })
}

fn build(schema: &Value) -> Option<jsonschema::Validator> {
    jsonschema::options()
        .with_draft(Draft::Draft202012)
        .should_validate_formats(true)
        .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(BACKTRACK_LIMIT))
        .build(schema)
        .ok()
}

fn drop_unrunnable_patterns(schema: &mut Value) {
    let runs = |pattern: &str| build(&serde_json::json!({ "pattern": pattern })).is_some();
    match schema {
        Value::Array(members) => members.iter_mut().for_each(drop_unrunnable_patterns),
        Value::Object(members) => {
            if members.get("pattern").and_then(Value::as_str).is_some_and(|pattern| !runs(pattern)) {
                members.shift_remove("pattern");
            }
            let by_pattern = members.get("patternProperties").and_then(Value::as_object);
            if by_pattern.is_some_and(|schemas| !schemas.keys().all(|pattern| runs(pattern))) {
                members.shift_remove("patternProperties");
                members.shift_remove("additionalProperties");
            }
            members.values_mut().for_each(drop_unrunnable_patterns);
        }
        _ => {}
    }
}
