//! Picks the controls for a schema that no single control fits.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;

use super::part::{Listed, Object, Part, Plain};
use crate::entry::Entry;
use crate::json::{Types, entries, list, weight};
use crate::schema::{Facets, Purpose, unfolded};
use crate::shape::{Setting, declares_secret, likely_types, looks_secret, shape};
use crate::text::excerpt;
use crate::{ChoiceOption, Control, Field, Input, Shape, limits};

// Beyond these limits, a part gets the JSON editor.
const MOST_LEVELS: usize = 10;
const MOST_PARTS: usize = 1_000;
const MOST_SHAPES: usize = 64;
/// What stands beside a union is repeated in each of its shapes.
const MOST_GROWTH: usize = 8;

const NAMED_FIELDS: usize = 3;
const SINGLE_TYPES: [Types; 5] = [Types::STRING, Types::NUMBER, Types::BOOLEAN, Types::ARRAY, Types::OBJECT];
const SHAPING_KEYWORDS: [&str; 5] = ["properties", "additionalProperties", "patternProperties", "items", "prefixItems"];

type Built = (Part, Control);

/// `None` leaves the whole value to the JSON editor.
pub(crate) fn build(clean: &Value, setting: Setting) -> Option<Built> {
    let schema = unfolded(clean);
    let mut builder = Builder { parts_left: MOST_PARTS, bytes_left: MOST_GROWTH * weight(&schema) };
    builder.nested(&Facets::of(&schema), setting, 0)
}

struct Builder {
    parts_left: usize,
    bytes_left: usize,
}

impl Builder {
    fn nested(&mut self, facets: &Facets<'_>, setting: Setting, level: usize) -> Option<Built> {
        if level >= MOST_LEVELS {
            return None;
        }
        let types = likely_types(facets);
        let is_one_type = types == Types::OBJECT || types == Types::ARRAY;
        let gives_shape = |branch: &Value| {
            let branch = Facets::of(branch);
            branch.has_any(&SHAPING_KEYWORDS) || !branch.unions.is_empty()
        };
        match facets.unions.first() {
            // A union that only says which keys are required is a rule, and no choice between shapes.
            Some(branches) if !is_one_type || branches.iter().any(gives_shape) => {
                self.union(facets, branches, setting, level)
            }
            _ if types == Types::OBJECT => self.object(facets, setting, level),
            _ if types == Types::ARRAY => self.list(facets, setting, level),
            _ if types == Types::ANY => None,
            _ => {
                let single = SINGLE_TYPES.into_iter().filter(|single| types.intersects(*single));
                self.shapes(single.map(|single| (facets.narrowed_to(single), None)).collect(), setting, level)
            }
        }
    }

    fn part(&mut self, facets: &Facets<'_>, setting: Setting, level: usize) -> Built {
        let setting = Setting { secret: setting.secret || declares_secret(facets), ..setting };
        let (entry, control) = shape(facets, setting);
        let is_untyped = likely_types(facets) == Types::ANY && facets.unions.is_empty() && entry.options().is_empty();
        if is_untyped && !setting.secret {
            return (Part::Any, Control::Any);
        }
        if matches!(entry, Entry::Json)
            && let Some(built) = self.nested(facets, setting, level)
        {
            return built;
        }
        let types = match (&entry, facets.get("items")) {
            (Entry::List(_), Some(items)) => Facets::of(items).types(),
            _ => facets.types(),
        };
        let noted = match &control {
            Control::Choice { .. } | Control::MultiChoice { .. } => None,
            // It grows as soon as it holds a line break, so a break at its end needs no note.
            Control::Text { .. } => Some(Control::Text { multiline: true, format: None, placeholder: None }),
            other => Some(other.clone()),
        };
        (Part::Plain(Box::new(Plain { entry, types, control: noted, secret: setting.secret })), control)
    }

    fn list(&mut self, facets: &Facets<'_>, setting: Setting, level: usize) -> Option<Built> {
        if facets.has_any(&["prefixItems"]) {
            return None;
        }
        self.spend(1)?;
        let items = Facets::of_all(facets.all("items").collect());
        let (item, control) = self.part(&items, Setting { required: true, ..setting }, level + 1);
        Some((Part::List(Box::new(item)), Control::NestedList { item: Box::new(control) }))
    }

    fn object(&mut self, facets: &Facets<'_>, setting: Setting, level: usize) -> Option<Built> {
        let mut schemas: IndexMap<&str, Vec<&Value>> = IndexMap::new();
        for (name, schema) in facets.parts.iter().flat_map(|part| entries(part, "properties")) {
            schemas.entry(name).or_default().push(schema);
        }
        let required = || facets.parts.iter().flat_map(|part| list(part, "required")).filter_map(Value::as_str);
        let rules = rules_for_other_keys(facets);
        let is_closed = rules.is_empty() && facets.all("additionalProperties").any(|rule| rule == false);
        let open = !is_closed && (schemas.is_empty() || !rules.is_empty());
        // Of several rules, the key decides which one applies.
        let rule = if rules.len() == 1 { rules } else { Vec::new() };
        for name in required() {
            schemas.entry(name).or_insert_with(|| rule.clone());
        }
        self.spend(schemas.len() + 1)?;

        let required: HashSet<_> = required().collect();
        let (mut listed, mut fields) = (IndexMap::new(), Vec::new());
        for (name, schemas) in schemas {
            let (facets, required) = (Facets::of_all(schemas), required.contains(name));
            let setting = Setting { required, secret: setting.secret || looks_secret(name, &facets), ..setting };
            let (part, control) = self.part(&facets, setting, level + 1);
            fields.push(field(name, &facets, &part, control, setting));
            listed.insert(name.to_owned(), Listed { part, required });
        }
        let (other, control) = self.part(&Facets::of_all(rule), Setting { required: true, ..setting }, level + 1);
        let part = Part::Object(Box::new(Object { listed, other }));
        Some((part, Control::Object { fields, other: Box::new(control), open }))
    }

