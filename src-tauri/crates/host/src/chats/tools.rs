//! Which tools a model or an agent has.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::{Chats, Provider};
use crate::api::{ChatServer, ChatTool, ItemKind, ToolChoice};
use crate::clients::{Offered, Reach, sign_in_tool};
use crate::config::chat_tools::{self, ChatTools, UnfitChoice};
use crate::config::{Entries, Entry};
use crate::files::off_thread;
use crate::mcp_apps::is_visible_to_models;
use crate::{ErrorCode, HostError, Result};

/// How long after its start a server may hold up a reply. `npx` may have a package to fetch.
const STARTING_GRACE: Duration = Duration::from_secs(30);

/// What one server lends to a turn.
pub struct ServerTools {
    pub server: String,
    pub instructions: Option<String>,
    /// As the server listed them.
    pub tools: Vec<Arc<Value>>,
}

impl Chats {
    /// The chosen tools of every enabled server. It gives those that are starting a moment.
    pub async fn tools_for(&self, provider: &Provider) -> Result<Vec<ServerTools>> {
        let (mut chosen, providers) = (Vec::new(), self.providers_beside(provider).await?);
        for (server, entry) in &self.entries().await? {
            if !entry.as_object().is_some_and(Entry::is_enabled) {
                continue;
            }
            let tools = ChatTools::of(entry, &provider.name, provider.api, &providers).map_err(|cause| {
                HostError::new(ErrorCode::Config, format!("The tools of \"{server}\" cannot be offered. {cause}"))
            })?;
            if tools.has_any() {
                chosen.push((server.clone(), tools));
            }
        }
        self.servers.start_missing(chosen.iter().map(|(server, _)| server.as_str()))?;
        let chosen: HashMap<_, _> = chosen.into_iter().collect();
        let choice_for = |offered: &Offered| chosen.get(&offered.server);

        let reach = Reach::own(self.servers.clone());
        let mut changes = reach.changes();
        let settled = loop {
            let all = reach.offered();
            let starting = all.iter().filter(|it| choice_for(it).is_some() && it.list(ItemKind::Tool).is_none());
            let until = starting.filter_map(|it| Some(Instant::from(it.alive_since? + STARTING_GRACE))).max();
            match until {
                Some(until) if timeout_at(until, changes.next()).await.is_ok() => {}
                _ => break all,
            }
        };
        let lend = |offered: Offered| {
            let choice = choice_for(&offered)?;
            let mut tools = for_models(&offered);
            tools.retain(|tool| choice.has(name_of(tool)));
            if tools.is_empty() && offered.needs_sign_in {
                tools.push(Arc::new(sign_in_tool(&offered.server)));
            }
            Some(ServerTools { server: offered.server, instructions: offered.instructions, tools })
        };
        Ok(settled.into_iter().filter_map(lend).filter(|lent| !lent.tools.is_empty()).collect())
    }

    /// Every enabled server with all its tools, for the person to choose from.
    pub async fn list_tools(&self, provider: &str) -> Result<Vec<ChatServer>> {
        let ((_, own), entries) = (self.provider_entry(Some(provider)).await?, self.entries().await?);
        let providers = self.providers().await?;
        let describe = |offered: Offered| {
            Some(describe(&offered, ChatTools::of(entries.get(&offered.server)?, provider, own.api, &providers)))
        };
        Ok(Reach::own(self.servers.clone()).offered().into_iter().filter_map(describe).collect())
    }

    pub async fn choose_tools(&self, provider: String, server: String, tools: ToolChoice) -> Result<()> {
        self.servers.change_entry(server, move |entry| chat_tools::choose(entry, &provider, tools)).await
    }

    pub async fn allow_tool(&self, provider: String, server: String, tool: String, allowed: bool) -> Result<()> {
        self.servers.change_entry(server, move |entry| chat_tools::allow(entry, &provider, &tool, allowed)).await
    }

    /// From the file, since the command line does not follow its changes.
    async fn entries(&self) -> Result<Entries> {
        self.servers.await_file().await;
        let file = self.servers.file.clone();
        off_thread(move || file.read()).await
    }

    pub(super) async fn entry(&self, server: String) -> Result<Option<Value>> {
        self.servers.await_file().await;
        let file = self.servers.file.clone();
        off_thread(move || file.read_entry(&server)).await
    }
}

fn name_of(tool: &Value) -> &str {
    tool["name"].as_str().unwrap_or_default()
}

fn for_models(offered: &Offered) -> Vec<Arc<Value>> {
    let mut tools = offered.list(ItemKind::Tool).unwrap_or_default();
    tools.retain(|tool| is_visible_to_models(tool));
    tools
}

fn describe(offered: &Offered, chosen: std::result::Result<ChatTools, UnfitChoice>) -> ChatServer {
    let name = offered.server.clone();
    let chosen = match chosen {
        Ok(chosen) => chosen,
        Err(cause) => {
            let choice = ToolChoice::Only { names: Vec::new() };
            return ChatServer { name, choice, tools: Vec::new(), problem: Some(cause.to_string()) };
        }
    };
    let tool = |tool: &Arc<Value>| ChatTool {
        name: name_of(tool).to_owned(),
        title: tool["title"].as_str().unwrap_or(name_of(tool)).to_owned(),
        is_chosen: chosen.has(name_of(tool)),
        is_allowed: chosen.allowed.iter().any(|name| name == name_of(tool)),
    };
    let tools = for_models(offered).iter().map(tool).collect();
    ChatServer { name, choice: chosen.choice, tools, problem: offered.failure.clone() }
}
