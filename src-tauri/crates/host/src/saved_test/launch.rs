//! How a test reaches its server. Every text here is already quoted for a POSIX shell.

use std::path::Path;

use midcall_credentials::{hidden, in_args};
use serde_json::{Value, json};

use super::Untestable;
use super::blanks::Blanks;
use crate::activity::{RanOn, Recording, WrappedCommand};
use crate::api::{Protocol, Starter, Timeline};
use crate::config::parts::replace_secrets;
use crate::config::variables::{Piece, Variable, expand_home, pieces};
use crate::config::{Address, Command, ConfigFile, Entry};
use crate::secrets::HIDDEN;
use crate::shell::quote;

const FROM_ENTRY: &str = "It takes the server's address, headers and sign-in from your Midcall profile.";
const FROM_AI_APP: &str = "If the AI app gives this server any variables, set them too.";
/// Every request of the 2026 era has this key.
const MODERN_REQUEST: &str = "io.modelcontextprotocol/protocolVersion";

#[derive(Default)]
pub(super) struct Launch {
    pub(super) remark: Option<&'static str>,
    /// To enter, one after the other.
    pub(super) folders: Vec<String>,
    pub(super) options: Vec<String>,
    assignments: Vec<String>,
    /// A server's name or URL. Without one, `words` start the server.
    name: Option<String>,
    words: Vec<String>,
}

impl Launch {
    pub(super) fn of(recording: &Recording, config: &ConfigFile, blanks: &mut Blanks<'_>) -> Result<Self, Untestable> {
        let timeline = &recording.timeline;
        match &recording.ran_on {
            RanOn::Named => Self::named(timeline, config, blanks),
            RanOn::Wrapped(command) => Self::wrapped(timeline, command, blanks),
            RanOn::Agent => Err(Untestable::Agent),
            RanOn::Unknown => Err(Untestable::UnknownCommand),
        }
    }

    /// One option a line. A name that starts with `-` would pass for an option, so it goes after `--`.
    pub(super) fn command(&self, tool: &str, options: &[String]) -> String {
        let tool = quote(tool);
        let names: Vec<_> = self.name.iter().chain([&tool]).map(String::as_str).collect();
        // The server's own PATH need not have Midcall in it.
        let sets_path = self.assignments.iter().any(|assignment| assignment.starts_with("PATH="));
        let call = if sets_path { "\"$(command -v midcall)\" call" } else { "midcall call" };
        let mut lines = self.assignments.clone();
        if names.iter().any(|name| name.trim_start_matches('\'').starts_with('-')) {
            lines.extend([&[call.to_owned()], options, &[format!("-- {}", names.join(" "))]].concat());
        } else {
            lines.extend([&[format!("{call} {}", names.join(" "))], options].concat());
        }
        if !self.words.is_empty() {
            lines.push(format!("-- {}", self.words.join(" ")));
        }
        lines.join(" \\\n  ")
    }

    fn named(timeline: &Timeline, config: &ConfigFile, blanks: &mut Blanks<'_>) -> Result<Self, Untestable> {
        let name = &timeline.call.target.server;
        let mut raw = match config.read().map_err(Untestable::Config)?.shift_remove(name) {
            Some(raw) => raw,
            None if name.contains("://") => json!({ "url": name }),
            None => return Err(Untestable::NoEntry(name.clone())),
        };
        if let Value::Object(raw) = &mut raw {
            replace_secrets(raw, |_| HIDDEN.to_owned());
        }
        let entry = Entry::parse(&raw).map_err(|_| Untestable::BadEntry(name.clone()))?;
        let Address::Command(command) = &entry.address else {
            return Ok(Self {
                remark: Some(FROM_ENTRY),
                name: Some(literal(name, "the URL", blanks)),
                ..Self::default()
            });
        };
        let mut launch = Self { folders: folders(timeline, command, blanks)?, ..Self::default() };
        let may_be_overridden = entry.protocol == Protocol::Auto && timeline.call.started_by == Starter::CommandLine;
        launch.pin(if may_be_overridden { era_of(timeline) } else { entry.protocol });
        launch.options.extend(entry.timeout.map(|timeout| format!("--timeout {}", timeout.as_secs_f64())));
        for (name, value) in &command.env {
            // The server inherits this one, if it is set.
            if *value != format!("${{env:{name}?}}") {
                launch.assignments.push(format!("{}={}", shell_name(name)?, with_variables(value, name, blanks)?));
            }
        }
        let words: Vec<_> = [expand_home(&command.program)].into_iter().chain(command.args.clone()).collect();
        for (index, word) in words.iter().enumerate() {
            launch.words.push(with_variables(word, label(&words, index), blanks)?);
        }
        Ok(launch)
    }

