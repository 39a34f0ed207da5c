//! A file's servers with their ticks, and the edit that follows from them.

use midcall_import::{AppFile, EntryChange, ImportError, Route, Server, Slot};
use serde_json::Value;

use super::check_writable;
use super::masks::Masks;
use super::survey::Settings;
use crate::api::{ConnectFile, ConnectServer};

/// The rows of one file.
#[derive(Default)]
pub(super) struct Part {
    pub(super) is_tracked: bool,
    pub(super) rows: Vec<Row>,
}

/// One entry, or the place for plain `midcall gateway`.
pub(super) struct Row {
    pub(super) slot: Slot,
    pub(super) key: String,
    pub(super) route: Route,
    /// `None` for the gateway while the file lacks it.
    pub(super) entry: Option<Value>,
    /// The server as it is without Midcall, for showing.
    pub(super) inner: Value,
    pub(super) ticked: bool,
    /// What the entry becomes when its tick changes, or why the tick cannot change.
    pub(super) toggled: Result<Option<Value>, ImportError>,
    /// The entry for this Midcall, where it starts another one.
    pub(super) renewed: Option<Value>,
    /// A remote server, which Midcall has to have before `toggled` is known.
    pub(super) remote: Option<Server>,
    pub(super) timeout: Option<f64>,
    pub(super) notes: Vec<String>,
}

impl Row {
    pub(super) fn is_connected(&self) -> bool {
        self.entry.is_some() && self.route.uses_midcall()
    }

    fn is_ticked(&self) -> bool {
        if self.toggled.is_ok() { self.ticked } else { self.is_connected() }
    }

    fn change(&self) -> Option<EntryChange> {
        let entry = match &self.toggled {
            Ok(toggled) if self.ticked != self.is_connected() => toggled.clone(),
            _ => Some(self.renewed.clone()?),
        };
        Some((self.slot.clone(), entry))
    }
}

impl Part {
    /// Also gives the file after the change, if there is one to make.
    pub(super) fn view(&self, settings: &Settings) -> (ConnectFile, Option<AppFile>) {
        let mut view = ConnectFile {
            path: settings.path.display().to_string(),
            project: settings.project.as_ref().map(|project| project.display().to_string()),
            tracked: self.is_tracked,
            error: settings.content.as_ref().err().map(ToString::to_string),
            servers: Vec::new(),
            diff: Vec::new(),
        };
        let Ok(before) = &settings.content else { return (view, None) };
        let changes: Vec<EntryChange> = self.rows.iter().filter_map(Row::change).collect();
        let mut after = None;
        if !changes.is_empty() {
            match check_writable(&settings.path).map_err(Into::into).and_then(|()| before.with_changes(&changes)) {
                Ok(file) => after = Some(file),
                Err(cause) => view.error = Some(format!("This file will not be changed. {cause}")),
            }
        }
        let masks = Masks::of(&[before].into_iter().chain(&after).collect::<Vec<_>>());
        view.diff = after.as_ref().map(|after| masks.diff(before, after)).unwrap_or_default();
        for row in &self.rows {
            let notes = row.toggled.as_ref().err().map(ToString::to_string).into_iter().chain(row.notes.clone());
            view.servers.push(ConnectServer {
                key: row.key.clone(),
                name: row.slot.name.clone(),
                address: masks.address(&row.inner),
                project: row.slot.project().map(str::to_owned),
                is_gateway: row.route == Route::Gateway,
                connected: row.is_connected(),
                ticked: row.is_ticked(),
                fixed: row.toggled.is_err(),
                notes: notes.map(|note| masks.show(note)).collect(),
            });
        }
        (view, after)
    }
}
