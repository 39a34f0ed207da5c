//! The store in SQLite: `memory.db` for what is kept, and a database in memory for what lasts until quit.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Row, ToSql, params};

use super::layout::LAYOUT;
use super::rows::{COLUMNS, PAST_COLUMNS, count, entry, insert, past, with_owner};
use super::sharing::{self, Exchange, Ledger};
use super::store::{Entry, Found, Key, Owner, Role, Selection, Store, Tally};
use crate::Result;
use crate::api::{MemoryFilter, SetAside, SetAsideId};
use crate::events::now;
use crate::storage::{Database, Troubles};

const VALUES_PER_QUESTION: i64 = 20;
const VALUES_PER_LOOK_UP: i64 = 20;
/// These are held in memory. What is kept has no such cap, since the person asked for each entry.
const MOST_UNLISTED: i64 = 1000;

const OF_SERVER: &str = "server = ?1 AND wrapped = ?2";
const IN_OWN_FOLDER: &str = "server = ?1 AND wrapped = ?2 AND identity = ?3 AND folder IS ?4";
/// An owner with no folder stands for all of them.
const OF_OWNER: &str = "server = ?1 AND wrapped = ?2 AND identity = ?3 AND (?4 IS NULL OR folder = ?4)";
const MATCHING: &str =
    "role <> 'unlisted' AND (?1 IS NULL OR server = ?1) AND (instr(words, ?2) OR instr(lower(server), ?2))";

pub(super) struct SqliteStore {
    database: Arc<Database>,
    /// Only what is kept can be shared.
    sharing: Option<Arc<Exchange>>,
}

impl SqliteStore {
    pub(super) fn kept(database: Arc<Database>, sharing: Arc<Exchange>) -> Self {
        Self { database, sharing: Some(sharing) }
    }

    pub(super) fn until_quit(troubles: Troubles) -> Self {
        Self { database: Arc::new(Database::in_memory(&LAYOUT, troubles)), sharing: None }
    }

    /// `note` tells the ledger of sharing, in the same transaction.
    fn change(
        &self,
        change: impl Fn(&Connection) -> rusqlite::Result<()>,
        note: impl Fn(&mut Ledger<'_>) -> rusqlite::Result<()>,
    ) -> Result<()> {
        match &self.sharing {
            Some(sharing) => sharing.write(|ledger| change(ledger.connection()).and_then(|()| note(ledger))),
            None => self.database.write(|transaction| change(transaction)),
        }
    }

    /// Most changes find nothing to change, and those must not make a file or wait for the disk.
    fn has(&self, condition: &str, values: &[&dyn ToSql]) -> Result<bool> {
        let any = format!("SELECT EXISTS (SELECT 1 FROM entries WHERE {condition})");
        self.database.read(|connection| connection.prepare_cached(&any)?.query_row(values, |row| row.get(0)))
    }
}

impl Store for SqliteStore {
    fn find(&self, owner: &Owner, keys: &[&Key]) -> Result<Vec<Found>> {
        let mut found: Vec<Found> = self.database.look_up(|connection| {
            let _one_snapshot = connection.unchecked_transaction()?;
            let mut latest = connection.prepare_cached(&format!(
                "SELECT {PAST_COLUMNS} FROM entries WHERE {OF_SERVER} AND identity = ?3 AND slot = ?5
                 AND (folder IS NULL OR folder = ?4) ORDER BY used_at DESC LIMIT {VALUES_PER_LOOK_UP}"
            ))?;
            let mut applying = connection.prepare_cached(&format!(
                "SELECT {PAST_COLUMNS} FROM entries WHERE {IN_OWN_FOLDER} AND question = ?5 AND role = 'applies'
                 AND +slot = ?6"
            ))?;
            let find = |key: &&Key| {
                let applies = match &key.question {
                    Some(question) => {
                        applying.query_row(&*with_owner(owner, &[question, &key.slot]), past).optional()?
                    }
                    None => None,
                };
                let latest = latest.query_map(&*with_owner(owner, &[&key.slot]), past)?;
                Ok(Found { applies, latest: latest.collect::<rusqlite::Result<_>>()? })
            };
            keys.iter().map(find).collect()
        })?;
        found.resize(keys.len(), Found::default());
        Ok(found)
    }

    fn put(&self, entries: &[Entry]) -> Result<()> {
        let change = |transaction: &Connection| {
            entries.iter().try_for_each(|entry| put(transaction, entry))?;
            if entries.iter().any(|entry| entry.role == Role::Unlisted) {
                // Each use gives an entry a new id, so these are the ones that went unused for longest.
                let oldest = "DELETE FROM entries WHERE role = 'unlisted' AND id <= last_insert_rowid() - ?1";
                transaction.prepare_cached(oldest)?.execute([MOST_UNLISTED])?;
            }
            Ok(())
        };
        self.change(change, |ledger| entries.iter().try_for_each(|entry| ledger.kept(entry)))
    }