    fn wrapped(timeline: &Timeline, command: &WrappedCommand, blanks: &mut Blanks<'_>) -> Result<Self, Untestable> {
        let mut words = shell_words::split(&command.line).map_err(|_| Untestable::UnknownCommand)?;
        for (index, secret) in in_args(&words).into_iter().rev() {
            words[index] = hidden(&words[index], [secret]);
        }
        let mut launch = Self {
            remark: Some(FROM_AI_APP),
            folders: vec![quote(&command.folder)],
            words: (0..words.len()).map(|index| literal(&words[index], label(&words, index), blanks)).collect(),
            ..Self::default()
        };
        launch.pin(era_of(timeline));
        Ok(launch)
    }

    fn pin(&mut self, protocol: Protocol) {
        if protocol != Protocol::Auto {
            self.options.push(format!("--protocol {}", json!(protocol).as_str().unwrap_or_default()));
        }
    }
}

/// For a call whose era an AI app or `--protocol` chose. Many tools ask in only one.
fn era_of(timeline: &Timeline) -> Protocol {
    let request = timeline.steps.iter().flat_map(|step| &step.frames).find(|frame| frame.outgoing);
    let request = request.and_then(|request| serde_json::from_str::<Value>(&request.text).ok());
    let is_older = request.is_some_and(|request| request["params"]["_meta"].get(MODERN_REQUEST).is_none());
    if is_older { Protocol::V2025 } else { Protocol::Auto }
}

/// The command line starts from wherever it is run, and the app from the home folder.
fn folders(timeline: &Timeline, command: &Command, blanks: &mut Blanks<'_>) -> Result<Vec<String>, Untestable> {
    let is_command_line = timeline.call.started_by == Starter::CommandLine;
    if let Some(folder) = &timeline.folder {
        return Ok(vec![quote(folder)]);
    }
    if is_command_line && command.follows_caller() {
        return Ok(Vec::new());
    }
    let (own, mut folders) = (command.own_folder().map(expand_home), Vec::new());
    if !is_command_line && own.as_ref().is_none_or(|own| !Path::new(own).is_absolute()) {
        folders.push("\"$HOME\"".to_owned());
    }
    folders.extend(own.map(|own| with_variables(&own, "the folder", blanks)).transpose()?);
    Ok(folders)
}

/// The option that a word is the value of.
fn label(words: &[String], index: usize) -> &str {
    let own = words[index].split_once('=').map(|(option, _)| option);
    let option = own.or(words[..index].last().map(String::as_str));
    option.filter(|option| option.starts_with('-')).unwrap_or("an argument")
}

/// One word, from an entry's text.
fn with_variables(text: &str, label: &str, blanks: &mut Blanks<'_>) -> Result<String, Untestable> {
    let mut word = String::new();
    for piece in pieces(text) {
        word += &match piece {
            Piece::Text(text) => literal(text, label, blanks),
            Piece::Secret(_) => secret(label, blanks),
            Piece::Env(written) => {
                let name = shell_name(Variable::parse(written).name)?;
                match &written[name.len()..] {
                    "" => format!("\"${{{name}?}}\""),
                    "?" => format!("\"${{{name}}}\""),
                    // Inside double quotes, the default's own quotes would be text.
                    default => format!(
                        "${{{name}:+\"${name}\"}}\"$([ -n \"${name}\" ] || printf %s {})\"",
                        literal(&default[2..], label, blanks)
                    ),
                }
            }
        };
    }
    Ok(if word.is_empty() { quote("") } else { word })
}

/// One word, in which only a masked secret is more than text.
fn literal(text: &str, label: &str, blanks: &mut Blanks<'_>) -> String {
    if blanks.hide(text) != text {
        let name = blanks.variable(label, &format!("all of {label} for the server, which holds a secret"));
        return format!("\"${{{name}}}\"");
    }
    let mut word = String::new();
    for (index, part) in text.split(HIDDEN).enumerate() {
        if index > 0 {
            word += &secret(label, blanks);
        }
        if !part.is_empty() || text.is_empty() {
            word += &quote(part);
        }
    }
    word
}

fn secret(label: &str, blanks: &mut Blanks<'_>) -> String {
    format!("\"${{{}}}\"", blanks.variable(label, &format!("the server's secret in {label}")))
}

fn shell_name(name: &str) -> Result<&str, Untestable> {
    let is_fit =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_fit { Ok(name) } else { Err(Untestable::VariableName(name.into())) }
}
