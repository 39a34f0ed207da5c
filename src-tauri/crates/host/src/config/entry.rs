//! One server's entry, checked. A bad entry fails alone; the others go on.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Map, Value};

use super::OAuth;
use crate::api::Protocol;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
/// Longer than anyone waits, and short enough to add to a clock.
const LONGEST_TIMEOUT_SECONDS: f64 = 1e8;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    pub(crate) address: Address,
    pub(crate) enabled: bool,
    pub(crate) protocol: Protocol,
    pub(crate) timeout: Option<Duration>,
    pub(crate) oauth: OAuth,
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
    /// The folder of the AI app that it runs for. Unlike `cwd` it is no part of the entry, and holds no variables.
    pub(crate) callers_folder: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Remote {
    pub(crate) url: String,
    pub(crate) headers: Vec<(String, String)>,
    /// It speaks the HTTP+SSE transport of 2024.
    pub(crate) is_old_sse: bool,
}

impl Entry {
    pub(crate) fn parse(entry: &Value) -> Result<Self, String> {
        let entry = entry.as_object().ok_or("The entry must be an object with a \"command\" or a \"url\".")?;
        let address = Address::parse(entry)?;
        let protocol = parse_protocol(present(entry, "protocol"))?;
        if protocol == Protocol::V2026 && matches!(address, Address::Remote(Remote { is_old_sse: true, .. })) {
            return Err("\"type\": \"sse\" does not exist in the protocol 2026-07-28. Remove one of the two.".into());
        }
        if present(entry, "enabled").is_some_and(|enabled| !enabled.is_boolean()) {
            return Err("\"enabled\" must be true or false.".into());
        }
        let timeout = present(entry, "timeout").map(parse_timeout).transpose()?;
        let (oauth, is_demo) = (OAuth::parse(entry)?, entry.get("demo").is_some_and(|demo| demo == true));
        Ok(Self { address, enabled: Self::is_enabled(entry), protocol, timeout, oauth, is_demo })
    }

    /// Also honours `disabled`, so that a server switched off in another host does not start here.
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
    pub(crate) fn parse(entry: &Map<String, Value>) -> Result<Self, String> {
        match (text(entry, "command")?, text(entry, "url")?) {
            (Some(program), None) => {
                let args = match present(entry, "args") {
                    None => Some(Vec::new()),
                    Some(args) => args.as_array().and_then(|args| args.iter().map(scalar).collect()),
                };
                let args = args.ok_or("\"args\" must be a list of strings.")?;
                let (env, cwd) = (pairs(entry, "env")?, text(entry, "cwd")?);
                Ok(Self::Command(Command { program, args, env, cwd, callers_folder: None }))
            }
            (None, Some(url)) => {
                let is_old_sse = present(entry, "type").is_some_and(|kind| kind == "sse");
                Ok(Self::Remote(Remote { url, headers: pairs(entry, "headers")?, is_old_sse }))
            }
            (Some(_), Some(_)) => Err("The entry has both a \"command\" and a \"url\". Keep one.".into()),
            (None, None) => Err("The entry needs a \"command\" or a \"url\".".into()),
        }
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
    /// `None` is Midcall's own.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.callers_folder.as_deref().or(self.cwd.as_deref().map(Path::new))
    }

    /// A `cwd` of `.` names none either: it is wherever Midcall happened to start.
    pub(crate) fn names_no_folder(&self) -> bool {
        self.cwd.as_deref().is_none_or(|cwd| Path::new(cwd) == Path::new("."))
    }

    pub(crate) fn line(&self) -> String {
        crate::shell::line(std::iter::once(&self.program).chain(&self.args).map(String::as_str))
    }
}

pub(super) fn parse_protocol(protocol: Option<&Value>) -> Result<Protocol, String> {
    let Some(protocol) = protocol else { return Ok(Protocol::Auto) };
    serde_json::from_value(protocol.clone())
        .map_err(|_| format!("\"protocol\" is {protocol}. Use \"auto\", \"2025-11-25\" or \"2026-07-28\"."))
}

pub(crate) fn parse_timeout(value: &Value) -> Result<Duration, String> {
    let seconds = value.as_f64().filter(|seconds| *seconds > 0.0);
    let seconds = seconds.ok_or("The timeout must be a number of seconds above 0.")?;
    Ok(Duration::from_secs_f64(seconds.min(LONGEST_TIMEOUT_SECONDS)))
}

pub(super) fn present<'a>(entry: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    entry.get(key).filter(|value| !value.is_null())
}

pub(super) fn text(entry: &Map<String, Value>, key: &str) -> Result<Option<String>, String> {
    match present(entry, key) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text.clone()).filter(|text| !text.is_empty())),
        Some(_) => Err(format!("\"{key}\" must be a string.")),
    }
}

/// People write ports and flags without quotes.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn pairs(entry: &Map<String, Value>, key: &str) -> Result<Vec<(String, String)>, String> {
    let Some(value) = present(entry, key) else { return Ok(Vec::new()) };
    let object = value.as_object().ok_or_else(|| format!("\"{key}\" must be an object of names and values."))?;
    object
        .iter()
        .map(|(name, value)| match scalar(value) {
            Some(value) => Ok((name.clone(), value)),
            None => Err(format!("\"{name}\" in \"{key}\" must be a string.")),
        })
        .collect()
}
