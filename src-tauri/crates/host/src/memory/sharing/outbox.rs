//! The records that wait to be sent. Every method blocks.

use rusqlite::{Connection, OptionalExtension, params};

use super::AccountId;
use super::ledger::{LIVE, Place, SAME_ANSWER, SHAREABLE};
use super::record::{Answer, Envelope};
use super::{Exchange, Route};
use crate::memory::rows::{COLUMNS, entry};
use crate::memory::store::Entry;
use crate::{ErrorCode, HostError, Result};

/// A forgotten record has no text.
pub(super) const WAITING: &str = "post = 'waiting' AND text IS NOT NULL";
const MOST_CHECKED: usize = 200;
pub(super) const HELD_NOTE: &str = "post = 'withheld' AND state = 'note'";

#[derive(Debug, Clone)]
pub struct Outgoing {
    pub id: String,
    pub text: String,
    /// The records to delete once this one has arrived.
    pub forgets: Vec<String>,
}

impl Exchange {
    /// The oldest first.
    pub(super) fn waiting(&self, account: &AccountId) -> Result<Vec<String>> {
        let select = format!("SELECT id FROM shared WHERE account = ?1 AND {WAITING} ORDER BY rowid");
        self.database.read(|it| it.prepare(&select)?.query_map([&account.digest], |row| row.get(0))?.collect())
    }

    /// Whether anything waits although no server is shared, as it can after one was removed.
    pub(super) fn has_last_words(&self, account: &AccountId) -> Result<bool> {
        let any = format!("SELECT EXISTS (SELECT 1 FROM shared WHERE account = ?1 AND state = 'note' AND {WAITING})");
        self.database.read(|connection| connection.query_row(&any, [&account.digest], |row| row.get(0)))
    }

    /// `None` once it may no longer be sent.
    pub(super) fn outgoing(&self, account: &AccountId, id: &str) -> Result<Option<Outgoing>> {
        let select = format!("SELECT server, text FROM shared WHERE account = ?1 AND id = ?2 AND {WAITING}");
        let found: Option<(String, String)> =
            self.database.read(|it| it.query_row(&select, [&account.digest, id], |row| row.try_into()).optional())?;
        let Some((server, text)) = found else { return Ok(None) };
        let (plan, Some(envelope)) = (self.plan(), Envelope::parse(&text)) else { return Ok(None) };
        // What was forgotten before its server was removed is still to be forgotten everywhere.
        let is_last_word = envelope.answer.is_none() && plan.servers.iter().all(|it| it.name != server);
        if plan.account.as_ref() != Some(account) || !(is_last_word || plan.route(&server).is_some()) {
            return Ok(None);
        }
        Ok(Some(Outgoing { id: id.to_owned(), text, forgets: envelope.forget }))
    }

    pub(super) fn arrived(&self, account: &AccountId, id: &str) -> Result<()> {
        let update = "UPDATE shared SET post = 'arrived' WHERE account = ?1 AND id = ?2";
        self.database.write(|transaction| transaction.execute(update, [&account.digest, id]).map(drop))
    }

    /// Takes what waits for a server that is switched off out of the outbox. Its notes return when it is switched on,
    /// and its answers only if the person sends them.
    pub(super) fn follow_switches(&self) -> Result<()> {
        let plan = self.plan();
        let held = format!("SELECT DISTINCT server, post = 'waiting' FROM shared WHERE {WAITING} OR {HELD_NOTE}");
        let found: Vec<(String, bool)> =
            self.database.read(|it| it.prepare(&held)?.query_map([], |row| row.try_into())?.collect())?;
        for (name, is_waiting) in found {
            let (to, rows) = match plan.servers.iter().find(|server| server.name == name) {
                Some(server) if is_waiting && !server.is_shared() => ("withheld", WAITING),
                Some(server) if !is_waiting && server.is_shared() => ("waiting", HELD_NOTE),
                _ => continue,
            };
            let update = format!("UPDATE shared SET post = ?2 WHERE server = ?1 AND {rows}");
            self.database.write(|transaction| transaction.execute(&update, [&name, to]))?;
        }
        Ok(())
    }

    pub(crate) fn send_earlier(&self, server: &str) -> Result<()> {
        let plan = self.plan();
        let not_shared = || HostError::new(ErrorCode::Invalid, "Turn sharing on for this server first.");
        let route = plan.route(server).ok_or_else(not_shared)?;
        self.write(|ledger| {
            if *ledger.plan != *plan {
                return Ok(());
            }
            let entries = earlier(ledger.connection, &route)?;
            for entry in entries.iter().filter(|entry| self.may_send(entry)) {
                ledger.send(entry)?;
            }
            ledger.settle(entries.iter().map(Place::of))
        })
    }

    /// It was kept under the rules of its day, and before Midcall knew of the secrets that it knows now.
    fn may_send(&self, entry: &Entry) -> bool {
        Answer::of(entry).is_some_and(|answer| answer.checked(entry.owner.clone(), &self.mask).is_some())
    }

    pub(super) fn count_earlier(&self, route: &Route<'_>) -> Result<usize> {
        let entries = self.database.read(|connection| earlier(connection, route))?;
        // The full checks build a form for each, and Settings counts again at every change.
        Ok(if entries.len() > MOST_CHECKED {
            entries.len()
        } else {
            entries.iter().filter(|it| self.may_send(it)).count()
        })
    }
}

/// What was kept on this computer, and has no record in this account. What came from another account is not sent on.
fn earlier(connection: &Connection, route: &Route<'_>) -> rusqlite::Result<Vec<Entry>> {
    let sent = format!("{SAME_ANSWER} AND account = ?3 AND scope = ?4 AND {LIVE} AND post <> 'withheld'");
    let select = format!(
        "SELECT {COLUMNS} FROM entries WHERE server = ?1 AND identity = ?2 AND {SHAREABLE} AND NOT pulled AND NOT stays
         AND NOT EXISTS (SELECT 1 FROM shared WHERE {sent}) ORDER BY used_at"
    );
    let values = params![route.server.name, route.server.identity, route.account.digest, route.scope];
    connection.prepare(&select)?.query_map(values, entry)?.collect()
}
