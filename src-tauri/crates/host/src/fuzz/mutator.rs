//! Changes JSON as a tree, and other text by words and lines. Most changes to bytes end at the parser.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

const LONGEST_WORD: usize = 24;
#[rustfmt::skip]
const ODD_TEXTS: &[&str] = &[
    "", " ", "\n", "\r", "\t", "\0", "\"", "'", "\\", "#", "é", "İ", "😀", "\u{a0}", "\u{202e}", "\u{feff}", "\\ud83d",
    "${", "}", "{", "[", "]", "(", ")", ": ", "- ", "&a ", "*a", "../", "1e999", "-0", "18446744073709551616",
];
const ODD_VALUES: &str = "[null, true, false, 0, 1, -1, 2, 0.1, 1.0, -0.0, 1e-320, 1e308, 4294967296, \
    9007199254740993, -9223372036854775808, 18446744073709551615, [], {}]";

pub(super) struct Mutator {
    words: Vec<String>,
    lines: Vec<String>,
    /// Every key of the seeds, with its value.
    members: Vec<(String, Value)>,
    odd_values: Vec<Value>,
}

impl Mutator {
    pub(super) fn new(seeds: &[String], sources: &[String]) -> Self {
        let lines = sources.iter().flat_map(|source| source.lines());
        let literals = lines.flat_map(|line| line.split('"').skip(1).step_by(2));
        let words: BTreeSet<&str> = literals.filter(|word| word.len() <= LONGEST_WORD && !word.contains(' ')).collect();
        let mut members = Vec::new();
        seeds.iter().filter_map(|seed| seed.parse().ok()).for_each(|seed| gather(&seed, &mut members));
        Self {
            words: words.into_iter().map(str::to_owned).collect(),
            lines: seeds.iter().flat_map(|seed| seed.split_inclusive('\n')).map(str::to_owned).collect(),
            members,
            odd_values: serde_json::from_str(ODD_VALUES).unwrap_or_default(),
        }
    }

    pub(super) fn mutate(&self, input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
        let mut text = str::from_utf8(input).ok()?.to_owned();
        match (text.parse::<Value>(), rng.u8(..10)) {
            (Ok(mut root), 0..8) => {
                let mut pointers = Vec::new();
                list_pointers(&root, String::new(), &mut pointers);
                let sibling = root.pointer(rng.choice(&pointers)?)?.clone();
                self.change_value(root.pointer_mut(rng.choice(&pointers)?)?, sibling, rng)?;
                text = root.to_string();
            }
            (_, 0..3) => {
                let starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).chain([0]).collect();
                text.insert_str(rng.choice(starts)?, rng.choice(&self.lines)?);
            }
            (_, 3..6 | 8) => self.change_text(&mut text, rng)?,
            _ => return None,
        }
        Some(text.into_bytes())
    }

    fn change_value(&self, value: &mut Value, sibling: Value, rng: &mut Rng) -> Option<()> {
        let other = match rng.u8(..4) {
            0 => sibling,
            1 => rng.choice(&self.members)?.1.clone(),
            2 => self.word(rng)?.into(),
            _ => rng.choice(&self.odd_values)?.clone(),
        };
        match (value, rng.u8(..10)) {
            (Value::Object(members), 0..3) => members.extend([rng.choice(&self.members)?.clone()]),
            (Value::Object(members), 3..7) => members.extend([(self.word(rng)?.to_owned(), other)]),
            (Value::Object(members), 7) => members.retain(|_, _| rng.u8(..4) > 0),
            (Value::Array(items), 0..6) => items.insert(rng.usize(..=items.len()), other),
            (Value::Array(items), 6..8) => items.retain(|_| rng.bool()),
            (Value::String(text), 0..6) => self.change_text(text, rng)?,
            (value, 8) if rng.bool() => *value = json!({ self.word(rng)?: [value.take()] }),
            (value, 8) => *value = json!({ self.word(rng)?: value.take() }),
            (value, _) => *value = other,
        }
        Some(())
    }

    fn change_text(&self, text: &mut String, rng: &mut Rng) -> Option<()> {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.ceil_char_boundary(start + if rng.bool() { 0 } else { rng.usize(..8) });
        let piece = match rng.u8(..8) {
            0 => text[start..end].repeat(rng.usize(..200)),
            _ => self.word(rng)?.to_owned(),
        };
        text.replace_range(start..end, &piece);
        Some(())
    }

    fn word(&self, rng: &mut Rng) -> Option<&str> {
        if rng.u8(..4) == 0 { rng.choice(ODD_TEXTS).copied() } else { rng.choice(&self.words).map(String::as_str) }
    }
}

fn gather(value: &Value, members: &mut Vec<(String, Value)>) {
    value.as_array().into_iter().flatten().for_each(|item| gather(item, members));
    for (key, member) in value.as_object().into_iter().flatten() {
        members.push((key.clone(), member.clone()));
        gather(member, members);
    }
}

fn list_pointers(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        list_pointers(item, format!("{pointer}/{index}"), pointers);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        list_pointers(member, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), pointers);
    }
    pointers.push(pointer);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_mutations_of_json_are_other_json_and_some_use_the_sources_words() {
        let seed = json!({ "a/b": ["é", { "c": 1 }] });
        let mutator = Mutator::new(&[seed.to_string()], &["entry[\"keyword\"]".to_owned()]);
        let mutated =
            (0..200).filter_map(|turn| mutator.mutate(seed.to_string().as_bytes(), &mut Rng::with_seed(turn)));
        let values: Vec<Value> = mutated.filter_map(|bytes| serde_json::from_slice(&bytes).ok()).collect();
        assert!(values.iter().filter(|value| **value != seed).count() > 100);
        assert!(values.iter().any(|value| value.get("keyword").is_some()));
    }
}
