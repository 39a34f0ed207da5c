//! Adds the gateway to another app's settings, and can move that app's servers behind it.

use std::path::{Path, PathBuf};

use midcall_form::visible;
use midcall_import::{
    App, AppFile, CommandLine, Origin, Places, Server, Sign, each_text, is_gateway, read_bytes, read_file,
};
use serde_json::{Map, Value, json};

use super::duplicates::{Twin, twin_of};
use super::entry::{Found, hide_in_words};
use super::found::Sorter;
use super::undo::History;
use super::{Choice, out_of_date};
use crate::api::{AppView, ConnectPreview, DiffLine, DiffSign, FoundServer, ImportId, SkippedServer};
use crate::config::variables::expand_text;
use crate::config::{Address, Entry, entry_mut, guess};
use crate::files::off_thread;
use crate::secrets::HIDDEN;
use crate::text::shorten;
use crate::{ErrorCode, Host, HostError, Result};

const LONGEST_LINE: usize = 4000;

/// A change that was shown, and waits to be made.
#[derive(Clone)]
pub(super) struct Change {
    pub(super) app: App,
    pub(super) path: PathBuf,
    pub(super) before: AppFile,
    pub(super) after: AppFile,
    /// The servers that Midcall has already, and only has to offer.
    offered: Vec<String>,
}

/// What moving an app's servers comes to.
#[derive(Default)]
struct Moves {
    /// By their names in the app.
    leaving: Vec<String>,
    moving: Vec<FoundServer>,
    staying: Vec<SkippedServer>,
    offered: Vec<String>,
}

pub(super) fn app_named(name: &str) -> Result<App> {
    let app = App::ALL.into_iter().find(|app| app.name() == name);
    app.ok_or_else(|| HostError::new(ErrorCode::Invalid, format!("Midcall does not know the app \"{name}\".")))
}

pub(super) fn file_error(path: &Path, cause: impl std::fmt::Display) -> HostError {
    HostError::new(ErrorCode::Config, format!("{}: {cause}", path.display()))
}

/// A file that does not exist has no bytes.
pub(super) fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    read_file(path).map_err(|cause| file_error(path, format!("It cannot be read: {cause}.")))
}

pub(super) fn open(app: App, path: &Path) -> Result<AppFile> {
    AppFile::parse(app, bytes_of(path)?).map_err(|cause| file_error(path, cause))
}

impl Change {
    pub(super) fn check_unchanged(&self) -> Result<()> {
        if bytes_of(&self.path)? == self.before.bytes() {
            return Ok(());
        }
        let advice = format!(
            "{} changed after this preview was made, so it was left alone. Look at the change again.",
            self.path.display()
        );
        Err(HostError::new(ErrorCode::Gone, advice))
    }
}

impl Host {
    pub(crate) async fn list_apps(&self) -> Result<Vec<AppView>> {
        let (places, gateway, history) = (self.imports.places()?, self.gateway_command(), History::of(&self.profile));
        let view = move |app: App| {
            let path = app.main_file(&places);
            let file = open(app, &path);
            let is_current = |file: &AppFile| {
                let (name, entry) = file.gateway_entry(&gateway);
                file.servers().get(&name) == Some(&entry)
            };
            AppView {
                name: app.name().to_owned(),
                file: path.display().to_string(),
                installed: app.is_installed(&places),
                connected: file.as_ref().is_ok_and(is_current),
                can_undo: history.can_undo(app),
                error: file.err().map(|error| error.message),
            }
        };
        off_thread(move || Ok(App::ALL.map(view).into())).await
    }

