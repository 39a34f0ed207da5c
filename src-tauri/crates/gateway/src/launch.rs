//! Starts the app for a client, when it is not running.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use midcall_host::Profile;
use tokio::process::Command;

use crate::{run_folder, socket};

/// MCP clients start servers with few variables, and on Linux a window cannot open without these.
const DESKTOP_VARIABLES: [&str; 8] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_DATA_DIRS",
    "DBUS_SESSION_BUS_ADDRESS",
    "LANG",
];
const START_DEADLINE: Duration = Duration::from_secs(40);
const BETWEEN_TRIES: Duration = Duration::from_millis(25);

type Variables = BTreeMap<String, String>;

pub(crate) fn remember_desktop(profile: &Profile) {
    let variables: Variables =
        DESKTOP_VARIABLES.into_iter().filter_map(|name| Some((name.to_owned(), std::env::var(name).ok()?))).collect();
    let _ = std::fs::write(desktop_file(profile), serde_json::json!(variables).to_string());
}

fn desktop_file(profile: &Profile) -> PathBuf {
    run_folder(profile).join("desktop.json")
}

/// The error completes "Midcall is not running, and …".
pub(crate) async fn connect(profile: &Profile) -> Result<socket::Stream, String> {
    if let Ok(stream) = socket::connect(profile).await {
        return Ok(stream);
    }
    let log = run_folder(profile).join("start.log");
    let stderr = socket::make_private(&run_folder(profile)).and_then(|()| File::create(&log));
    let mut command = Command::new(program()?);
    command.arg("--background").envs(missing_variables(profile).await);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr.map_or_else(|_| Stdio::null(), Stdio::from));
    socket::detach(&mut command);
    let mut app = command.spawn().map_err(|error| format!("it did not start: {error}"))?;

    let connecting = async {
        loop {
            tokio::time::sleep(BETWEEN_TRIES).await;
            if let Ok(stream) = socket::connect(profile).await {
                return Ok(stream);
            }
            // A clean exit means that another launch won, and is about to listen.
            if let Ok(Some(status)) = app.try_wait()
                && !status.success()
            {
                return Err(format!("it did not start ({status}; see {})", log.display()));
            }
        }
    };
    let late = || Err(format!("it did not start within {} s", START_DEADLINE.as_secs()));
    tokio::time::timeout(START_DEADLINE, connecting).await.unwrap_or_else(|_| late())
}

fn program() -> Result<PathBuf, String> {
    let name = format!("midcall-desktop{}", std::env::consts::EXE_SUFFIX);
    let beside = std::env::current_exe().map(|own| own.with_file_name(&name)).ok().filter(|beside| beside.is_file());
    beside.or_else(|| which::which(&name).ok()).ok_or_else(|| format!("{name} is neither beside midcall nor on PATH"))
}

/// From the app's last run if there was one, and from systemd for a login since.
async fn missing_variables(profile: &Profile) -> Variables {
    let remembered = std::fs::read(desktop_file(profile)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut variables: Variables = remembered.unwrap_or_default();
    // A moved profile may belong to another display than the login's.
    if cfg!(target_os = "linux") && profile.id().is_none() {
        variables.extend(from_systemd(variables.get("XDG_RUNTIME_DIR")).await.unwrap_or_default());
    }
    variables.retain(|name, _| DESKTOP_VARIABLES.contains(&name.as_str()) && std::env::var_os(name).is_none());
    variables
}

async fn from_systemd(runtime_folder: Option<&String>) -> Option<Variables> {
    let mut command = Command::new("systemctl");
    command.args(["--user", "show-environment"]).envs(runtime_folder.map(|folder| ("XDG_RUNTIME_DIR", folder)));
    let output =
        tokio::time::timeout(Duration::from_secs(2), command.stdin(Stdio::null()).kill_on_drop(true).output()).await;
    let listing = String::from_utf8(output.ok()?.ok()?.stdout).ok()?;
    let pairs = listing.lines().filter_map(|line| line.split_once('=')).filter(|(_, value)| !value.starts_with("$'"));
    Some(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
}
