//! Fills in a listing's arguments, variables, headers and URLs, and asks for what they need.

use std::collections::HashMap;

use midcall_credentials::{ESCAPED_IN_URL, is_secret_name};
use percent_encoding::{AsciiSet, utf8_percent_encode};
use serde_json::Value;

use super::inputs::{Inputs, Kind, Wanted};
use super::json::{at, is_on, list, scalar, shown, word};
use super::launcher::{Flag, Launcher};
use super::package::is_plain;
use super::refusal;
use super::text::Text;
use crate::Result;
use crate::config::variables::expand_home;

const IN_PATH: &AsciiSet = &ESCAPED_IN_URL.remove(b'/').remove(b'@').remove(b':');
/// Any of these says that a named argument takes a value.
const SIGNS_OF_A_VALUE: [&str; 6] = ["value", "default", "format", "valueHint", "choices", "placeholder"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// An argument or a variable, where braces may be meant for the server itself.
    Command,
    Header,
    /// Up to and with the host.
    Site,
    Path,
    Query,
}

pub(super) struct Filler<'a, 'b> {
    pub(super) inputs: &'a mut Inputs<'b>,
    /// The package's variables, which its arguments may name in braces.
    pub(super) env: &'a [Value],
}

impl Filler<'_, '_> {
    /// An argument whose value is left out is left out too, with its flag.
    pub(super) fn arguments(&mut self, arguments: &[Value], untitled: &str, launcher: Option<&Launcher>) -> Vec<Text> {
        let mut words = Vec::new();
        let mut arguments = arguments.iter().enumerate().peekable();
        while let Some((index, argument)) = arguments.next() {
            let Some(flag) = flag_of(argument) else {
                let name = word(argument, "valueHint").or_else(|| word(argument, "name"));
                let name = name.unwrap_or_else(|| format!("{untitled} {}", index + 1));
                words.extend(self.values(&name, argument, Place::Command));
                continue;
            };
            let known = launcher.and_then(|launcher| launcher.flag(&flag));
            if SIGNS_OF_A_VALUE.iter().any(|key| !at(argument, key).is_null()) {
                let is_switch = known == Some(Flag::Switch) || kind_of(argument) == Kind::Boolean;
                let is_off_by_default = word(argument, "default").is_some_and(|it| it.eq_ignore_ascii_case("false"));
                for value in self.values(&flag, argument, Place::Command) {
                    match value.masked().to_lowercase().as_str() {
                        "false" if is_switch || is_off_by_default => {}
                        "true" if is_switch => words.push(flag.as_str().into()),
                        _ => words.extend(with_value(&flag, value)),
                    }
                }
            } else if known == Some(Flag::WithValue)
                && let Some((_, next)) = arguments.next_if(|(_, next)| flag_of(next).is_none())
            {
                let name = word(next, "valueHint").unwrap_or_else(|| flag.clone());
                for value in self.values(&name, next, Place::Command) {
                    words.extend(with_value(&flag, value));
                }
            } else if known == Some(Flag::Switch) || known.is_none() && stands_alone(&flag, argument) {
                words.extend(flag.split_whitespace().map(Text::from));
            } else {
                words.extend(self.unclear_flag(&flag, argument));
            }
        }
        words.into_iter().map(with_home).collect()
    }

    /// The listing does not say whether it takes a value, so the person does.
    fn unclear_flag(&mut self, flag: &str, argument: &Value) -> Vec<Text> {
        let mut wanted = wanted(flag, argument);
        if !wanted.secret && !is_secret_name(flag) {
            let description = wanted.description.map(|text| text + "\n").unwrap_or_default();
            wanted.description = Some(description + "If this option takes no value, type true to switch it on.");
        }
        let words = |value: Text| match value.masked().trim().to_lowercase().as_str() {
            "false" => Vec::new(),
            "true" => vec![flag.into()],
            _ => with_value(flag, value),
        };
        self.inputs.ask(wanted).into_iter().flat_map(words).collect()
    }

