//! What ticking or unticking each of an app's servers comes to.

use std::path::PathBuf;

use midcall_import::{AppFile, Origin, Route, Slot, addressed_like, command_words, is_merge_safe, unwrapped};
use serde_json::{Value, json};

use super::remote::Remotes;
use super::rows::{Part, Row};
use super::survey::Settings;
use super::{AiApp, Change, FileChange, git};
use crate::Result;
use crate::api::{ConnectFile, ConnectWishes};
use crate::config::{Entries, Entry};
use crate::text::digest;

pub(super) struct Plan {
    ai_app: AiApp,
    wishes: ConnectWishes,
    saved: Entries,
    left_out: Vec<String>,
    files: Vec<Settings>,
    /// One for each file.
    parts: Vec<Part>,
}

impl Plan {
    pub(super) fn new(ai_app: AiApp, wishes: ConnectWishes, saved: Entries) -> Result<Self> {
        let files = ai_app.survey(&wishes.folders.iter().map(PathBuf::from).collect::<Vec<_>>());
        let mut plan = Self { left_out: ai_app.history.left_out()?, ai_app, wishes, saved, files, parts: Vec::new() };
        plan.parts = plan.files.iter().enumerate().map(|(index, settings)| plan.part(index, settings)).collect();
        Ok(plan)
    }

    fn part(&self, index: usize, settings: &Settings) -> Part {
        let Ok(file) = &settings.content else { return Part::default() };
        let mut slots: Vec<Slot> = file.entries().into_iter().map(|(slot, _)| slot).collect();
        if index == 0 && file.entry(&file.gateway_slot()).is_none() {
            slots.push(file.gateway_slot());
        }
        let is_tracked = !slots.is_empty() && git::may_track(&settings.path);
        Part { is_tracked, rows: slots.into_iter().map(|slot| self.row(settings, file, is_tracked, slot)).collect() }
    }

    fn row(&self, settings: &Settings, file: &AppFile, is_tracked: bool, slot: Slot) -> Row {
        let AiApp { app, places, launcher, history } = &self.ai_app;
        let origin = Origin { places, app: Some(*app), file: Some(&settings.path) };
        let key = digest(json!([settings.path.display().to_string(), slot.map, slot.name]).to_string());
        let entry = file.entry(&slot).cloned().unwrap_or_else(|| launcher.gateway(*app, &slot.name));
        let options = file.options(&slot, origin);
        let is_off = options["enabled"] == false;
        let mut row = Row {
            route: Route::of(&entry),
            entry: file.entry(&slot).cloned(),
            inner: entry.clone(),
            ticked: !is_tracked && !self.left_out.contains(&key),
            toggled: Ok(None),
            renewed: Some(launcher.renew(*app, &entry)).filter(|renewed| *renewed != entry),
            remote: None,
            timeout: options["timeout"].as_f64(),
            notes: Vec::new(),
            slot,
            key,
        };
        if is_off {
            row.notes.push(format!("It is switched off in {}, and stays off.", app.name()));
        }
        match row.route.clone() {
            Route::Command => row.toggled = launcher.wrap(*app, &row.slot.name, &entry, row.timeout).map(Some),
            Route::Wrapped => {
                row.toggled = unwrapped(*app, &entry).map(Some);
                row.inner = row.toggled.clone().ok().flatten().unwrap_or_default();
            }
            Route::Url => match launcher.forward(*app, "", &entry, None).and_then(|_| file.import(&row.slot, origin)) {
                Ok(mut server) => {
                    // That key would offer it to every other app too.
                    server.entry.shift_remove("gateway");
                    if Value::Object(server.entry.clone()).to_string().contains("${env:") {
                        row.notes.push(format!("Its variables would come from Midcall, not from {}.", app.name()));
                        row.ticked = false;
                    }
                    row.ticked &= !is_off;
                    row.remote = Some(server);
                }
                Err(reason) => row.toggled = Err(reason),
            },
            Route::OneServer(server) => {
                let earlier = history.earlier_url(&settings.path, &row.slot);
                row.toggled = match &earlier {
                    Some(earlier) => Ok(Some(addressed_like(*app, &entry, earlier))),
                    None => Err("No backup has its URL. To disconnect it, edit the file.".into()),
                };
                row.inner = earlier.unwrap_or(entry);
                self.note_own_server(&mut row, &server);
            }
            Route::Gateway => self.plan_gateway(&mut row, entry),
        }
        if let Some(other) = self.mixes_with(settings, &row) {
            let (app, other) = (app.name(), other.path.display());
            row.toggled =
                Err(format!("{app} merges it with the entry of that name in {other}. Rename one first.").into());
        }

        let wish = self.wishes.ticks.get(&row.key).copied();
        row.ticked = wish.unwrap_or(row.ticked || row.is_connected());
        if row.renewed.is_some() && is_tracked && wish.is_none() {
            row.renewed = None;
            row.notes.push("It starts another Midcall or profile. To change that, untick it and tick it again.".into());
        } else if row.renewed.is_some() && row.ticked {
            row.notes.push("It starts another Midcall or profile, and will use this one.".into());
        }
        let program = command_words(row.entry.as_ref().unwrap_or(&Value::Null)).unwrap_or_default().into_iter().next();
        if row.renewed.is_some() && program.as_deref() == Some("midcall") {
            row.notes.push(format!("Its command stays \"midcall\", which {} has to find on its PATH.", app.name()));
        }
        row
    }

