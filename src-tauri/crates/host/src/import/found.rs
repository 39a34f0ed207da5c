//! Reads a source, and sorts what it holds into servers to offer and servers to skip.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use midcall_import::{App, ImportError, Origin, Places, Reading, Server, free_name, read, read_bytes, read_file};
use serde_json::{Map, Value};
use tokio::runtime::Handle;

use super::duplicates::{Known, twin_of};
use super::entry::Found;
use super::{Imports, places, places_of_apps};
use crate::api::{ImportId, ImportSource, ImportView, ServerDraft, SkippedServer, SourceView};
use crate::config::{Entries, draft};
use crate::files::off_thread;
use crate::secrets::Secrets;
use crate::{HostError, Result};

/// Each is compared with all the others.
pub(super) const MOST_SERVERS: usize = 1000;

struct Source {
    app: Option<App>,
    file: Option<PathBuf>,
    reading: midcall_import::Result<Reading>,
}

/// Gives each new server a free name.
pub(super) struct Sorter {
    /// The saved entries, and then the accepted ones.
    pub(super) known: Known,
    pub(super) found: Vec<Found>,
}

impl Sorter {
    /// The error is why it is skipped.
    pub(super) fn accept(&mut self, mut server: Server) -> std::result::Result<&Found, ImportError> {
        if self.found.len() == MOST_SERVERS {
            return Err(too_many().into());
        }
        if self.known.entries().contains_key(&server.name) {
            let name = free_name(&server.name, &self.known.entries().keys().cloned().collect::<Vec<_>>());
            server.notes.push(format!("Another server is named \"{}\".", server.name));
            server.name = name;
        }
        let found = Found::new(server)?;
        self.known.add(found.server.name.clone(), Value::Object(found.server.entry.clone()));
        self.found.push(found);
        Ok(&self.found[self.found.len() - 1])
    }

    /// Blocks, also on the keyring.
    fn sort(&mut self, source: Source, saved: &Entries, secrets: &Secrets) -> SourceView {
        let mut view = SourceView {
            app: source.app.map(|app| app.name().to_owned()),
            file: source.file.map(|file| file.display().to_string()),
            error: source.reading.as_ref().err().map(ToString::to_string),
            ..SourceView::default()
        };
        let reading = source.reading.unwrap_or_default();
        view.skipped.extend(reading.skipped.into_iter().map(|it| SkippedServer { name: it.name, reason: it.reason }));
        for mut server in reading.servers {
            let (name, key) = (server.name.clone(), self.found.len());
            if key == MOST_SERVERS {
                view.skipped.push(SkippedServer { name, reason: too_many() });
                continue;
            }
            let twin = Handle::current().block_on(twin_of(&name, &server.entry, &self.known, secrets));
            let twin = twin.unwrap_or_else(|cause| {
                server.notes.push(format!("Midcall may have it already, but cannot compare the secrets. {cause}"));
                None
            });
            let outcome = match twin {
                Some(twin) if saved.contains_key(&twin.name) => {
                    Err(format!("Midcall already has it, as \"{}\".", twin.name))
                }
                Some(twin) => Err(format!("It is a duplicate of \"{}\" above.", twin.name)),
                None => self.accept(server).map_err(String::from),
            };
            match outcome {
                Ok(found) => view.servers.push(found.view(key)),
                Err(reason) => view.skipped.push(SkippedServer { name, reason }),
            }
        }
        view
    }
}

impl Imports {
    /// Saves nothing. It reads the keyring only to tell a saved server from the same one with another token.
    pub async fn read(self: &Arc<Self>, source: ImportSource) -> Result<ImportView> {
        let places = match source {
            ImportSource::Apps | ImportSource::Project { .. } | ImportSource::AppsAndProject { .. } => {
                places_of_apps().await?
            }
            _ => places()?,
        };
        let (file, imports, secrets) = (self.servers.file.clone(), self.clone(), self.servers.secrets().clone());
        off_thread(move || {
            let saved = file.read()?;
            let sources = read_source(source, &places).map_err(unreadable)?;
            let mut sorter = Sorter { known: Known::new(saved.clone()), found: Vec::new() };
            let readings = || sources.iter().filter_map(|source| source.reading.as_ref().ok());
            let is_plain = |server: &Server| server.inputs.is_empty() && server.notes.is_empty();
            let plain = readings().all(|reading| reading.skipped.is_empty() && reading.servers.iter().all(is_plain));
            let count: usize = readings().map(|reading| reading.servers.len()).sum();
            let sources: Vec<SourceView> =
                sources.into_iter().map(|source| sorter.sort(source, &saved, &secrets)).collect();
            // One server that is pasted again may be meant as a copy to change.
            let plain = plain && sources.iter().all(|source| source.file.is_none());
            let plain = plain && (count == 1 || count > 0 && sorter.found.len() == count);
            Ok(ImportView { id: imports.keep(sorter.found, None), sources, plain })
        })
        .await
    }