    fn union<'a>(
        &mut self,
        facets: &Facets<'a>,
        branches: &'a [Value],
        setting: Setting,
        level: usize,
    ) -> Option<Built> {
        if branches.len() > MOST_SHAPES {
            return None;
        }
        let is_shared = |keyword: &str| !matches!(keyword, "allOf" | "anyOf" | "oneOf");
        let keywords = facets.parts.iter().flat_map(|part| part.iter());
        let shared = keywords.filter(|(keyword, _)| is_shared(keyword)).map(|(_, value)| value);
        let shared: usize = shared.chain(facets.unions.iter().skip(1).copied().flatten()).map(weight).sum();
        self.bytes_left = self.bytes_left.checked_sub(shared * branches.len())?;
        let shapes = branches.iter().map(|branch| (facets.taking(branch), Some(Facets::of(branch))));
        self.shapes(shapes.filter(|(facets, _)| !Types::NULL.contains(facets.types())).collect(), setting, level)
    }

    /// Each shape comes with all that applies to it, and with its own branch of a union if it has one.
    fn shapes(
        &mut self,
        described: Vec<(Facets<'_>, Option<Facets<'_>>)>,
        setting: Setting,
        level: usize,
    ) -> Option<Built> {
        if described.len() < 2 {
            return None;
        }
        self.spend(described.len())?;
        let (mut parts, mut shapes, mut labels) = (Vec::new(), Vec::new(), HashSet::new());
        for (facets, branch) in described {
            let (part, control) = self.part(&facets, Setting { required: false, ..setting }, level + 1);
            let own = |keyword| branch.as_ref()?.text(keyword).map(str::to_owned);
            let mut label = own("title").unwrap_or_else(|| label_for(&control));
            if !labels.insert(label.clone()) {
                label = format!("{label} ({})", shapes.len() + 1);
            }
            shapes.push(Shape { option: ChoiceOption { label, description: own("description") }, control });
            parts.push(part);
        }
        Some((Part::Shapes(parts), Control::Shapes { shapes }))
    }

    fn spend(&mut self, parts: usize) -> Option<()> {
        self.parts_left = self.parts_left.checked_sub(parts)?;
        Some(())
    }
}

fn rules_for_other_keys<'a>(facets: &Facets<'a>) -> Vec<&'a Value> {
    let by_pattern = facets.parts.iter().flat_map(|part| entries(part, "patternProperties")).map(|(_, rule)| rule);
    facets.all("additionalProperties").chain(by_pattern).filter(|rule| **rule != false).collect()
}

fn field(name: &str, facets: &Facets<'_>, part: &Part, control: Control, setting: Setting) -> Field {
    let is_argument = setting.purpose == Purpose::Arguments;
    let nullable = facets.is_nullable() && (is_argument || setting.required) && !part.options().contains(&Value::Null);
    let default = facets.get("default").map(|default| part.show(default));
    let initial = match default {
        Some(default) if !matches!(default, Input::Json { .. }) => default,
        _ if !setting.required => Input::Unset,
        // Strict tool schemas spell every optional property as required and nullable.
        _ if nullable && is_argument => Input::Null,
        _ => control.new_input(),
    };
    let entry = if let Part::Plain(plain) = part { &plain.entry } else { &Entry::Json };
    Field {
        name: name.to_owned(),
        label: facets.text("title").unwrap_or(name).to_owned(),
        description: facets.text("description").map(str::to_owned),
        required: setting.required,
        nullable,
        limits: limits::describe(facets, entry, &control),
        control,
        initial: if initial == Input::Unset { None } else { Some(initial) },
        server_default: None,
        note: None,
    }
}

/// For a shape with no title: the constant that tags it, or else what it is.
fn label_for(control: &Control) -> String {
    let only_option = |control: &Control| match control {
        Control::Choice { options } if options.len() == 1 => Some(options[0].label.clone()),
        _ => None,
    };
    match control {
        Control::Object { fields, .. } if !fields.is_empty() => {
            fields.iter().find_map(|field| only_option(&field.control)).unwrap_or_else(|| {
                let labels: Vec<_> = fields.iter().take(NAMED_FIELDS).map(|field| excerpt(&field.label)).collect();
                format!("{}{}", labels.join(", "), if fields.len() > NAMED_FIELDS { ", …" } else { "" })
            })
        }
        Control::Choice { .. } => only_option(control).unwrap_or_else(|| "One option".to_owned()),
        Control::MultiChoice { .. } => "Several options".to_owned(),
        Control::Text { .. } | Control::Secret => "Text".to_owned(),
        Control::Number { .. } => "Number".to_owned(),
        Control::Boolean => "Yes or no".to_owned(),
        Control::Date => "Date".to_owned(),
        Control::DateTime => "Date and time".to_owned(),
        Control::List { .. } | Control::NestedList { .. } => "List".to_owned(),
        Control::Object { .. } => "Object".to_owned(),
        Control::Json { .. } | Control::Shapes { .. } | Control::Any => "Other".to_owned(),
    }
}