    pub(super) fn rows(&mut self, rows: &[Value], place: Place) -> Result<Vec<(String, Text)>> {
        let mut filled: Vec<(String, Text)> = Vec::new();
        for row in rows {
            let name = word(row, "name").unwrap_or_default();
            if !is_plain(name.trim_start_matches('_'), "") {
                return Err(refusal(format!("\"{}\" is not the name of a variable or a header.", shown(&name))));
            }
            let values = self.values(&name, row, place);
            if !values.is_empty() && filled.iter().all(|(other, _)| *other != name) {
                filled.push((name, with_home(Text::joined(values, ","))));
            }
        }
        Ok(filled)
    }

    /// A part of the query whose variable is left out is left out too.
    pub(super) fn url(&mut self, template: &str, remote: &Value) -> Text {
        let (address, query) = template.split_once('?').unwrap_or((template, ""));
        let host = address.find("://").map_or(0, |scheme| scheme + "://".len());
        let (site, path) = address.split_at(address[host..].find('/').map_or(address.len(), |slash| host + slash));
        let address = [self.filled(site, remote, Place::Site), self.filled(path, remote, Place::Path)];
        let address = Text::joined(address.into_iter().flatten(), "");
        let pairs = query.split('&').filter(|pair| !pair.is_empty());
        let pairs: Vec<Text> = pairs.filter_map(|pair| self.filled(pair, remote, Place::Query)).collect();
        if pairs.is_empty() { address } else { Text::joined([address, Text::joined(pairs, "&")], "?") }
    }

    /// A fixed `value` is not asked for, but the variables in it are.
    fn values(&mut self, name: &str, input: &Value, place: Place) -> Vec<Text> {
        let has_variables = input["variables"].as_object().is_some_and(|variables| !variables.is_empty());
        let fixed = scalar(input).or_else(|| scalar(&input["value"]));
        let template = scalar(&input["default"]).filter(|default| has_variables && default.contains('{'));
        match fixed.or(template) {
            // A secret that everyone can read is most often an example.
            Some(example) if is_on(input, "isSecret") && !example.contains('{') => {
                self.inputs.ask(Wanted { defaults: vec![example], ..wanted(name, input) })
            }
            Some(template) => self.filled(&template, input, place).into_iter().collect(),
            None => self.inputs.ask(wanted(name, input)),
        }
    }

    /// `None` when one of its variables is unanswered.
    fn filled(&mut self, template: &str, owner: &Value, place: Place) -> Option<Text> {
        let (mut template, mut variables) = (template.to_owned(), HashMap::new());
        let names = template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.to_owned()));
        for name in names.collect::<Vec<_>>() {
            let respelled = with_single_braces(&template, &name);
            if let Some(answers) = self.variable(&name, &respelled, owner, place) {
                variables.insert(name, answers);
                template = respelled;
            }
        }
        let mut is_complete = true;
        let text = Text::fill(&template, "{", |name| {
            let answers = variables.get(name)?.clone();
            is_complete &= !answers.is_empty() || place == Place::Path;
            Some(Text::joined(answers, ",").map(|value| match place {
                Place::Command | Place::Header => value.to_owned(),
                Place::Site => value.trim().trim_end_matches('/').to_owned(),
                Place::Path => utf8_percent_encode(value, IN_PATH).to_string(),
                Place::Query => utf8_percent_encode(value, ESCAPED_IN_URL).to_string(),
            }))
        });
        if is_complete { Some(text) } else { None }
    }

    /// `None` when the braces hold no variable.
    fn variable(&mut self, name: &str, template: &str, owner: &Value, place: Place) -> Option<Vec<Text>> {
        let secret = is_on(owner, "isSecret");
        let declared = owner["variables"].get(name);
        if declared.is_none() {
            let is_named = |row: &&Value| word(row, "name").as_deref() == Some(name) && row["value"].is_null();
            if let Some(row) = self.env.iter().find(is_named) {
                return Some(self.inputs.ask(wanted(name, row)));
            }
            if name == "HOME" {
                return Some(vec![expand_home("~").into()]);
            }
            // Publishers often write `Bearer {key}` or `{folder}`, and declare no variable.
            let is_whole_value = template.rsplit('=').next() == Some(&format!("{{{name}}}"));
            if !is_plain(name, "") || place == Place::Command && !is_whole_value && !secret && !is_secret_name(name) {
                return None;
            }
        }
        let variable = declared.unwrap_or(&Value::Null);
        if let Some(fixed) = scalar(&variable["value"]) {
            return Some(vec![fixed.into()]);
        }
        let mut wanted = wanted(name, variable);
        wanted.required |= match place {
            Place::Command | Place::Header => is_on(owner, "isRequired"),
            Place::Site => true,
            Place::Path | Place::Query => at(variable, "isRequired").is_null(),
        };
        wanted.secret |= secret && wanted.choices.is_empty();
        wanted.description = wanted.description.or_else(|| word(owner, "description"));
        Some(self.inputs.ask(wanted))
    }
}

