//! A flat view of a clean schema, seen through the wrappers that generators add: `allOf`, and a union with null.

use serde_json::Value;

use super::UNREADABLE;
use crate::json::{Object, Types, list};

#[derive(Clone)]
pub(crate) struct Facets<'a> {
    schemas: Vec<&'a Value>,
    allowed: Types,
    /// The schemas that all apply to a value other than null, outermost first.
    pub(crate) parts: Vec<&'a Object>,
    /// The unions that remain a real choice between branches.
    pub(crate) unions: Vec<&'a [Value]>,
}

impl<'a> Facets<'a> {
    pub(crate) fn of(schema: &'a Value) -> Self {
        Self::of_all(vec![schema])
    }

    /// For a value that all of `schemas` describe.
    pub(crate) fn of_all(schemas: Vec<&'a Value>) -> Self {
        let mut facets = Self { schemas: Vec::new(), allowed: Types::ANY, parts: Vec::new(), unions: Vec::new() };
        schemas.iter().for_each(|schema| facets.gather(schema));
        Self { schemas, ..facets }
    }

    /// With the first union settled in favour of `branch`.
    pub(crate) fn taking(&self, branch: &'a Value) -> Self {
        let mut facets = Self { unions: self.unions.iter().skip(1).copied().collect(), ..self.clone() };
        facets.schemas.push(branch);
        facets.gather(branch);
        facets
    }

    pub(crate) fn narrowed_to(&self, types: Types) -> Self {
        Self { allowed: self.allowed & types, ..self.clone() }
    }

    fn gather(&mut self, schema: &'a Value) {
        let Some(part) = schema.as_object() else { return };
        self.parts.push(part);
        list(part, "allOf").iter().for_each(|member| self.gather(member));
        for branches in unions(part) {
            let mut with_values = branches.iter().filter(|branch| !Types::NULL.contains(types(branch)));
            match (with_values.next(), with_values.next()) {
                (Some(only), None) => self.gather(only),
                _ => self.unions.push(branches),
            }
        }
    }

    pub(crate) fn all(&self, keyword: &'static str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    pub(crate) fn get(&self, keyword: &'static str) -> Option<&'a Value> {
        self.all(keyword).next()
    }

    /// The outermost text under `keyword` that is not blank.
    pub(crate) fn text(&self, keyword: &'static str) -> Option<&'a str> {
        self.all(keyword).filter_map(Value::as_str).find(|text| !text.trim().is_empty())
    }

    pub(crate) fn has_any(&self, keywords: &[&'static str]) -> bool {
        keywords.iter().any(|keyword| self.get(keyword).is_some())
    }

    /// The types that a valid value can have.
    pub(crate) fn types(&self) -> Types {
        self.schemas.iter().map(|schema| types(schema)).fold(self.allowed, Types::intersection)
    }

    /// Whether the schema names null, and does not merely allow everything.
    pub(crate) fn is_nullable(&self) -> bool {
        let types = self.types();
        types.contains(Types::NULL) && types != Types::ANY
    }

    pub(crate) fn is_unreadable(&self) -> bool {
        let mut branches = self.unions.iter().copied().flatten();
        self.get(UNREADABLE).is_some() || branches.any(|branch| Facets::of(branch).is_unreadable())
    }
}

fn unions(part: &Object) -> impl Iterator<Item = &[Value]> {
    ["anyOf", "oneOf"].into_iter().map(|keyword| list(part, keyword)).filter(|branches| !branches.is_empty())
}

fn types(schema: &Value) -> Types {
    let Some(part) = schema.as_object() else { return if schema == true { Types::ANY } else { Types::empty() } };
    let declared = part.get("type").and_then(Types::named);
    let constant = part.get("const").map(Types::of);
    let listed = part.get("enum").map(|_| list(part, "enum").iter().map(Types::of).collect::<Types>());
    let members = list(part, "allOf").iter().map(types);
    let branches = unions(part).map(|branches| branches.iter().map(types).collect::<Types>());
    [declared, constant, listed]
        .into_iter()
        .flatten()
        .chain(members)
        .chain(branches)
        .fold(Types::ANY, Types::intersection)
}
