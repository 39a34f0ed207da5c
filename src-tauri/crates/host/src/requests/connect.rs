//! Connecting an AI app.

use crate::api::{AppView, ConnectPreview, ConnectWishes, FileChoice, GatewayEntry, ImportId};
use crate::clients::gateway_entry;
use crate::files::off_thread;
use crate::import::AiApp;
use crate::{Choice, ErrorCode, Host, HostError, Result};

impl Host {
    pub(super) async fn list_apps(&self) -> Result<Vec<AppView>> {
        let apps = self.imports.ai_apps(&self.profile, self.gateway_entry()).await?;
        off_thread(move || Ok(apps.iter().map(AiApp::view).collect())).await
    }

    pub(super) async fn choose_project(&self) -> Result<Option<String>> {
        let choice = FileChoice { title: "Choose a project folder".into(), directory: true, ..FileChoice::default() };
        Ok(self.panels.choose(choice).await?.pop())
    }

    pub(super) async fn preview_connect(&self, app: &str, wishes: ConnectWishes) -> Result<ConnectPreview> {
        self.ai_app(app).await?.preview(wishes, &self.imports).await
    }

    /// Makes the change that was shown, and gives the backups' paths.
    pub(super) async fn connect_app(&self, id: ImportId) -> Result<Vec<String>> {
        let (change, new_servers) = self.imports.change(id)?;
        let change = off_thread(move || change.check().map(|()| change)).await?;
        // A URL leaves the app's file only once it is saved here.
        if new_servers > 0 {
            self.imports.save_for_good(&Choice::new(id, (0..new_servers).collect()), Vec::new()).await?;
        }
        off_thread(move || change.apply()).await
    }

    pub(super) async fn undo_connect(&self, app: &str) -> Result<String> {
        let app = self.ai_app(app).await?;
        off_thread(move || app.undo()).await
    }

    pub(super) async fn delete_backup(&self, app: &str, path: String) -> Result<()> {
        let app = self.ai_app(app).await?;
        off_thread(move || app.delete_backup(path.as_ref())).await
    }

    pub(super) fn gateway_entry(&self) -> GatewayEntry {
        gateway_entry(&self.profile, &self.own_program)
    }

    async fn ai_app(&self, name: &str) -> Result<AiApp> {
        let app =
            self.imports.ai_apps(&self.profile, self.gateway_entry()).await?.into_iter().find(|it| it.name() == name);
        app.ok_or_else(|| HostError::new(ErrorCode::Invalid, format!("Midcall does not know the app \"{name}\".")))
    }
}