/// `None` for a positional argument.
fn flag_of(argument: &Value) -> Option<String> {
    let is_positional = word(argument, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("positional"));
    let name = word(argument, "name")?;
    let says_more = |keys: &[&str]| keys.iter().any(|key| !at(argument, key).is_null());
    let is_subcommand = !says_more(&SIGNS_OF_A_VALUE) && (name == "run" || !says_more(&["description", "isSecret"]));
    if is_positional {
        if name.starts_with('-') && !says_more(&["value", "default"]) { Some(name) } else { None }
    } else if name.starts_with('-') || is_subcommand {
        Some(name)
    } else {
        Some(format!("{}{name}", if name.len() == 1 { "-" } else { "--" }))
    }
}

/// Whether a named argument that describes no value is always passed as it is written.
fn stands_alone(flag: &str, argument: &Value) -> bool {
    let is_complete = !flag.starts_with('-') || flag.trim_end_matches('=').contains([' ', '=']) || flag == "--stdio";
    let needs_value = is_on(argument, "isSecret") || is_secret_name(flag) || flag.ends_with('=');
    is_complete || at(argument, "description").is_null() && !needs_value
}

fn with_value(flag: &str, value: Text) -> Vec<Text> {
    let written = value.masked();
    if written.is_empty() || written == flag {
        vec![flag.into()]
    } else if written.starts_with(&format!("{flag}=")) {
        vec![value]
    } else if flag.ends_with('=') {
        vec![Text::joined([flag.into(), value], "")]
    } else {
        vec![flag.into(), value]
    }
}

/// No shell stands between Midcall and the server.
fn with_home(word: Text) -> Text {
    match word.open() {
        Some(path) if path.starts_with("~/") => expand_home(&path).into(),
        _ => word,
    }
}

/// `${name}` and `{{name}}` are how other tools write `{name}`.
fn with_single_braces(template: &str, name: &str) -> String {
    let single = format!("{{{name}}}");
    template.replace(&format!("${single}"), &single).replace(&format!("{{{single}}}"), &single)
}

fn kind_of(input: &Value) -> Kind {
    match word(input, "format").unwrap_or_default().to_lowercase().as_str() {
        "number" => Kind::Number,
        "boolean" => Kind::Boolean,
        "filepath" => Kind::Path,
        _ => Kind::Text,
    }
}

fn wanted(name: &str, input: &Value) -> Wanted {
    let example = word(input, "placeholder").map(|example| format!("Example: {example}"));
    let description: Vec<String> = word(input, "description").into_iter().chain(example).collect();
    Wanted {
        name: name.to_owned(),
        description: if description.is_empty() { None } else { Some(description.join("\n")) },
        kind: kind_of(input),
        required: is_on(input, "isRequired"),
        secret: is_on(input, "isSecret"),
        several: is_on(input, "isRepeated"),
        defaults: scalar(&input["default"]).into_iter().collect(),
        choices: list(input, "choices").iter().filter_map(scalar).collect(),
        ..Wanted::default()
    }
}