    fn stop_applying(&self, owner: &Owner, questions: &[&str]) -> Result<()> {
        let kept = format!("{IN_OWN_FOLDER} AND question = ?5 AND role <> 'unlisted'");
        for question in questions {
            if self.has(&kept, &with_owner(owner, &[question]))? {
                return self.change(
                    |transaction| questions.iter().try_for_each(|question| stop_applying(transaction, owner, question)),
                    |ledger| questions.iter().try_for_each(|question| ledger.stopped_filling(owner, question)),
                );
            }
        }
        Ok(())
    }

    fn count_uses(&self, ids: &[i64]) -> Result<()> {
        self.database.write(|transaction| {
            let mut update = transaction
                .prepare_cached("UPDATE entries SET uses = uses + 1, used_at = max(used_at, ?2) WHERE id = ?1")?;
            ids.iter().try_for_each(|id| update.execute([*id, now() as i64]).map(drop))
        })
    }

    fn get(&self, id: i64) -> Result<Option<Entry>> {
        let select = format!("SELECT {COLUMNS} FROM entries WHERE id = ?1 AND role <> 'unlisted'");
        self.database.look_up(|connection| connection.query_row(&select, [id], entry).optional())
    }

    fn list(&self, filter: &MemoryFilter, limit: usize) -> Result<(Vec<Entry>, usize)> {
        let (server, query) = (&filter.server, filter.query.trim().to_lowercase());
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        self.database.read(|connection| {
            let order = "label IS NOT NULL, used_at DESC, id";
            let mut select = connection
                .prepare(&format!("SELECT {COLUMNS} FROM entries WHERE {MATCHING} ORDER BY {order} LIMIT ?3"))?;
            let entries = select.query_map(params![server, query, limit], entry)?.collect::<rusqlite::Result<_>>()?;
            let all = format!("SELECT count(*) FROM entries WHERE {MATCHING}");
            Ok((entries, connection.query_row(&all, params![server, query], |row| count(row, 0))? as usize))
        })
    }

    fn servers(&self) -> Result<Vec<Tally>> {
        let tally = |row: &Row<'_>| {
            let (listed, unlisted) = (count(row, 2)? as usize, count(row, 3)? as usize);
            Ok(Tally { server: row.get(0)?, wrapped: row.get(1)?, listed, unlisted })
        };
        self.database.read(|connection| {
            let mut select = connection.prepare(
                "SELECT server, wrapped, sum(role <> 'unlisted'), sum(role = 'unlisted') FROM entries
                 GROUP BY server, wrapped",
            )?;
            select.query_map([], tally)?.collect()
        })
    }

