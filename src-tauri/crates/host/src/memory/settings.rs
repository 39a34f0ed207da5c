//! Settings > Memory: listing, editing, exporting and forgetting. Every method of `Memory` here blocks.

use std::cmp::Reverse;

use midcall_form::{Draft, Form, RequestKind};
use serde_json::{Map, Value, json};

use super::Memory;
use super::standing::{secret_refused, summary};
use super::store::{Entry, Owner, Role, Selection};
use super::subject::{describe, holds_secret};
use crate::api::{Event, Forget, Lasting, MemoryFilter, MemoryId, MemoryPage, Remembered};
use crate::events::now;
use crate::{ErrorCode, HostError, Result};

impl Memory {
    pub(crate) fn list(&self, filter: &MemoryFilter, limit: usize) -> Result<MemoryPage> {
        let (entries, total) = self.entries(filter, limit)?;
        let tallies = self.kept.servers().unwrap_or_default().into_iter().chain(self.until_quit.servers()?);
        let owners = self.owners.lock();
        let servers = owners.views(tallies);
        let view = |(lasting, entry): (Lasting, Entry)| Remembered {
            id: MemoryId { lasting, row: entry.id },
            set_aside: owners.successor(&entry.owner).is_some(),
            server: entry.owner.server,
            folder: entry.owner.folder.filter(|folder| !folder.is_empty()),
            standing: entry.label.is_none(),
            offered: entry.role == Role::Offered,
            shared: entry.pulled,
            label: entry.label,
            tool: entry.tool,
            message: entry.message,
            arguments: entry.arguments,
            text: entry.text,
            editable: !entry.schema.is_null(),
            uses: entry.uses,
            used_at: entry.used_at,
        };
        Ok(MemoryPage { servers, entries: entries.into_iter().map(view).collect(), total })
    }

    /// The file's text.
    pub(crate) fn export(&self, filter: &MemoryFilter) -> Result<String> {
        // A list may go without the kept answers, but an export must not.
        self.kept.servers()?;
        let exported = |(lasting, entry): (Lasting, Entry)| {
            let set_aside = self.owners.lock().successor(&entry.owner).is_some();
            json!({
                "server": entry.owner.server, "standing": entry.label.is_none(), "lasting": lasting,
                "field": field_name(&entry), "label": entry.label, "tool": entry.tool, "message": entry.message,
                "arguments": entry.arguments, "value": entry.value, "uses": entry.uses, "usedAt": entry.used_at,
                "offered": entry.role == Role::Offered, "setAside": set_aside, "wrapped": entry.owner.wrapped,
                "folder": entry.owner.folder.filter(|folder| !folder.is_empty()),
            })
        };
        let answers: Value = self.entries(filter, usize::MAX)?.0.into_iter().map(exported).collect();
        Ok(format!("{:#}\n", json!({ "answers": answers })))
    }

    /// The fields and values that an entry gives.
    pub(crate) fn content(&self, id: MemoryId) -> Result<Map<String, Value>> {
        self.entry(id).map(|entry| content(&entry))
    }

    pub(crate) fn open(&self, id: MemoryId) -> Result<(Form, Draft)> {
        let entry = self.entry(id)?;
        let form = editor(&entry)?;
        let draft = form.draft_from(&content(&entry));
        Ok((form, draft))
    }

    /// The edited value takes the place of the old one, for the same question.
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
            (Some(_), Some(value)) => (value.clone(), describe(&form, 0, value)),
            _ => (json!({ "action": "accept", "content": content }), summary(&form, &content)),
        };
        if value == old.value {
            return Ok(());
        }
        self.store(id.lasting).put(&[Entry { value, text, used_at: now(), pulled: false, ..old.clone() }])?;
        self.forget_entry(id, &old)
    }

    pub(crate) fn forget(&self, what: &Forget) -> Result<()> {
        let in_both = |selection: Selection<'_>| self.change_both(|store| store.forget(selection));
        match what {
            Forget::Everything => {
                self.sharing.sweep(None, None);
                in_both(Selection::Everything)
            }
            Forget::Server { name, wrapped } => {
                if !wrapped {
                    self.sharing.sweep(Some(name), None);
                }
                in_both(Selection::Server { name, wrapped: *wrapped })
            }
            Forget::SetAside { id } => {
                let owner = Owner::from(id);
                self.successor(&owner)?;
                in_both(Selection::Owner(&owner))
            }
            Forget::One { id } => {
                let entry = self.entry(*id)?;
                self.sharing.sweep(Some(&entry.owner.server), Some(&entry));
                self.forget_entry(*id, &entry)
            }
        }
    }

    pub(crate) fn forget_removed(&self, server: &str) -> Result<()> {
        self.change_both(|store| store.forget(Selection::Removed(server)))
    }

    pub(crate) fn send_earlier(&self, server: &str) -> Result<()> {
        self.sharing.send_earlier(server).inspect(|()| self.events.emit(Event::Memory))
    }

    /// If the same edit pointed the entry elsewhere, its answers are set aside under the new name.
    pub(crate) fn rename(&self, from: &str, to: &str) -> Result<()> {
        let was_renamed = self.owners.lock().was_renamed(from, to);
        if was_renamed { self.change_both(|store| store.rename(from, to)) } else { Ok(()) }
    }

    fn forget_entry(&self, id: MemoryId, entry: &Entry) -> Result<()> {
        let copies = self.until_quit.forget(Selection::UnlistedCopies(entry));
        let outcome = self.store(id.lasting).forget(Selection::Entry(id.row));
        self.events.emit(Event::Memory);
        outcome.and(copies)
    }

    fn entry(&self, id: MemoryId) -> Result<Entry> {
        let gone = || HostError::new(ErrorCode::Gone, "This answer has changed or was forgotten meanwhile.");
        self.store(id.lasting).get(id.row)?.ok_or_else(gone)
    }

    fn entries(&self, filter: &MemoryFilter, limit: usize) -> Result<(Vec<(Lasting, Entry)>, usize)> {
        let (kept, all_kept) = self.kept.list(filter, limit).unwrap_or_default();
        let (until_quit, all_until_quit) = self.until_quit.list(filter, limit)?;
        let mut entries: Vec<_> = until_quit.into_iter().map(|entry| (Lasting::UntilQuit, entry)).collect();
        entries.extend(kept.into_iter().map(|entry| (Lasting::ForGood, entry)));
        entries.sort_by_key(|(_, entry)| (entry.label.is_some(), Reverse(entry.used_at)));
        entries.truncate(limit);
        Ok((entries, all_kept + all_until_quit))
    }
}

/// A standing answer has none.
fn field_name(entry: &Entry) -> Option<&str> {
    entry.label.as_ref().and(entry.slot.splitn(3, ':').nth(2))
}

fn content(entry: &Entry) -> Map<String, Value> {
    match field_name(entry) {
        Some(name) => Map::from_iter([(name.to_owned(), entry.value.clone())]),
        None => entry.value["content"].as_object().cloned().unwrap_or_default(),
    }
}

fn editor(entry: &Entry) -> Result<Form> {
    match midcall_form::read(&json!({ "requestedSchema": entry.schema })).request.map(|request| request.kind) {
        Ok(RequestKind::Form(form)) => Ok(form),
        _ => Err(HostError::new(ErrorCode::Invalid, "This answer has nothing to edit. It can only be forgotten.")),
    }
}
