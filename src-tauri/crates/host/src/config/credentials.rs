//! Finds the variables of Midcall's environment that entries use as credentials, whatever they are called.

use std::collections::BTreeSet;
use std::ops::Range;

use midcall_credentials::{in_args, in_url, in_value};
use serde_json::Value;

use super::Entries;
use super::variables::{Piece, Variable, pieces};

/// An entry counts even while it is broken or switched off.
pub(crate) fn variables_in(entries: &Entries) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (key, value) in entries.values().filter_map(Value::as_object).flatten() {
        search(key, value, &mut found);
    }
    found
}

fn search(key: &str, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Object(headers) if key == "headers" => {
            for header in headers.values().filter_map(Value::as_str) {
                found.extend(Filled::of(header).variables.into_iter().map(|(name, _)| name.to_owned()));
            }
        }
        // A model's, or the memory service's.
        Value::String(text) if key == "key" => {
            found.extend(Filled::of(text).variables.into_iter().map(|(name, _)| name.to_owned()));
        }
        Value::Object(members) => members.iter().for_each(|(key, value)| search(key, value, found)),
        Value::Array(args) => {
            let args: Vec<Filled> = args.iter().map(|arg| Filled::of(arg.as_str().unwrap_or_default())).collect();
            if args.iter().any(|arg| !arg.variables.is_empty()) {
                let texts: Vec<String> = args.iter().map(|arg| arg.text.clone()).collect();
                for (index, secret) in in_args(&texts) {
                    found.extend(args[index].variables_within(&secret));
                }
            }
        }
        Value::String(text) if text.contains("${env:") => {
            let filled = Filled::of(text);
            for secret in if key == "url" { in_url(&filled.text) } else { in_value(key, &filled.text) } {
                found.extend(filled.variables_within(&secret));
            }
        }
        _ => {}
    }
}

/// A text as the server would get it, and where in it each variable's value stands.
#[derive(Default)]
struct Filled<'a> {
    text: String,
    variables: Vec<(&'a str, Range<usize>)>,
}

impl<'a> Filled<'a> {
    fn of(written: &'a str) -> Self {
        let mut filled = Self::default();
        for piece in pieces(written) {
            let start = filled.text.len();
            match piece {
                Piece::Text(text) | Piece::Secret(text) => filled.text += text,
                Piece::Env(written) => {
                    let name = Variable::parse(written).name;
                    filled.text += &std::env::var(name).unwrap_or_default();
                    filled.variables.push((name, start..filled.text.len()));
                }
            }
        }
        filled
    }

    fn variables_within(&self, secret: &Range<usize>) -> Vec<String> {
        let overlapping =
            self.variables.iter().filter(|(_, value)| value.start < secret.end && secret.start < value.end);
        overlapping.map(|(name, _)| (*name).to_owned()).collect()
    }
}