    pub(crate) async fn preview_connect(&self, app: &str, move_servers: bool) -> Result<ConnectPreview> {
        let (app, places, gateway) = (app_named(app)?, self.imports.places()?, self.gateway_command());
        if !Path::new(&gateway.program).is_absolute() {
            return Err(HostError::new(
                ErrorCode::Config,
                "Apps start the program midcall, which was not found. Install it beside Midcall.",
            ));
        }
        let path = app.main_file(&places);
        let opened = path.clone();
        let before = off_thread(move || open(app, &opened)).await?;
        let mut sorter = Sorter { known: self.servers.file.read()?, found: Vec::new() };
        let moves = if move_servers {
            self.plan_moves(app, &places, &path, &before, &mut sorter).await?
        } else {
            Moves::default()
        };

        let mut servers = before.servers();
        servers.retain(|name, _| !moves.leaving.iter().any(|leaving| leaving == name.trim()));
        servers.extend([before.gateway_entry(&gateway)]);
        let (change, diff) = off_thread(move || {
            let after = before.with_servers(&servers).map_err(|cause| file_error(&path, cause))?;
            let diff = masked_diff(&before, &after);
            Ok((Change { app, path, before, after, offered: moves.offered }, diff))
        })
        .await?;
        let picked = (0..sorter.found.len()).collect();
        let id = self.imports.keep(sorter.found, Some(change));
        let approvals = self.preview_import(&Choice { id, picked, draft: None }).await?;
        Ok(ConnectPreview { id, diff, moving: moves.moving, staying: moves.staying, approvals })
    }

    /// Makes the change that was shown, and gives the backup's path. A new file needs no backup.
    pub(crate) async fn connect_app(&self, id: ImportId, approved: Vec<String>) -> Result<Option<String>> {
        let batch = self.imports.batch(id)?;
        let change = batch.change.clone().ok_or_else(out_of_date)?;
        change.check_unchanged()?;
        super::undo::check_writable(&change.path)?;
        // Servers leave the app only once they are saved here.
        if !batch.found.is_empty() {
            self.save_import_for_good(&Choice { id, picked: (0..batch.found.len()).collect(), draft: None }, approved)
                .await?;
        }
        let offered = change.offered.clone();
        let offer = move |entries: &mut Map<String, Value>| {
            offered.iter().try_for_each(|name| {
                entry_mut(entries, name).map(|entry| drop(entry.insert("gateway".into(), json!(true))))
            })
        };
        self.change_config(move |file| file.edit(offer)).await?;
        let history = History::of(&self.profile);
        off_thread(move || history.apply(&change)).await
    }

    fn gateway_command(&self) -> CommandLine {
        let entry = self.gateway_entry();
        CommandLine { program: entry.command, args: entry.args, env: entry.env.into_iter().collect() }
    }

    async fn plan_moves(
        &self,
        app: App,
        places: &Places,
        path: &Path,
        file: &AppFile,
        sorter: &mut Sorter,
    ) -> Result<Moves> {
        let reading = read_bytes(file.bytes(), Origin { places, app: Some(app), file: Some(path) });
        let reading = reading.map_err(|cause| file_error(path, cause))?;
        let own = file.servers();
        let skipped = reading.skipped.into_iter().filter(|it| own.get(&it.name).is_none_or(|entry| !is_gateway(entry)));
        let mut moves = Moves {
            staying: skipped.map(|it| SkippedServer { name: it.name, reason: it.reason }).collect(),
            ..Moves::default()
        };
        for server in reading.servers {
            let name = server.name.clone();
            match self.plan_move(server, sorter, &mut moves).await {
                Ok(()) => moves.leaving.push(name),
                Err(reason) => moves.staying.push(SkippedServer { name, reason }),
            }
        }
        Ok(moves)
    }