    fn note_own_server(&self, row: &mut Row, server: &str) {
        match self.saved.get(server).and_then(Value::as_object) {
            Some(entry) if Entry::is_enabled(entry) => row.notes.push(format!("Midcall has it as \"{server}\".")),
            Some(_) => row.notes.push(format!("It is switched off in Midcall. To use it, switch \"{server}\" on.")),
            None => {
                row.notes.push(format!("Midcall has no server named \"{server}\"."));
                row.renewed = None;
            }
        }
    }

    fn plan_gateway(&self, row: &mut Row, entry: Value) {
        let is_served = |entry: &Value| Entry::is_offered(entry) && entry.as_object().is_some_and(Entry::is_enabled);
        let offered: Vec<&str> = self.saved.iter().filter(|(_, it)| is_served(it)).map(|(name, _)| &**name).collect();
        row.inner = Value::Null;
        row.notes.push(if offered.is_empty() {
            "For the servers that you keep in Midcall. None is offered yet: switch one on below.".into()
        } else {
            format!("For the servers that you keep in Midcall: {}.", offered.join(", "))
        });
        if row.entry.is_none() {
            // The app would get such a server twice, or get one that it has switched off.
            let mut own = self.files.iter().filter_map(|it| it.content.as_ref().ok()).flat_map(AppFile::entries);
            row.ticked &= !offered.is_empty() && !own.any(|(slot, _)| offered.contains(&slot.name.as_str()));
            row.toggled = Ok(Some(entry));
        }
    }

    /// The file with an entry that the app lays over this one, or under it, so that neither can change alone.
    fn mixes_with(&self, settings: &Settings, row: &Row) -> Option<&Settings> {
        let (app, entry) = (self.ai_app.app, row.entry.as_ref()?);
        self.files.iter().find(|other| {
            let namesake = other.content.as_ref().ok().and_then(|file| file.entry(&row.slot));
            match (namesake, &settings.project, &other.project) {
                (Some(project), None, Some(_)) => !is_merge_safe(app, entry, project),
                (Some(user), Some(_), None) => !is_merge_safe(app, user, entry),
                _ => false,
            }
        })
    }

    /// Gives each ticked remote server a name in Midcall, and leads its entry there.
    pub(super) async fn forward(&mut self, remotes: &mut Remotes<'_>) {
        let AiApp { app, launcher, .. } = &self.ai_app;
        for row in self.parts.iter_mut().flat_map(|part| &mut part.rows).filter(|row| row.toggled.is_ok()) {
            let (Some(server), Some(entry)) = (row.remote.take(), &row.entry) else { continue };
            let name = match remotes.find(&server).await {
                Ok(_) if !row.ticked => continue,
                Ok(Some(name)) => Ok((format!("Midcall has it as \"{name}\"."), name)),
                Ok(None) => remotes.add(server).map(|name| {
                    (format!("Midcall adds it as \"{name}\". If it needs a sign-in, Midcall will ask."), name)
                }),
                Err(reason) => Err(reason),
            };
            row.toggled = name.and_then(|(note, name)| {
                row.notes.push(note);
                launcher.forward(*app, &name, entry, row.timeout).map(Some)
            });
        }
    }

    pub(super) fn finish(self) -> (Vec<ConnectFile>, Change) {
        let Self { ai_app, wishes, mut left_out, files, parts, .. } = self;
        left_out.retain(|key| !wishes.ticks.contains_key(key));
        left_out.extend(wishes.ticks.iter().filter(|(_, ticked)| !**ticked).map(|(key, _)| key.clone()));
        let mut change = Change { history: ai_app.history.clone(), files: Vec::new(), left_out };
        let mut views = Vec::new();
        for (settings, part) in files.into_iter().zip(parts) {
            let (view, after) = part.view(&settings);
            let is_chosen = view.project.as_ref().is_some_and(|project| wishes.folders.contains(project));
            if is_chosen || view.error.is_some() || !view.servers.is_empty() {
                views.push(view);
            }
            let backup_stem = ai_app.backup_stem(&settings);
            if let (Ok(before), Some(after)) = (settings.content, after) {
                change.files.push(FileChange { path: settings.path, backup_stem, before, after });
            }
        }
        (views, change)
    }
}
