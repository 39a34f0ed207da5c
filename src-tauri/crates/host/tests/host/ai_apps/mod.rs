//! Connecting AI apps, and taking that back.

mod formats;
mod projects;
mod servers;
mod undo;

use midcall_host::HostError;
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::computer::Computer;

impl Computer {
    async fn try_preview(&self, app: &str, wishes: ConnectWishes) -> Result<ConnectPreview, HostError> {
        let reply = self.host.dispatch(Request::PreviewConnect { app: app.into(), wishes }).await?;
        let Reply::PreviewConnect(preview) = reply else { unreachable!() };
        Ok(preview)
    }

    /// With the ticks of the servers that have these names changed.
    async fn preview(&self, app: &str, ticks: &[(&str, bool)]) -> ConnectPreview {
        let first = self.try_preview(app, ConnectWishes::default()).await.unwrap();
        let ticks = ticks.iter().map(|(name, ticked)| (server(&first, name).key.clone(), *ticked)).collect();
        self.try_preview(app, ConnectWishes { ticks, folders: Vec::new() }).await.unwrap()
    }

    async fn apply(&self, preview: &ConnectPreview) -> Result<Vec<String>, HostError> {
        let reply = self.host.dispatch(Request::ConnectApp { id: preview.id }).await?;
        let Reply::ConnectApp(backups) = reply else { unreachable!() };
        Ok(backups)
    }

    async fn connect(&self, app: &str, ticks: &[(&str, bool)]) -> Vec<String> {
        self.apply(&self.preview(app, ticks).await).await.unwrap()
    }

    async fn undo(&self, app: &str) -> String {
        let reply = self.host.dispatch(Request::UndoConnect { app: app.into() }).await;
        let Reply::UndoConnect(report) = reply.unwrap() else { unreachable!() };
        report
    }

    async fn apps(&self) -> Vec<AppView> {
        let Reply::ListApps(apps) = self.host.dispatch(Request::ListApps).await.unwrap() else { unreachable!() };
        apps
    }

    async fn app(&self, name: &str) -> AppView {
        self.apps().await.into_iter().find(|app| app.name == name).unwrap()
    }

    /// The entry that starts this computer's `midcall` with `args`.
    fn starting(&self, args: &[&str]) -> Value {
        let profile = self.path("profile").canonicalize().unwrap();
        json!({ "command": self.path("bin/midcall"), "args": args, "env": { "MIDCALL_HOME": profile } })
    }
}

fn server<'a>(preview: &'a ConnectPreview, name: &str) -> &'a ConnectServer {
    let found = preview.files.iter().flat_map(|file| &file.servers).find(|server| server.name == name);
    found.unwrap_or_else(|| panic!("no {name} in {preview:#?}"))
}

fn ticked(preview: &ConnectPreview) -> Vec<&str> {
    preview.files.iter().flat_map(|file| &file.servers).filter(|it| it.ticked).map(|it| it.name.as_str()).collect()
}

fn changes_nothing(preview: &ConnectPreview) -> bool {
    preview.files.iter().all(|file| file.diff.is_empty())
}