    /// A text's servers for the editor, which has no place for a skipped one or an input.
    pub(crate) fn read_servers(&self, text: &str) -> Result<Vec<ServerDraft>> {
        let reading = read(text, Origin { places: &places()?, app: None, file: None }).map_err(unreadable)?;
        if let Some(skipped) = reading.skipped.first() {
            return Err(unreadable(format!("\"{}\": {}", skipped.name, skipped.reason)));
        }
        if reading.servers.is_empty() {
            return Err(unreadable("The list of servers in it is empty."));
        }
        if reading.servers.len() > MOST_SERVERS {
            return Err(unreadable(too_many()));
        }
        let mut taken: Vec<String> = self.servers.file.read()?.keys().cloned().collect();
        let to_draft = |server: Server| {
            let name = free_name(&server.name, &taken);
            taken.push(name.clone());
            let entry = Value::Object(server.entry);
            match server.inputs.first() {
                Some(input) => Err(format!("It needs a value for \"{}\".", input.title)),
                None => draft::from_entry(&name, &entry).map_err(|cause| cause.to_string()),
            }
            .map_err(|cause| unreadable(format!("\"{name}\": {cause}")))
        };
        reading.servers.into_iter().map(to_draft).collect()
    }

    /// The entries of an import as they would be saved, by name, with a stand-in for each secret.
    pub fn entries(&self, id: ImportId) -> Result<Map<String, Value>> {
        Ok(self.batch(id)?.found.iter().map(|found| (found.server.name.clone(), found.shown())).collect())
    }
}

fn too_many() -> String {
    format!("One import takes at most {MOST_SERVERS} servers.")
}

fn unreadable(cause: impl Into<String>) -> HostError {
    HostError::in_field("address", cause)
}

fn read_source(source: ImportSource, places: &Places) -> midcall_import::Result<Vec<Source>> {
    let (bytes, file) = match source {
        ImportSource::Apps => return Ok(read_apps(places, |app| app.files(places, None))),
        ImportSource::AppsAndProject { project } => {
            return Ok(read_apps(places, |app| app.files(places, Some(&project))));
        }
        ImportSource::Project { project } => {
            let sources = read_apps(places, |app| app.project_files_in(&project));
            if sources.is_empty() {
                let folder = project.display();
                return Err(format!("{folder} has no file with servers, such as .mcp.json or .vscode/mcp.json.").into());
            }
            return Ok(sources);
        }
        // A file manager hands over a dropped or copied file as its URL.
        ImportSource::Text { text } => match file_at(text.trim()) {
            Some(file) => {
                (read_file(&file).map_err(|cause| format!("{} cannot be read: {cause}.", file.display()))?, Some(file))
            }
            None => (text.into_bytes(), None),
        },
        ImportSource::File { name, base64 } => {
            let bytes = STANDARD.decode(base64).map_err(|_| format!("{name} did not arrive whole. Try again."))?;
            (bytes, Path::new(&name).file_name().map(PathBuf::from))
        }
        ImportSource::Bytes { bytes, file } => (bytes, file),
    };
    let app = App::all().find(|app| file.as_ref().is_some_and(|file| app.owns(file, places)));
    let reading = read_bytes(&bytes, Origin { places, app, file: file.as_deref() }).map_err(|cause| match &file {
        Some(file) => format!("{}: {cause}", file.display()).into(),
        None => cause,
    })?;
    Ok(vec![Source { app, file, reading: Ok(reading) }])
}

fn file_at(url: &str) -> Option<PathBuf> {
    let url = url::Url::parse(url).ok().filter(|url| url.scheme() == "file" && url.host().is_none())?;
    url.to_file_path().ok()
}

fn read_apps(places: &Places, files_of: impl Fn(App) -> Vec<PathBuf>) -> Vec<Source> {
    let files = App::all().flat_map(|app| files_of(app).into_iter().map(move |file| (app, file)));
    let sources = files.filter(|(_, file)| file.is_file()).map(|(app, file)| {
        let bytes = read_file(&file).map_err(|cause| format!("It cannot be read: {cause}.").into());
        let reading = bytes.and_then(|bytes| read_bytes(&bytes, Origin { places, app: Some(app), file: Some(&file) }));
        Source { app: Some(app), file: Some(file), reading }
    });
    sources.filter(|source| source.reading != Ok(Reading::default())).collect()
}
