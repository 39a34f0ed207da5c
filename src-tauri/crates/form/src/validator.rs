//! Checks values against a clean schema. It compiles on first use, so a long form opens without compiling anything.

use std::sync::OnceLock;

use jsonschema::{Draft, EmailOptions, PatternCache, PatternOptions};
use serde_json::Value;

use crate::arithmetic;
use crate::json::{MAX_DEPTH, Types, is_too_deep, walk};
use crate::schema::{can_run, is_constraint};
use crate::wording::{self, Problem};

const BACKTRACK_LIMIT: usize = 1_000_000;
/// A step of a scan costs about this much less than a backtrack.
const SCAN_STEPS_PER_BACKTRACK: usize = 25;
const MAX_PROBLEMS: usize = 100;

/// Shared by the fields of a form, which often repeat a pattern.
#[derive(Debug, Clone)]
pub(crate) struct Patterns {
    cache: PatternCache,
    backtrack_limit: usize,
}

impl Patterns {
    /// For `matches` matches that together may take as long as one.
    pub(crate) fn shared_by(matches: usize) -> Self {
        Self { cache: PatternCache::new(), backtrack_limit: BACKTRACK_LIMIT / matches.max(1) }
    }
}

#[derive(Debug)]
pub(crate) struct Validator {
    pub(crate) schema: Value,
    patterns: Patterns,
    compiled: OnceLock<Option<jsonschema::Validator>>,
    /// Follows no recursion. Listing the errors of a recursive union takes exponential time, and a verdict does not.
    shallow: OnceLock<Option<jsonschema::Validator>>,
    /// For text too long to match against a pattern that looks ahead, which scans the rest from every position.
    without_lookahead: OnceLock<Option<Box<Validator>>>,
}

impl Validator {
    pub(crate) fn new(schema: Value, patterns: &Patterns) -> Self {
        let (compiled, shallow, without_lookahead) = Default::default();
        Self { schema, patterns: patterns.clone(), compiled, shallow, without_lookahead }
    }

    /// Leaves out the patterns that would take too long on `value`. Like any that cannot run, they block nothing.
    fn affordable_for(&self, value: &Value) -> &Self {
        if is_too_deep(value) || squared_length(value) <= self.patterns.backtrack_limit * SCAN_STEPS_PER_BACKTRACK {
            return self;
        }
        let lighter = self.without_lookahead.get_or_init(|| {
            let mut schema = self.schema.clone();
            drop_patterns(&mut schema, &scans_ahead);
            (schema != self.schema).then(|| Box::new(Self::new(schema, &self.patterns)))
        });
        lighter.as_deref().unwrap_or(self)
    }

    pub(crate) fn accepts(&self, value: &Value) -> bool {
        !is_too_deep(value)
            && (self.plainly_accepts(value)
                || self.affordable_for(value).compiled().is_none_or(|validator| validator.is_valid(value)))
    }

    /// Most defaults belong to a field that has only a type and perhaps options, and need nothing compiled.
    fn plainly_accepts(&self, value: &Value) -> bool {
        let passes = |(keyword, rule): (&String, &Value)| match keyword.as_str() {
            "type" => Types::named(rule).is_some_and(|types| types.contains(Types::of(value))),
            "enum" => rule.as_array().is_some_and(|options| options.contains(value)),
            keyword => !is_constraint(keyword),
        };
        self.schema.as_object().is_some_and(|keywords| keywords.iter().all(passes))
    }

    /// Empty exactly when `value` is accepted.
    pub(crate) fn problems(&self, value: &Value) -> Vec<Problem> {
        if self.accepts(value) {
            return Vec::new();
        }
        if is_too_deep(value) {
            return vec![Problem::whole(format!("Nest this at most {MAX_DEPTH} levels deep"))];
        }
        let judge = self.affordable_for(value);
        let explainer = if self.schema.get("$defs").is_some() { judge.shallow() } else { judge.compiled() };
        let errors = explainer.into_iter().flat_map(|validator| validator.iter_errors(value)).take(MAX_PROBLEMS);
        let mut problems: Vec<_> = errors.flat_map(|error| wording::explain(&error, &self.schema)).collect();
        if problems.is_empty() {
            problems.push(Problem::whole("A nested part does not have the shape that the tool expects".to_owned()));
        }
        problems
    }

