//! `chat.db`. Every function blocks, and takes entries that are already masked.

use midcall_host::Result;
use midcall_host::api::ConversationRow;
use midcall_host::chats::{Chats, Database, Layout, json_column, now};
use midcall_host::text::shorten;
use rusqlite::{Connection, OptionalExtension, Transaction, params};

use crate::entry::{Entry, Stage, result_text};
use crate::thread::Thread;

const TITLE_LENGTH: usize = 60;

static LAYOUT: Layout = Layout {
    file: "chat.db",
    holds: "your conversations",
    tables: "
        CREATE TABLE conversations (
            id TEXT PRIMARY KEY,
            name TEXT,
            opening TEXT NOT NULL DEFAULT '',
            name_words TEXT NOT NULL DEFAULT '',
            provider TEXT NOT NULL,
            thread TEXT NOT NULL,
            updated_at INTEGER NOT NULL,
            revision INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX conversations_by_time ON conversations (updated_at);
        CREATE TABLE entries (
            conversation TEXT NOT NULL,
            position INTEGER NOT NULL,
            words TEXT NOT NULL,
            entry TEXT NOT NULL,
            PRIMARY KEY (conversation, position)
        ) STRICT;",
    oldest: 1,
    migrations: &[],
    durable: true,
};

pub(crate) struct Store(Database);

/// Counts a conversation's saves, so that the app and the command line never write over each other.
pub(crate) type Revision = i64;

pub(crate) struct Stored {
    pub(crate) title: String,
    pub(crate) provider: String,
    pub(crate) thread: Thread,
    pub(crate) entries: Vec<Entry>,
    pub(crate) revision: Revision,
}

/// What has changed since `revision`. `entries` replace all from the position `first` on.
pub(crate) struct Change {
    pub(crate) revision: Option<Revision>,
    pub(crate) provider: String,
    pub(crate) thread: Thread,
    pub(crate) first: usize,
    pub(crate) entries: Vec<Entry>,
}

impl Store {
    pub(crate) fn of(chats: &Chats) -> Self {
        Self(chats.database(&LAYOUT))
    }

    /// Each word of `query` must be in the name, or somewhere in the conversation.
    pub(crate) fn list(&self, query: &str, limit: usize) -> Result<Vec<ConversationRow>> {
        let words = serde_json::json!(query.to_lowercase().split_whitespace().collect::<Vec<_>>()).to_string();
        self.0.read(|connection| {
            let mut statement = connection.prepare(
                "SELECT id, coalesce(name, opening), provider, updated_at FROM conversations
                 WHERE NOT EXISTS (
                     SELECT 1 FROM json_each(?1) AS word
                     WHERE NOT instr(name_words, word.value) AND NOT EXISTS (
                         SELECT 1 FROM entries WHERE conversation = conversations.id AND instr(words, word.value)))
                 ORDER BY updated_at DESC LIMIT ?2",
            )?;
            let rows = statement.query_map(params![words, limit as i64], |row| {
                let updated_at = row.get::<_, i64>(3)? as u64;
                Ok(ConversationRow { id: row.get(0)?, title: row.get(1)?, provider: row.get(2)?, updated_at })
            })?;
            rows.collect()
        })
    }

    pub(crate) fn revision(&self, id: &str) -> Result<Option<Revision>> {
        self.0.read(|connection| revision(connection, id))
    }

    pub(crate) fn load(&self, id: &str) -> Result<Option<Stored>> {
        self.0.read(|connection| {
            let snapshot = connection.unchecked_transaction()?;
            let entries = entries(&snapshot, id)?;
            let query = "SELECT coalesce(name, opening), provider, thread, revision FROM conversations WHERE id = ?1";
            let read = |row: &rusqlite::Row<'_>| {
                let thread = json_column(row, 2)?;
                Ok(Stored { title: row.get(0)?, provider: row.get(1)?, thread, entries, revision: row.get(3)? })
            };
            snapshot.query_row(query, [id], read).optional()
        })
    }

    /// Gives the new revision and the title, or `None` if another process has changed or deleted the conversation.
    pub(crate) fn save(&self, id: &str, change: &Change) -> Result<Option<(Revision, String)>> {
        self.0.write(|transaction| {
            if revision(transaction, id)? != change.revision {
                return Ok(None);
            }
            let next = change.revision.unwrap_or_default() + 1;
            transaction.execute(
                "INSERT INTO conversations (id, provider, thread, updated_at, revision) VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT DO UPDATE SET provider = ?2, thread = ?3, updated_at = ?4, revision = ?5",
                params![id, change.provider, to_json(&change.thread)?, now() as i64, next],
            )?;
            let from = params![id, change.first as i64];
            transaction.execute("DELETE FROM entries WHERE conversation = ?1 AND position >= ?2", from)?;
            for (offset, entry) in change.entries.iter().enumerate() {
                put(transaction, id, change.first + offset, entry)?;
            }
            Ok(Some((next, title(transaction, id)?)))
        })
    }

    /// Hides what has turned out to be a secret since it was stored, and leaves no trace of it. Gives the title if
    /// anything changed.
    pub(crate) fn scrub(
        &self,
        id: &str,
        holds_secret: impl Fn(&str) -> bool,
        hide: impl Fn(Entry) -> Entry,
    ) -> Result<Option<String>> {
        let changed = self.0.write(|transaction| {
            let mut statement = transaction.prepare("SELECT position, entry FROM entries WHERE conversation = ?1")?;
            let (mut rows, mut hidden) = (statement.query([id])?, Vec::new());
            while let Some(row) = rows.next()? {
                let before = row.get_ref(1)?.as_str()?;
                if holds_secret(before) {
                    let entry = hide(json_column(row, 1)?);
                    if to_json(&entry)? != before {
                        hidden.push((row.get::<_, i64>(0)? as usize, entry));
                    }
                }
            }
            hidden.iter().try_for_each(|(position, entry)| put(transaction, id, *position, entry))?;
            if hidden.is_empty() { Ok(None) } else { title(transaction, id).map(Some) }
        })?;
        if changed.is_some() {
            self.0.erase("DELETE FROM entries WHERE false", &[])?;
        }
        Ok(changed)
    }

    /// False if there is no such conversation.
    pub(crate) fn rename(&self, id: &str, name: &str) -> Result<bool> {
        let update = "UPDATE conversations SET name = ?2, name_words = ?3 WHERE id = ?1";
        self.0.write(|transaction| Ok(transaction.execute(update, params![id, name, name.to_lowercase()])? > 0))
    }

    pub(crate) fn delete(&self, id: &str) -> Result<()> {
        self.0.write(|transaction| {
            transaction.execute("DELETE FROM entries WHERE conversation = ?1", [id])?;
            transaction.execute("DELETE FROM conversations WHERE id = ?1", [id])
        })?;
        self.0.erase("DELETE FROM entries WHERE false", &[])
    }

    pub(crate) fn close(&self) {
        self.0.close();
    }
}

