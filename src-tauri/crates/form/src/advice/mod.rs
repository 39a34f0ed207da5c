//! Tells a server's author how to fix each finding, and what other hosts would do with the question.
//!
//! Only `midcall check` and the playground come here. A real question never does.

mod facts;
mod features;
mod fixes;

use std::collections::HashMap;

pub use facts::{CheckMethod, CheckedHost, HostEffect, HostFact, checked_hosts};
use facts::{Known, known_features};
use features::{Feature, features_of};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::flaw::Flaw;

/// Something in a request that is outside the specification, or unwise.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Finding {
    /// A property name, or empty for the whole.
    pub field: String,
    pub message: String,
    pub fix: String,
    /// What is known to go wrong in other hosts.
    pub hosts: Vec<HostFact>,
}

/// Something that Midcall has no finding for, and that another host gets wrong.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Pitfall {
    /// Empty for the whole.
    pub fields: Vec<String>,
    pub message: String,
    pub fix: String,
    pub hosts: Vec<HostFact>,
}

/// How a question reaches its host.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Carrier {
    Unknown,
    InputRequired,
}

impl Finding {
    pub(crate) fn of_whole(message: impl Into<String>, fix: &str) -> Self {
        Self { field: String::new(), message: message.into(), fix: fix.to_owned(), hosts: Vec::new() }
    }
}

pub(crate) fn advise(params: &Value, flaws: Vec<Flaw>, carrier: Carrier) -> (Vec<Finding>, Vec<Pitfall>) {
    let mut facts = vec![Vec::new(); flaws.len()];
    let by_cause: HashMap<_, _> =
        flaws.iter().enumerate().map(|(index, flaw)| ((flaw.field.as_str(), flaw.cause), index)).collect();
    let mut unexplained = HashMap::<Feature, Vec<String>>::new();
    for (field, feature) in features_of(params) {
        match feature.cause().and_then(|cause| by_cause.get(&(field.unwrap_or_default(), cause))) {
            Some(&index) => facts[index].extend(about(feature).flat_map(|known| known.facts.clone())),
            // The 2026 protocol has no such id.
            None if feature == Feature::LinkWithoutId && carrier == Carrier::InputRequired => {}
            None => unexplained.entry(feature).or_default().extend(field.map(str::to_owned)),
        }
    }
    let findings = flaws.into_iter().zip(facts).map(|(flaw, hosts)| {
        let fix = fixes::fix_for(&flaw, &params["requestedSchema"]);
        Finding { field: flaw.field, message: flaw.message, fix, hosts }
    });
    let mut pitfalls: Vec<_> =
        known_features().iter().filter_map(|known| Some(pitfall(known, unexplained.remove(&known.id)?))).collect();
    pitfalls.sort_by_key(|pitfall| !pitfall.hosts.iter().any(|fact| fact.effect == HostEffect::Refuses));
    (findings.collect(), pitfalls)
}

/// What holds for every `input_required` result.
pub(crate) fn round_pitfalls() -> Vec<Pitfall> {
    about(Feature::InputRequired).map(|known| pitfall(known, Vec::new())).collect()
}

fn about(feature: Feature) -> impl Iterator<Item = &'static Known> {
    known_features().iter().filter(move |known| known.id == feature)
}

fn pitfall(known: &Known, fields: Vec<String>) -> Pitfall {
    Pitfall { fields, message: known.message.clone(), fix: known.fix.clone(), hosts: known.facts.clone() }
}
