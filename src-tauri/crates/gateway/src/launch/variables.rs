//! The variables that the app starts with. Every server inherits them, so a client's own must not be among them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use midcall_host::{OrLog, Profile};
use tokio::process::Command;

use super::os;
use crate::run_folder;

/// All that is taken from the client, besides `XDG_*`.
const FROM_CLIENT: [&str; 6] =
    ["HOME", "BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"];
/// The app has to open the profile that the client looks in, so only the client gives these.
const CHOOSE_PROFILE: [&str; 4] = ["MIDCALL_HOME", "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
/// Many clients start servers with few variables, and on Linux a window cannot open without these.
const REMEMBERED: [&str; 9] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_DATA_DIRS",
    "DBUS_SESSION_BUS_ADDRESS",
    "LANG",
    "SSH_AUTH_SOCK",
];
const SYSTEMD_DEADLINE: Duration = Duration::from_secs(2);

pub(super) type Variables = BTreeMap<OsString, OsString>;
type Listed = BTreeMap<String, String>;

pub(crate) fn remember_desktop(profile: &Profile) {
    let variables: Listed =
        REMEMBERED.into_iter().filter_map(|name| Some((name.to_owned(), std::env::var(name).ok()?))).collect();
    std::fs::write(desktop_file(profile), serde_json::json!(variables).to_string())
        .or_log("The desktop's variables were not saved");
}

fn desktop_file(profile: &Profile) -> PathBuf {
    run_folder(profile).join("desktop.json")
}

/// Those of the account, then of the app's last run, then of the login since, then the client's few.
pub(super) async fn for_app(profile: &Profile) -> Variables {
    let remembered = std::fs::read(desktop_file(profile)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut desktop: Listed = remembered.unwrap_or_default();
    // A moved profile may belong to another display than the login's.
    if cfg!(target_os = "linux") && profile.id().is_none() {
        desktop.extend(from_systemd(desktop.get("XDG_RUNTIME_DIR")).await.unwrap_or_default());
    }
    desktop.retain(|name, _| !CHOOSE_PROFILE.contains(&name.as_str()));

    let mut variables: Variables = os::account_variables().into_iter().collect();
    variables.extend(desktop.into_iter().map(|(name, value)| (name.into(), value.into())));
    let is_needed = |name: &str| FROM_CLIENT.contains(&name) || name.starts_with("XDG_");
    variables.extend(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_needed)));
    if profile.id().is_some() {
        // The client's own may be relative to the client's folder.
        variables.insert("MIDCALL_HOME".into(), profile.data_dir().into());
    }
    variables
}

pub(super) fn lack_display(variables: &Variables) -> bool {
    let names_one =
        |(name, value): (&OsString, &OsString)| (name == "DISPLAY" || name == "WAYLAND_DISPLAY") && !value.is_empty();
    cfg!(target_os = "linux") && !variables.iter().any(names_one)
}

async fn from_systemd(runtime_folder: Option<&String>) -> Option<Listed> {
    let mut command = Command::new("systemctl");
    command.args(["--user", "show-environment"]).envs(runtime_folder.map(|folder| ("XDG_RUNTIME_DIR", folder)));
    let output = tokio::time::timeout(SYSTEMD_DEADLINE, command.stdin(Stdio::null()).kill_on_drop(true).output()).await;
    let listing = String::from_utf8(output.ok()?.ok()?.stdout).ok()?;
    let pairs = listing.lines().filter_map(|line| line.split_once('=')).filter(|(_, value)| !value.starts_with("$'"));
    Some(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
}
