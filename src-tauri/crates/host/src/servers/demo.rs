//! The entries of the two demos. The one behind sign-in is a URL like any other, and Midcall itself listens there.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use midcall_demo::Keeper;
use serde_json::{Value, json};
use url::Url;

use crate::api::Demo;
use crate::config::{Address, ConfigFile};
use crate::log_file::OrLog;
use crate::{ErrorCode, HostError, Result, files};

const GRANTS_FILE: &str = "demo-sign-ins.json";

pub(super) fn which(entry: &Value) -> Option<Demo> {
    match Address::of(entry) {
        Some(Address::Command(command)) if command.is_demo() => Some(Demo::Tools),
        _ if entry["demo"] == true => Some(Demo::SignIn),
        _ => None,
    }
}

pub(crate) fn add(file: &ConfigFile) -> Result<String> {
    let entry =
        || Ok(json!({ "command": "midcall", "args": ["demo"], "review": { "create_issue": ["title", "body"] } }));
    enable_or_add(file, "demo", Demo::Tools, entry)
}

/// The port is chosen once, because tokens belong to a URL.
pub(crate) fn add_with_sign_in(file: &ConfigFile) -> Result<String> {
    let entry = || match TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr()) {
        Ok(address) => Ok(json!({ "url": format!("http://{address}/mcp"), "demo": true })),
        Err(error) => Err(HostError::new(ErrorCode::System, format!("No port is free: {error}."))),
    };
    enable_or_add(file, "demo-calendar", Demo::SignIn, entry)
}

/// Gives the entry's name.
fn enable_or_add(file: &ConfigFile, name: &str, demo: Demo, new: fn() -> Result<Value>) -> Result<String> {
    file.edit(|entries| {
        if let Some((name, entry)) = entries.iter_mut().find(|(_, entry)| which(entry) == Some(demo)) {
            entry["enabled"] = json!(true);
            return Ok(name.clone());
        }
        let name = midcall_import::free_name(name, &entries.keys().cloned().collect::<Vec<_>>());
        entries.insert(name.clone(), new()?);
        Ok(name)
    })
}

/// Serves until Midcall quits, and knows its sign-ins again after that. A taken port is already served.
pub(super) async fn serve(url: &str, data_dir: &Path) {
    let Some(port) = Url::parse(url).ok().filter(|url| url.host_str() == Some("127.0.0.1")).and_then(|url| url.port())
    else {
        return;
    };
    if let Ok(listener) = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
        let path = data_dir.join(GRANTS_FILE);
        let kept = std::fs::read_to_string(&path).unwrap_or_default();
        // If this fails, the next start asks for a sign-in.
        let keep = Box::new(move |grants: &str| {
            _ = files::replace(&path, grants.as_bytes()).or_log("The demo's sign-in was not kept")
        });
        tokio::spawn(midcall_demo::serve_with_sign_in(listener, Some(Keeper { kept, keep })));
    }
}
