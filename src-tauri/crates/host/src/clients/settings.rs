//! What Settings shows and changes about the gateway.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use crate::api::{FolderServer, GatewayEntry, GatewaySettings, ItemKind, OfferedServer, ReviewSetting};
use crate::config::review::{self, Reviews};
use crate::servers::Server;
use crate::{Host, Profile, Result};

/// Clients start servers with few of the user's variables, and these choose the profile.
const PROFILE_VARIABLES: [&str; 2] = ["XDG_CONFIG_HOME", "XDG_DATA_HOME"];

impl GatewayEntry {
    pub(crate) fn of(profile: &Profile, own_program: &Path) -> Self {
        let beside = own_program.with_file_name(format!("midcall{}", std::env::consts::EXE_SUFFIX));
        let command = if beside.is_file() { Some(beside) } else { which::which("midcall").ok() };
        let env = match profile.id() {
            Some(_) => BTreeMap::from([("MIDCALL_HOME".to_owned(), profile.data_dir().display().to_string())]),
            None => PROFILE_VARIABLES
                .into_iter()
                .filter_map(|name| Some((name.to_owned(), std::env::var(name).ok()?)))
                .collect(),
        };
        let command = command.map_or_else(|| "midcall".to_owned(), |command| command.display().to_string());
        Self { command, args: vec!["gateway".to_owned()], env }
    }
}

impl Host {
    pub(crate) fn gateway_entry(&self) -> GatewayEntry {
        GatewayEntry::of(&self.profile, &self.own_program)
    }

    pub(crate) fn gateway_settings(&self) -> GatewaySettings {
        let describe = |own: &Arc<Server>| describe(own, &self.servers.in_folders(own.name()));
        let servers = self.servers.all().iter().map(describe).collect();
        GatewaySettings { entry: self.gateway_entry(), problem: self.clients.state.lock().problem.clone(), servers }
    }

    pub(crate) async fn offer_server(&self, name: String, offered: bool) -> Result<()> {
        self.change_entry(name, move |entry| drop(entry.insert("gateway".to_owned(), json!(offered)))).await
    }

    pub(crate) async fn set_review(&self, server: String, tool: String, setting: ReviewSetting) -> Result<()> {
        self.change_entry(server, move |entry| review::set(entry, &tool, &setting)).await
    }
}

fn describe(own: &Arc<Server>, in_folders: &[Arc<Server>]) -> OfferedServer {
    let reviews = Reviews::of(&own.raw_entry());
    // A server that needs a project may not start in Midcall's own folder.
    let listed = [own].into_iter().chain(in_folders).find_map(|server| server.listed(ItemKind::Tool));
    let listed = listed.unwrap_or_default();
    let tools = listed.iter().filter_map(|tool| Some(tool.review(reviews.as_ref().ok()?)));
    let folders = in_folders.iter().filter_map(|server| {
        Some(FolderServer { folder: server.folder()?.display().to_string(), state: server.view().state })
    });
    OfferedServer {
        name: own.name().to_owned(),
        offered: own.is_offered(),
        folders: folders.collect(),
        tools: tools.collect(),
        problem: reviews.err(),
    }
}
