//! Leads another app's servers through Midcall, in that app's own files.
//!
//! `survey` finds the files, `plan` says what each tick comes to, and `history` writes it so that `undo` can take it back.

mod backups;
mod git;
mod history;
mod masks;
mod plan;
mod remote;
mod rows;
mod survey;
mod undo;

use std::path::{Path, PathBuf};

use midcall_import::{App, AppFile, Launcher, Places, Route, read_file};

use self::history::History;
use self::plan::Plan;
use self::remote::Remotes;
use super::{Imports, out_of_date, places_of_apps};
use crate::api::{AppView, ConnectPreview, ConnectWishes, GatewayEntry, ImportId};
use crate::files::off_thread;
use crate::{ErrorCode, HostError, Profile, Result};

/// One AI app on this computer.
#[derive(Clone)]
pub(crate) struct AiApp {
    app: App,
    places: Places,
    launcher: Launcher,
    history: History,
}

/// What a preview showed, and waits to be made.
#[derive(Clone)]
pub(crate) struct Change {
    history: History,
    files: Vec<FileChange>,
    /// The keys of the servers that the person unticked, so that the next preview does not tick them again.
    left_out: Vec<String>,
}

#[derive(Clone)]
struct FileChange {
    path: PathBuf,
    /// The backup gets this path, with a number and an ending.
    backup_stem: PathBuf,
    before: AppFile,
    after: AppFile,
}

impl Imports {
    pub(crate) async fn ai_apps(&self, profile: &Profile, entry: GatewayEntry) -> Result<Vec<AiApp>> {
        let places = places_of_apps().await?;
        let launcher = Launcher::new(entry.command, entry.env, &places.home);
        let on_this_computer =
            |app| AiApp { app, places: places.clone(), launcher: launcher.clone(), history: History::of(profile, app) };
        Ok(App::all().map(on_this_computer).collect())
    }

    /// The change that was shown, and how many servers Midcall has to take in for it.
    pub(crate) fn change(&self, id: ImportId) -> Result<(Change, usize)> {
        let batch = self.batch(id)?;
        Ok((batch.change.clone().ok_or_else(out_of_date)?, batch.found.len()))
    }
}

impl AiApp {
    pub(crate) fn name(&self) -> &'static str {
        self.app.name()
    }

    pub(crate) fn view(&self) -> AppView {
        let files = self.survey(&[]);
        let entries = files.iter().filter_map(|settings| settings.content.as_ref().ok()).flat_map(AppFile::entries);
        let current = entries.filter(|(_, entry)| self.launcher.renew(self.app, entry) == **entry);
        let routes: Vec<Route> = current.map(|(_, entry)| Route::of(entry)).collect();
        AppView {
            name: self.name().to_owned(),
            file: self.app.main_file(&self.places).display().to_string(),
            installed: self.app.is_installed(&self.places),
            connected: routes.iter().filter(|route| matches!(route, Route::Wrapped | Route::OneServer(_))).count(),
            has_gateway: routes.contains(&Route::Gateway),
            can_undo: !self.history.files().is_empty(),
            spare_backups: self.spare_backups().iter().map(|backup| backup.display().to_string()).collect(),
            error: files.first().and_then(|main| main.content.as_ref().err().map(ToString::to_string)),
        }
    }

    /// Changes nothing.
    pub(crate) async fn preview(self, wishes: ConnectWishes, imports: &Imports) -> Result<ConnectPreview> {
        let (saved, secrets) = (imports.servers.file.read()?, imports.servers.secrets());
        self.launcher.check().map_err(|advice| HostError::new(ErrorCode::Config, advice))?;
        let has_projects = !self.app.project_files().is_empty();
        let mut remotes = Remotes::new(saved.clone(), secrets);
        let mut plan = off_thread(move || Plan::new(self, wishes, saved)).await?;
        plan.forward(&mut remotes).await;
        let (files, change) = off_thread(move || Ok(plan.finish())).await?;
        let found = remotes.needed_by(&change);
        Ok(ConnectPreview { id: imports.keep(found, Some(change)), files, has_projects })
    }
}

impl Change {
    pub(crate) fn check(&self) -> Result<()> {
        for FileChange { path, before, .. } in &self.files {
            if bytes_of(path)? != before.bytes() {
                let advice = "changed after this preview was made, so it was left alone. Look at the change again.";
                return Err(HostError::new(ErrorCode::Gone, format!("{} {advice}", path.display())));
            }
            check_writable(path).map_err(|cause| file_error(path, cause))?;
        }
        Ok(())
    }
}

fn file_error(path: &Path, cause: impl std::fmt::Display) -> HostError {
    HostError::new(ErrorCode::Config, format!("{}: {cause}", path.display()))
}

/// A file that does not exist has no bytes.
fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    read_file(path).map_err(|cause| file_error(path, format!("It cannot be read: {cause}.")))
}

fn open(app: App, path: &Path) -> Result<AppFile> {
    AppFile::parse(app, bytes_of(path)?).map_err(|cause| file_error(path, cause))
}

fn remove(path: &Path) -> Result<()> {
    std::fs::remove_file(path).map_err(|error| file_error(path, format!("It cannot be removed: {error}.")))
}

fn check_writable(path: &Path) -> std::result::Result<(), &'static str> {
    if midcall_files::is_read_only(path) {
        return Err("It is read-only. Make it writable, or edit it yourself.");
    }
    Ok(())
}