    /// Compiles the schema to find out, which is too slow for a form that is about to be shown.
    pub(crate) fn skips_a_pattern(&self) -> bool {
        count_patterns(&self.schema) > 0 && build(&self.schema, &self.patterns).is_none()
    }

    fn compiled(&self) -> Option<&jsonschema::Validator> {
        self.compiled.get_or_init(|| compile(&self.schema, &self.patterns)).as_ref()
    }

    fn shallow(&self) -> Option<&jsonschema::Validator> {
        let compile_shallow = || {
            let mut schema = self.schema.clone();
            schema["$defs"].as_object_mut()?.values_mut().for_each(|definition| *definition = Value::Bool(true));
            compile(&schema, &self.patterns)
        };
        self.shallow.get_or_init(compile_shallow).as_ref()
    }
}

/// A clean schema fails to compile only for a pattern that is beyond the engine, and such a pattern blocks nothing.
fn compile(schema: &Value, patterns: &Patterns) -> Option<jsonschema::Validator> {
    build(schema, patterns).or_else(|| {
        let mut schema = schema.clone();
        drop_patterns(&mut schema, &|pattern| !can_run(pattern));
        build(&schema, patterns)
    })
}

fn build(schema: &Value, patterns: &Patterns) -> Option<jsonschema::Validator> {
    arithmetic::options(schema)
        .with_draft(Draft::Draft202012)
        .should_validate_formats(true)
        .with_email_options(EmailOptions::default().without_display_text())
        .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(patterns.backtrack_limit))
        .with_pattern_cache(patterns.cache.clone())
        .build(schema)
        .ok()
}

/// The most pattern matches that checking `value` against `schema` can take.
pub(crate) fn count_matches(schema: &Value, value: &Value) -> usize {
    count_patterns(schema).saturating_mul(texts(value).count())
}

fn count_patterns(schema: &Value) -> usize {
    let count = |part: (Option<&str>, &Value)| match part {
        (Some("pattern"), Value::String(_)) => 1,
        (Some("patternProperties"), Value::Object(schemas)) => schemas.len(),
        _ => 0,
    };
    walk(schema).map(count).sum()
}

fn squared_length(value: &Value) -> usize {
    texts(value).map(|text| text.len().saturating_pow(2)).fold(0, usize::saturating_add)
}

/// Every key and every string, since a pattern may apply to either.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    walk(value).flat_map(|(key, part)| [key, part.as_str()]).flatten()
}

/// A word boundary is spelled with look-aheads of one character, which cost nothing.
fn scans_ahead(pattern: &str) -> bool {
    ["(?=", "(?!"].iter().any(|opening| pattern.split(opening).skip(1).any(|ahead| !ahead.starts_with(r"\w)")))
}

fn drop_patterns(schema: &mut Value, is_unfit: &dyn Fn(&str) -> bool) {
    match schema {
        Value::Array(members) => members.iter_mut().for_each(|member| drop_patterns(member, is_unfit)),
        Value::Object(members) => {
            if members.get("pattern").and_then(Value::as_str).is_some_and(is_unfit) {
                members.shift_remove("pattern");
            }
            let by_pattern = members.get("patternProperties").and_then(Value::as_object);
            if by_pattern.is_some_and(|schemas| schemas.keys().any(|pattern| is_unfit(pattern))) {
                members.shift_remove("patternProperties");
                members.shift_remove("additionalProperties");
            }
            members.values_mut().for_each(|member| drop_patterns(member, is_unfit));
        }
        _ => {}
    }
}
