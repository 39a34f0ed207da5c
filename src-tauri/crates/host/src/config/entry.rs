//! One server's entry, checked. A bad entry fails alone; the others go on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Map, Value};

use super::EntryError::{self, MustBe};
use super::{OAuth, ToolFilter};
use crate::api::Protocol;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
/// Longer than anyone waits, and short enough to add to a clock.
const LONGEST_TIMEOUT_SECONDS: f64 = 1e8;
/// Stands beside a `cwd` that is for the window alone. It holds the `cwd` that the entry had before, or else `true`.
pub(super) const FOLLOW_CALLER: &str = "followCaller";
pub(super) const A_SWITCH: &str = "true or false, without quotes";
const SWITCHES: [&str; 6] = ["enabled", "disabled", "memory", "shareMemory", "gateway", "demo"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    pub(crate) address: Address,
    pub(crate) enabled: bool,
    pub(crate) protocol: Protocol,
    pub(crate) timeout: Option<Duration>,
    pub(crate) oauth: OAuth,
    pub(crate) tools: ToolFilter,
    /// Midcall itself serves the URL, as the demo behind sign-in.
    pub(crate) is_demo: bool,
}

/// Values still hold their `${…}` variables.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Address {
    Command(Command),
    Remote(Remote),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Command {
    pub(crate) program: String,
    pub(crate) args: Vec<String>,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) cwd: Option<String>,
    /// Set when `cwd` is the person's answer to which folder is meant: what stood there before, or else empty.
    pub(crate) chosen_over: Option<String>,
    /// The folder of the AI app that it runs for. Unlike `cwd` it is no part of the entry, and holds no variables.
    pub(crate) callers_folder: Option<PathBuf>,
    /// It was typed into a shell, so it holds no variables of Midcall's, and gets that shell's whole environment.
    pub(crate) is_typed: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Remote {
    pub(crate) url: String,
    pub(crate) headers: Vec<(String, String)>,
    /// It speaks the HTTP+SSE transport of 2024.
    pub(crate) is_old_sse: bool,
}

impl Entry {
    pub(crate) fn parse(entry: &Value) -> Result<Self, EntryError> {
        let entry = entry.as_object().ok_or(EntryError::NotAnObject)?;
        let address = Address::parse(entry)?;
        let protocol = parse_protocol(present(entry, "protocol"))?;
        if protocol == Protocol::V2026 && matches!(address, Address::Remote(Remote { is_old_sse: true, .. })) {
            return Err(EntryError::OldSseIn2026);
        }
        // A switch that cannot be read stops the entry, since either guess could be the unsafe one.
        if let Some(key) = SWITCHES.iter().find(|key| present(entry, key).is_some_and(|value| !value.is_boolean())) {
            return Err(MustBe(key, A_SWITCH));
        }
        let timeout = present(entry, "timeout").map(parse_timeout).transpose()?;
        let (oauth, is_demo) = (OAuth::parse(entry)?, entry.get("demo").is_some_and(|demo| demo == true));
        let tools = ToolFilter::parse(entry)?;
        Ok(Self { address, enabled: Self::is_enabled(entry), protocol, timeout, oauth, tools, is_demo })
    }

    /// Also honours `disabled`, so that a server switched off in another host does not start here. `enabled`
    /// comes first, since version 0.1 wrote it beside the other.
    pub(crate) fn is_enabled(entry: &Map<String, Value>) -> bool {
        let flag = |key: &str| entry.get(key).and_then(Value::as_bool);
        flag("enabled").unwrap_or(flag("disabled") != Some(true))
    }

    /// Plain `midcall gateway` gives it to AI apps.
    pub(crate) fn is_offered(entry: &Value) -> bool {
        entry["gateway"] == true
    }

    /// How long a call may go without progress.
    pub(crate) fn patience(entry: &Value) -> Duration {
        parse_timeout(&entry["timeout"]).unwrap_or(DEFAULT_TIMEOUT)
    }
}

impl Address {
    pub(crate) fn parse(entry: &Map<String, Value>) -> Result<Self, EntryError> {
        let (args, env, cwd) = (arguments(entry)?, variables(entry)?, text(entry, "cwd")?);
        let (headers, kind, chosen_over) = (headers(entry)?, text(entry, "type")?, chosen_over(entry)?);
        match (text(entry, "command")?, text(entry, "url")?) {
            (Some(program), None) => {
                Ok(Self::Command(Command { program, args, env, cwd, chosen_over, ..Command::default() }))
            }
            (None, Some(url)) => Ok(Self::Remote(Remote { url, headers, is_old_sse: kind.as_deref() == Some("sse") })),
            (Some(_), Some(_)) => Err(EntryError::TwoAddresses),
            (None, None) => Err(EntryError::NoAddress),
        }
    }

    /// `None` for an entry that is broken.
    pub(crate) fn of(entry: &Value) -> Option<Self> {
        Self::parse(entry.as_object()?).ok()
    }