    /// The error is why it stays.
    async fn plan_move(
        &self,
        mut server: Server,
        sorter: &mut Sorter,
        moves: &mut Moves,
    ) -> std::result::Result<(), String> {
        if let Some(project) = &server.project {
            return Err(format!("It belongs to the project {project} alone."));
        }
        if server.restricted {
            return Err("The app hides some of its tools or sandboxes it, which the gateway would not.".into());
        }
        let key = moves.moving.len();
        if let Some(twin) = twin_of(&server.name, &server.entry, &sorter.known) {
            self.check_twin(&twin).await?;
            let saved = sorter.known[&twin.name].as_object().cloned().unwrap_or_default();
            if !Entry::is_enabled(&saved) && Entry::is_enabled(&server.entry) {
                return Err(format!("Midcall has it as \"{}\", but switched off.", twin.name));
            }
            let is_saved = sorter.found.iter().all(|found| found.server.name != twin.name);
            if is_saved {
                let address = visible(&Address::parse(&saved)?.display()).into_owned();
                moves.moving.push(FoundServer {
                    key,
                    name: twin.name.clone(),
                    address,
                    notes: vec!["Midcall already has it.".into()],
                });
                moves.offered.push(twin.name);
            }
            return Ok(());
        }
        if let Some(input) = server.inputs.iter().find(|input| input.known.is_none()) {
            return Err(format!("It needs a value for \"{}\". Import it under Servers first.", input.title));
        }
        server.entry.insert("gateway".into(), json!(true));
        let found = Found::new(server.clone())?;
        if let Some(reason) = found.unset_variable() {
            return Err(reason);
        }
        if found.has_secrets(&Map::new()) {
            self.check_keyring().await.map_err(|error| error.message)?;
        }
        moves.moving.push(sorter.accept(server)?.view(key));
        Ok(())
    }

    /// The app's entry is about to go, so its secrets must really be the saved ones.
    async fn check_twin(&self, twin: &Twin) -> std::result::Result<(), String> {
        for (saved, found) in &twin.unchecked {
            if !saved.contains("${secret:") {
                continue;
            }
            let value = expand_text(saved, &self.secrets).await?;
            if self.secrets.snapshot().is_some_and(|trouble| !trouble.in_memory.is_empty()) {
                return Err(format!("Midcall has it as \"{}\", but its secret is not in the keyring yet.", twin.name));
            }
            if value != *found && !found.contains("${") {
                return Err(format!("Midcall has it as \"{}\", but with another secret.", twin.name));
            }
        }
        Ok(())
    }
}

fn masked_diff(before: &AppFile, after: &AppFile) -> Vec<DiffLine> {
    let mut secrets = Vec::new();
    each_text("", &mut before.value(), &mut |name, value| {
        if !value.is_empty() && !value.contains("${") && guess::is_secret(name, value) {
            secrets.push(value.clone());
        }
    });
    for entry in before.servers().values() {
        let urls = ["url", "httpUrl", "serverUrl", "uri"].map(|key| &entry[key]);
        hide_in_words(
            &mut json!({ "args": [entry["args"], entry["command"]["args"]], "url": urls }),
            &mut |_, secret| {
                secrets.push(secret.to_owned());
                String::new()
            },
        );
    }
    // In the file, a secret may be escaped or stand on several lines.
    let spellings = |secret: &String| {
        let quoted = json!(secret).to_string();
        secret.lines().map(str::to_owned).chain([quoted[1..quoted.len() - 1].to_owned()]).collect::<Vec<_>>()
    };
    let mut secrets: Vec<String> =
        secrets.iter().flat_map(spellings).filter(|secret| !secret.trim().is_empty()).collect();
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let show = |line: midcall_import::DiffLine| {
        // A short value such as "1" would blank out parts of every line.
        let hide = |text: String, secret: &String| match secret.len() {
            ..6 => {
                text.replace(&format!("\"{secret}\""), HIDDEN).replace(&format!(":{secret}@"), &format!(":{HIDDEN}@"))
            }
            _ => text.replace(secret, HIDDEN),
        };
        let text = secrets.iter().fold(line.text, hide).replace('\t', "    ");
        let sign = match line.sign {
            Sign::Same => DiffSign::Same,
            Sign::Added => DiffSign::Added,
            Sign::Removed => DiffSign::Removed,
            Sign::Gap => DiffSign::Gap,
        };
        DiffLine { sign, text: visible(&shorten(&text, LONGEST_LINE)).into_owned() }
    };
    before.diff(after).into_iter().map(show).collect()
}