    fn superseded(&self, by: &Owner) -> Result<Vec<SetAside>> {
        // Two ranges of the index, so that the entries in use are not read.
        let side = |comparison: &str| {
            format!(
                "SELECT identity, count(*), max(used_at), min(dismissed_for IS ?3) FROM entries
                 WHERE {OF_SERVER} AND identity {comparison} ?3 AND (?4 IS NULL OR folder = ?4) AND role <> 'unlisted'
                 GROUP BY identity"
            )
        };
        let group = |row: &Row<'_>| {
            let Owner { server, wrapped, folder, .. } = by.clone();
            let id = SetAsideId { server, wrapped, folder, identity: row.get(0)? };
            Ok(SetAside { id, answers: count(row, 1)? as usize, used_at: count(row, 2)?, dismissed: row.get(3)? })
        };
        self.database.read(|connection| {
            let mut select = connection.prepare_cached(&format!("{} UNION ALL {}", side("<"), side(">")))?;
            select.query_map(&*with_owner(by, &[]), group)?.collect()
        })
    }

    fn carry_over(&self, from: &Owner, to: &str) -> Result<()> {
        if !self.has(OF_OWNER, &with_owner(from, &[]))? {
            return Ok(());
        }
        let has_newer = |that: &str| {
            format!(
                "{OF_OWNER} AND EXISTS (SELECT 1 FROM entries AS newer
                 WHERE (newer.server, newer.wrapped, newer.identity) = (?1, ?2, ?5) AND newer.folder IS entries.folder
                 AND newer.slot = entries.slot AND newer.question = entries.question AND {that})"
            )
        };
        let steps = [
            format!("DELETE FROM entries WHERE label IS NULL AND {}", has_newer("TRUE")),
            format!("UPDATE entries SET role = 'offered' WHERE role = 'applies' AND {}", has_newer("role = 'applies'")),
            format!(
                "DELETE FROM entries WHERE role = 'offered' AND {}",
                has_newer("newer.value = entries.value AND role <> 'unlisted'")
            ),
            format!("UPDATE entries SET identity = ?5, dismissed_for = NULL WHERE {OF_OWNER}"),
        ];
        self.database.write(|transaction| {
            steps.iter().try_for_each(|step| transaction.execute(step, &*with_owner(from, &[&to])).map(drop))?;
            sharing::carry_over(transaction, from, to)
        })
    }

    fn dismiss(&self, from: &Owner, to: &str) -> Result<()> {
        if !self.has(OF_OWNER, &with_owner(from, &[]))? {
            return Ok(());
        }
        let update = format!("UPDATE entries SET dismissed_for = ?5 WHERE {OF_OWNER}");
        self.database.write(|transaction| transaction.execute(&update, &*with_owner(from, &[&to])).map(drop))
    }

    fn forget(&self, selection: Selection<'_>) -> Result<()> {
        let note = |ledger: &mut Ledger<'_>| match selection {
            Selection::Removed(name) => ledger.removed(name),
            Selection::Owner(_) => ledger.forgot_here(),
            _ => ledger.forgot(),
        };
        let erase = |condition: &str, values: &[&dyn ToSql]| {
            // Erasing rewrites the file, and most selections find nothing.
            if !self.has(condition, values)? {
                return Ok(());
            }
            let delete = format!("DELETE FROM entries WHERE {condition}");
            self.change(|transaction| transaction.execute(&delete, values).map(drop), note)?;
            self.database.leave_no_trace()
        };
        match selection {
            // Even with nothing to delete, this completes an earlier erasure that stopped halfway.
            Selection::Everything if !self.has("TRUE", &[])? => self.database.leave_no_trace(),
            Selection::Everything => erase("TRUE", &[]),
            Selection::Removed(name) => erase(OF_SERVER, params![name, false]),
            Selection::Server { name, wrapped } => erase(OF_SERVER, params![name, wrapped]),
            Selection::Owner(owner) => erase(OF_OWNER, &with_owner(owner, &[])),
            Selection::Slot(owner, slot) => {
                erase(&format!("{IN_OWN_FOLDER} AND slot = ?5"), &with_owner(owner, &[&slot]))
            }
            Selection::Entry(id) => erase("id = ?1", params![id]),
            Selection::UnlistedCopies(Entry { owner, slot, value, .. }) => erase(
                &format!("{OF_SERVER} AND slot = ?3 AND value = ?4 AND role = 'unlisted'"),
                params![owner.server, owner.wrapped, slot, value.to_string()],
            ),
        }
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        if !self.has("server = ?1 AND NOT wrapped", params![from])? {
            return Ok(());
        }
        let update = "UPDATE entries SET server = ?2 WHERE server = ?1 AND NOT wrapped";
        self.database.write(|transaction| {
            transaction.execute(update, [from, to]).and_then(|_| sharing::rename(transaction, from, to))
        })
    }

    fn close(&self) {
        self.database.close();
    }
}

fn stop_applying(connection: &Connection, owner: &Owner, question: &str) -> rusqlite::Result<()> {
    let update =
        format!("UPDATE entries SET role = 'offered' WHERE {IN_OWN_FOLDER} AND question = ?5 AND role = 'applies'");
    connection.prepare_cached(&update)?.execute(&*with_owner(owner, &[&question])).map(drop)
}

fn put(connection: &Connection, entry: &Entry) -> rusqlite::Result<()> {
    let Entry { owner, slot, question, role, label, .. } = entry;
    let (value, is_unlisted) = (entry.value.to_string(), *role == Role::Unlisted);
    // Any number of fields may have an unknown question. The plus makes SQLite search by slot instead.
    let by_question = if question.is_empty() { "+question" } else { "question" };
    // An answer without Remember never displaces one that was kept.
    let alike = format!("{IN_OWN_FOLDER} AND slot = ?5 AND {by_question} = ?6 AND (role = 'unlisted') = ?7");
    let (uses, latest): (i64, i64) = connection
        .prepare_cached(&format!(
            "SELECT coalesce(sum(uses * (value = ?8)), 0), coalesce(max(used_at), 0) FROM entries WHERE {alike}"
        ))?
        .query_row(&*with_owner(owner, &[slot, question, &is_unlisted, &value]), |row| row.try_into())?;
    if *role == Role::Applies && label.is_some() {
        stop_applying(connection, owner, question)?;
    }
    let others = if label.is_some() { VALUES_PER_QUESTION - 1 } else { 0 };
    // Answers from before folders were recorded may come from many questions, so they have no cap.
    let others = if label.is_some() && owner.folder.is_none() { -1 } else { others };
    connection
        .prepare_cached(&format!(
            "DELETE FROM entries WHERE {alike} AND id NOT IN (SELECT id FROM entries WHERE {alike} AND value <> ?8
             ORDER BY role = 'applies' DESC, used_at DESC LIMIT ?9)"
        ))?
        .execute(&*with_owner(owner, &[slot, question, &is_unlisted, &value, &others]))?;

    // The order holds within one millisecond, and when the clock is set back.
    let used_at = entry.used_at.max(latest.unsigned_abs() + 1);
    insert(connection, &Entry { used_at, uses: uses.unsigned_abs() + entry.uses, ..entry.clone() })
}
