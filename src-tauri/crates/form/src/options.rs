//! The options of a choice, however the schema spells them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use serde_json::Value;

use crate::ChoiceOption;
use crate::json::{Types, identity, list, plain};
use crate::schema::{ENUM_DESCRIPTIONS, Facets};
use crate::text::{has_no_glyph, visible};

#[derive(Debug, Default)]
pub(crate) struct Options {
    pub(crate) values: Vec<Value>,
    /// Not needed to show the form, so it is made later.
    by_identity: OnceLock<HashMap<String, usize>>,
    pub(crate) has_repeats: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Listed<'a> {
    value: &'a Value,
    pub(crate) title: Option<&'a str>,
    description: Option<&'a str>,
}

impl Options {
    /// Each distinct option that has one of `types`, and how to show it.
    pub(crate) fn new(mut listed: Vec<Listed<'_>>, types: Types) -> (Self, Vec<ChoiceOption>) {
        if types.contains(Types::NULL) && !listed.iter().any(|option| option.value.is_null()) {
            listed.push(Listed { value: &Value::Null, title: None, description: None });
        }
        let (mut options, mut seen) = (Self::default(), HashSet::with_capacity(listed.len()));
        let mut shown = Vec::with_capacity(listed.len());
        // Where texts mix with other values, "1" and 1 must look different.
        let quotes_text = !Types::STRING.union(Types::NULL).contains(types);
        for option in listed.into_iter().filter(|option| types.contains(Types::of(option.value))) {
            // A text is its own identity, which spares a copy of each.
            if !seen.insert(option.value.as_str().ok_or_else(|| identity(option.value))) {
                options.has_repeats = true;
                continue;
            }
            options.values.push(option.value.clone());
            let label = option.title.map_or_else(|| label(option.value, quotes_text), str::to_owned);
            shown.push(ChoiceOption { label, description: option.description.map(str::to_owned) });
        }
        options.tell_apart(&mut shown);
        (options, shown)
    }

    /// Adds the value to labels that look the same.
    fn tell_apart(&self, shown: &mut [ChoiceOption]) {
        let mut first_with = HashMap::with_capacity(shown.len());
        let mut alike = HashSet::new();
        for (index, option) in shown.iter().enumerate() {
            let first = *first_with.entry((look(&option.label), &option.description)).or_insert(index);
            if first != index {
                alike.extend([first, index]);
            }
        }
        for index in alike {
            let (label, value) = (&shown[index].label, &self.values[index]);
            let mut told = plain(value);
            if look(&told) != told || told == *label {
                told = visible(&value.to_string()).into_owned();
            }
            shown[index].label = format!("{label} ({told})");
        }
    }

    pub(crate) fn index_of(&self, value: &Value) -> Option<usize> {
        let by_identity = self.by_identity.get_or_init(|| self.values.iter().map(identity).zip(0..).collect());
        by_identity.get(&identity(value)).copied()
    }
}

/// What is left of `text` on a page, which hides some characters and joins runs of spaces.
fn look(text: &str) -> Cow<'_, str> {
    let is_plain_word = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
    if text.as_bytes().split(|byte| *byte == b' ').all(is_plain_word) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.split_whitespace().collect::<Vec<_>>().join(" ").replace(has_no_glyph, ""))
}

fn label(value: &Value, quotes_text: bool) -> String {
    match value {
        Value::Null => "None".to_owned(),
        Value::String(text) if text.is_empty() => "(empty)".to_owned(),
        Value::String(text) => {
            let is_unclear = text.trim().is_empty() || (quotes_text && text.parse::<Value>().is_ok());
            if is_unclear { value.to_string() } else { text.clone() }
        }
        _ => value.to_string(),
    }
}

/// Every value that the schema lists, or `None` when it also allows values that it does not list.
pub(crate) fn listed<'a>(facets: &Facets<'a>) -> Option<Vec<Listed<'a>>> {
    let untitled = |value| Listed { value, title: None, description: None };
    let enums = facets.parts.iter().filter(|part| part.contains_key("enum")).map(|part| {
        let (titles, descriptions) = (list(part, "enumNames"), list(part, ENUM_DESCRIPTIONS));
        let text = |texts: &'a [Value], index: usize| texts.get(index)?.as_str().filter(|text| !text.trim().is_empty());
        let option =
            |(index, value)| Listed { value, title: text(titles, index), description: text(descriptions, index) };
        list(part, "enum").iter().enumerate().map(option).collect()
    });
    let constants = facets.all("const").map(|value| vec![untitled(value)]);
    let unions = facets.unions.iter().filter_map(|branches| {
        branches.iter().map(branch_options).collect::<Option<Vec<_>>>().map(|lists| lists.concat())
    });
    let common = enums.chain(constants).chain(unions).reduce(common);
    common.or_else(|| Types::NULL.contains(facets.types()).then(Vec::new))
}

fn branch_options(branch: &Value) -> Option<Vec<Listed<'_>>> {
    let facets = Facets::of(branch);
    let mut options = listed(&facets)?;
    if let [only] = options.as_mut_slice() {
        only.title = only.title.or(facets.text("title"));
        only.description = only.description.or(facets.text("description"));
    }
    Some(options)
}

fn common<'a>(first: Vec<Listed<'a>>, second: Vec<Listed<'a>>) -> Vec<Listed<'a>> {
    let others: HashMap<_, _> = second.into_iter().map(|option| (identity(option.value), option)).collect();
    let in_both = |option: Listed<'a>| {
        let other = others.get(&identity(option.value))?;
        Some(Listed {
            title: option.title.or(other.title),
            description: option.description.or(other.description),
            ..option
        })
    };
    first.into_iter().filter_map(in_both).collect()
}
