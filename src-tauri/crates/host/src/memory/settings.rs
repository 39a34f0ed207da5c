//! Settings > Memory: listing, editing, exporting and forgetting. Every method of `Memory` here blocks.

use std::cmp::Reverse;

use midcall_form::{Draft, Form, RequestKind};
use serde_json::{Map, Value, json};

use super::standing::{secret_refused, summary};
use super::store::{Entry, Selection};
use super::subject::{brief, holds_secret};
use super::{Memory, SWITCH};
use crate::api::{Event, Forget, Lasting, MemoryFilter, MemoryId, MemoryPage, MemoryServer, Remembered};
use crate::events::now;
use crate::{ErrorCode, Host, HostError, Result};

impl Memory {
    pub(crate) fn list(&self, filter: &MemoryFilter, limit: usize) -> Result<MemoryPage> {
        let (entries, total) = self.entries(filter, limit)?;
        let mut servers: Vec<_> = (self.servers.lock().iter())
            .map(|it| MemoryServer { name: it.name.clone(), enabled: Some(it.enabled), entries: 0 })
            .collect();
        let until_quit = self.only_until_quit(&MemoryFilter::default())?.into_iter().map(|it| (it.owner.server, 1));
        for (name, entries) in self.kept.servers().unwrap_or_default().into_iter().chain(until_quit) {
            match servers.iter_mut().find(|server| server.name == name) {
                Some(server) => server.entries += entries,
                None => servers.push(MemoryServer { name, enabled: None, entries }),
            }
        }
        Ok(MemoryPage { servers, entries: entries.into_iter().map(view).collect(), total })
    }

    /// The file's text.
    pub(crate) fn export(&self, filter: &MemoryFilter) -> Result<String> {
        // A list may go without the kept answers, but an export must not.
        self.kept.servers()?;
        let exported = |(lasting, entry): (Lasting, Entry)| {
            let field = entry.label.as_ref().and(entry.slot.splitn(3, ':').nth(2));
            json!({
                "server": entry.owner.server, "standing": entry.label.is_none(), "lasting": lasting, "field": field,
                "label": entry.label, "tool": entry.tool, "message": entry.message, "value": entry.value,
                "uses": entry.uses, "usedAt": entry.used_at,
            })
        };
        let answers: Value = self.entries(filter, usize::MAX)?.0.into_iter().map(exported).collect();
        Ok(format!("{:#}\n", json!({ "answers": answers })))
    }

    pub(crate) fn open(&self, id: MemoryId) -> Result<(Form, Draft)> {
        let entry = self.entry(id)?;
        let form = editor(&entry)?;
        let content = match (&entry.label, form.model().fields.first()) {
            (Some(_), Some(field)) => Map::from_iter([(field.name.clone(), entry.value)]),
            _ => entry.value["content"].as_object().cloned().unwrap_or_default(),
        };
        let draft = form.draft_from(&content);
        Ok((form, draft))
    }

    /// The edited value becomes the one that fills its field.
    pub(crate) fn save(&self, id: MemoryId, draft: &Draft) -> Result<()> {
        let old = self.entry(id)?;
        let form = editor(&old)?;
        let content = form.answer(draft).map_err(HostError::in_fields)?;
        let mut fields = form.model().fields.iter().zip(form.natures(""));
        if fields.any(|(field, nature)| content.get(&field.name).is_some_and(|it| holds_secret(nature, it, &self.mask)))
        {
            return Err(secret_refused());
        }
        let (value, text) = match (&old.label, content.values().next()) {
            (Some(_), Some(value)) => (value.clone(), brief(&form.describe(0, value))),
            _ => (json!({ "action": "accept", "content": content }), summary(&form, &content)),
        };
        let uses = if value == old.value { 0 } else { old.uses };
        let edited = [Entry { value, text, uses, used_at: now(), ..old.clone() }];
        self.store(id.lasting).put(&edited)?;
        if old.label.is_some() && id.lasting == Lasting::ForGood {
            self.until_quit.put(&edited)?;
        }
        if edited[0].value == old.value {
            self.events.emit(Event::Memory);
            return Ok(());
        }
        self.forget_in_both(Selection::Value(&old.owner, &old.slot, &old.value))
    }