    /// The command line or the URL.
    pub(crate) fn display(&self) -> String {
        match self {
            Self::Command(command) => command.line(),
            Self::Remote(remote) => remote.url.clone(),
        }
    }
}

impl Command {
    /// `None` is this process's own.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.callers_folder.as_deref().or(self.cwd.as_deref().map(Path::new))
    }

    /// A `cwd` of `.` names none.
    pub(crate) fn own_folder(&self) -> Option<&str> {
        self.cwd.as_deref().filter(|cwd| Path::new(cwd) != Path::new("."))
    }

    /// An AI app, or the command line, runs it in its own folder.
    pub(crate) fn follows_caller(&self) -> bool {
        self.chosen_over.is_some() || self.own_folder().is_none()
    }

    /// Saying which folder is meant does not make it another server.
    pub(crate) fn identifying_cwd(&self) -> Option<&str> {
        self.chosen_over.as_deref().or(self.cwd.as_deref()).filter(|cwd| !cwd.is_empty())
    }

    /// This very program serves it, whether or not the command line is installed.
    pub(crate) fn is_demo(&self) -> bool {
        self.program == "midcall" && self.args == ["demo"]
    }

    pub(crate) fn line(&self) -> String {
        crate::shell::line(std::iter::once(&self.program).chain(&self.args).map(String::as_str))
    }
}

pub(super) fn parse_protocol(protocol: Option<&Value>) -> Result<Protocol, EntryError> {
    let Some(protocol) = protocol else { return Ok(Protocol::Auto) };
    serde_json::from_value(protocol.clone()).map_err(|_| EntryError::Protocol(protocol.clone()))
}

pub(crate) fn parse_timeout(value: &Value) -> Result<Duration, EntryError> {
    if value.is_string() {
        return Err(EntryError::QuotedTimeout);
    }
    let seconds = value.as_f64().filter(|seconds| *seconds > 0.0);
    let seconds = seconds.ok_or(EntryError::Timeout)?;
    Ok(Duration::from_secs_f64(seconds.min(LONGEST_TIMEOUT_SECONDS)))
}

pub(super) fn present<'a>(entry: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    entry.get(key).filter(|value| !value.is_null())
}

pub(super) fn text(entry: &Map<String, Value>, key: &'static str) -> Result<Option<String>, EntryError> {
    match present(entry, key) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text.clone()).filter(|text| !text.is_empty())),
        Some(_) => Err(MustBe(key, "a string, in quotes")),
    }
}

fn chosen_over(entry: &Map<String, Value>) -> Result<Option<String>, EntryError> {
    match present(entry, FOLLOW_CALLER) {
        None | Some(Value::Bool(false)) => Ok(None),
        Some(Value::Bool(true)) => Ok(Some(String::new())),
        Some(Value::String(cwd)) if cwd.starts_with(['.', '$']) => Ok(Some(cwd.clone())),
        Some(_) => Err(MustBe(FOLLOW_CALLER, A_SWITCH)),
    }
}

/// People write ports and flags without quotes. A number keeps its digits, but not the spelling of an exponent.
pub(super) fn as_written(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) => Some(value.to_string()).filter(|number| !number.contains(['e', 'E'])),
        Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn arguments(entry: &Map<String, Value>) -> Result<Vec<String>, EntryError> {
    let Some(args) = present(entry, "args") else { return Ok(Vec::new()) };
    let args = args.as_array().ok_or(MustBe("args", "a list of strings"))?;
    args.iter().enumerate().map(|(index, arg)| as_written(arg).ok_or(EntryError::Argument(index + 1))).collect()
}

fn variables(entry: &Map<String, Value>) -> Result<Vec<(String, String)>, EntryError> {
    let variables = pairs(entry, "env")?;
    if variables.iter().any(|(name, _)| name.is_empty() || name.contains('=')) {
        return Err(EntryError::VariableName);
    }
    Ok(variables)
}

fn headers(entry: &Map<String, Value>) -> Result<Vec<(String, String)>, EntryError> {
    let (headers, mut seen) = (pairs(entry, "headers")?, HashSet::new());
    if let Some((name, _)) = headers.iter().find(|(name, _)| !seen.insert(name.to_lowercase())) {
        return Err(EntryError::HeaderTwice(name.clone()));
    }
    Ok(headers)
}

pub(super) fn pairs(entry: &Map<String, Value>, key: &'static str) -> Result<Vec<(String, String)>, EntryError> {
    let Some(value) = present(entry, key) else { return Ok(Vec::new()) };
    let object = value.as_object().ok_or(MustBe(key, "an object of names and values"))?;
    let unquoted = |name: &String| EntryError::Unquoted { key, name: name.clone() };
    object.iter().map(|(name, value)| Ok((name.clone(), as_written(value).ok_or_else(|| unquoted(name))?))).collect()
}
