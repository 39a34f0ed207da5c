//! The demo that sits behind sign-in. Its entry is a URL like any other, and Midcall itself listens there.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use midcall_demo::Keeper;
use serde_json::json;
use url::Url;

use crate::config::ConfigFile;
use crate::{ErrorCode, HostError, Result, files};

const GRANTS_FILE: &str = "demo-sign-ins.json";

/// Gives the entry's name. The port is chosen once, because tokens belong to a URL.
pub(crate) fn add_entry(file: &ConfigFile) -> Result<String> {
    file.edit(|entries| {
        if let Some((name, entry)) = entries.iter_mut().find(|(_, entry)| entry["demo"] == true) {
            entry["enabled"] = json!(true);
            return Ok(name.clone());
        }
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
        let address =
            address.map_err(|error| HostError::new(ErrorCode::System, format!("No port is free: {error}.")))?;
        let name = midcall_import::free_name("demo-calendar", &entries.keys().cloned().collect::<Vec<_>>());
        entries.insert(name.clone(), json!({ "url": format!("http://{address}/mcp"), "demo": true }));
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
        let keep = Box::new(move |grants: &str| drop(files::replace(&path, grants.as_bytes())));
        tokio::spawn(midcall_demo::serve_with_sign_in(listener, Some(Keeper { kept, keep })));
    }
}