fn revision(connection: &Connection, id: &str) -> rusqlite::Result<Option<Revision>> {
    connection.query_row("SELECT revision FROM conversations WHERE id = ?1", [id], |row| row.get(0)).optional()
}

fn title(connection: &Connection, id: &str) -> rusqlite::Result<String> {
    connection.query_row("SELECT coalesce(name, opening) FROM conversations WHERE id = ?1", [id], |row| row.get(0))
}

fn entries(connection: &Connection, id: &str) -> rusqlite::Result<Vec<Entry>> {
    let mut statement = connection.prepare("SELECT entry FROM entries WHERE conversation = ?1 ORDER BY position")?;
    statement.query_map([id], |row| json_column(row, 0))?.collect()
}

fn put(transaction: &Transaction<'_>, id: &str, position: usize, entry: &Entry) -> rusqlite::Result<()> {
    let row = params![id, position as i64, words(entry).to_lowercase(), to_json(entry)?];
    transaction.prepare_cached("INSERT OR REPLACE INTO entries VALUES (?1, ?2, ?3, ?4)")?.execute(row)?;
    if let (0, Entry::User { text, .. }) = (position, entry) {
        transaction.execute("UPDATE conversations SET opening = ?2 WHERE id = ?1", params![id, opening(text)])?;
    }
    Ok(())
}

/// The title of a conversation that has not been named.
fn opening(first_message: &str) -> String {
    shorten(&first_message.split_whitespace().take(TITLE_LENGTH).collect::<Vec<_>>().join(" "), TITLE_LENGTH)
}

fn to_json(record: &impl serde::Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(record).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

/// What a search looks through.
fn words(entry: &Entry) -> String {
    match entry {
        Entry::User { text, .. } | Entry::Question { message: text, .. } => text.clone(),
        Entry::Reply(reply) => reply.text.clone(),
        Entry::Call(call) => {
            let result = if let Stage::Done(result) = &call.stage { result_text(&result.0) } else { String::new() };
            format!("{} {} {result}", call.name, call.sent_arguments())
        }
        Entry::State(_) | Entry::Note { .. } => String::new(),
    }
}