    pub(crate) fn forget(&self, what: &Forget) -> Result<()> {
        match what {
            Forget::Everything => self.forget_in_both(Selection::Everything),
            Forget::Server { name } => self.forget_in_both(Selection::Server(name)),
            Forget::One { id } => {
                let entry = self.entry(*id)?;
                self.forget_in_both(Selection::Value(&entry.owner, &entry.slot, &entry.value))
            }
        }
    }

    /// What an edit also pointed elsewhere is dropped, as it would be under the old name.
    pub(crate) fn rename(&self, from: &str, to: &str) -> Result<()> {
        let owner = self.servers.lock().iter().find(|it| it.name == to).and_then(|it| it.owner());
        let Some(owner) = owner.filter(|_| from != to && self.servers.lock().iter().all(|it| it.name != from)) else {
            return Ok(());
        };
        for store in self.stores() {
            store.rename(from, to)?;
        }
        self.forget_in_both(Selection::Superseded(&owner))
    }

    fn forget_in_both(&self, selection: Selection<'_>) -> Result<()> {
        let outcome = self.stores().into_iter().try_for_each(|store| store.forget(selection));
        self.events.emit(Event::Memory);
        outcome
    }

    fn entry(&self, id: MemoryId) -> Result<Entry> {
        let gone = || HostError::new(ErrorCode::Gone, "This answer has changed or was forgotten meanwhile.");
        self.store(id.lasting).get(id.row)?.ok_or_else(gone)
    }

    fn entries(&self, filter: &MemoryFilter, limit: usize) -> Result<(Vec<(Lasting, Entry)>, usize)> {
        let (kept, all_kept) = self.kept.list(filter, limit).unwrap_or_default();
        let until_quit = self.only_until_quit(filter)?;
        let total = all_kept + until_quit.len();
        let mut entries: Vec<_> = until_quit.into_iter().map(|entry| (Lasting::UntilQuit, entry)).collect();
        entries.extend(kept.into_iter().map(|entry| (Lasting::ForGood, entry)));
        entries.sort_by_key(|(_, entry)| (entry.label.is_some(), Reverse(entry.used_at)));
        entries.truncate(limit);
        Ok((entries, total))
    }

    /// A kept answer is in both stores, and is listed once.
    fn only_until_quit(&self, filter: &MemoryFilter) -> Result<Vec<Entry>> {
        let (mut entries, _) = self.until_quit.list(filter, usize::MAX)?;
        let mut readable = true;
        entries.retain(|entry| {
            let kept = readable.then(|| self.kept.find(&entry.owner, &[&entry.slot]).ok()).flatten();
            readable = kept.is_some();
            kept.iter().flatten().flatten().all(|past| past.value != entry.value)
        });
        Ok(entries)
    }
}

impl Host {
    pub(crate) async fn enable_memory(&self, server: String, enabled: bool) -> Result<()> {
        let change = move |entry: &mut Map<String, Value>| {
            let _ = if enabled { entry.shift_remove(SWITCH) } else { entry.insert(SWITCH.to_owned(), json!(false)) };
        };
        self.change_entry(server, change).await
    }
}

fn editor(entry: &Entry) -> Result<Form> {
    match midcall_form::read(&json!({ "requestedSchema": entry.schema })).request.map(|request| request.kind) {
        Ok(RequestKind::Form(form)) => Ok(form),
        _ => Err(HostError::new(ErrorCode::Invalid, "This answer has nothing to edit. It can only be forgotten.")),
    }
}

fn view((lasting, entry): (Lasting, Entry)) -> Remembered {
    let Entry { id, owner, label, tool, message, text, schema, uses, used_at, .. } = entry;
    let (id, standing, editable) = (MemoryId { lasting, row: id }, label.is_none(), !schema.is_null());
    Remembered { id, server: owner.server, standing, label, tool, message, text, editable, uses, used_at }
}
