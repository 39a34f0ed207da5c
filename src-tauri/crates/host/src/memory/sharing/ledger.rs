//! The table `shared`, which has a row for each record. It changes in the same transaction as the answers.

use std::collections::BTreeMap;

use rusqlite::{Connection, Row, ToSql, params};

use super::record::{Answer, Envelope, IDS_PER_NOTE, id_of};
use super::{Exchange, Plan, Route};
use crate::Result;
use crate::events::now;
use crate::memory::store::{Entry, Owner, Role};

/// It stands for a value that is not forgotten.
pub(super) const LIVE: &str = "state IN ('fills', 'offered')";
/// The rows of `entries` that may be shared: no standing answer, and nothing from a project's folder.
pub(super) const SHAREABLE: &str =
    "NOT wrapped AND coalesce(folder, '') = '' AND label IS NOT NULL AND role <> 'unlisted'";
/// A row of `entries` and one of `shared` are the same value for the same question.
pub(super) const SAME_ANSWER: &str = "(entries.server, entries.identity, entries.slot, entries.question, entries.value)
    = (shared.server, shared.identity, shared.slot, shared.question, shared.value)";
pub(super) const AT_PLACE: &str = "server = ?1 AND identity = ?2 AND slot = ?3 AND question = ?4";

/// One field of one question.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) server: String,
    pub(super) identity: String,
    pub(super) slot: String,
    pub(super) question: String,
}

/// A live row of `shared`.
pub(super) struct Link {
    account: String,
    id: String,
    pub(super) scope: String,
    pub(super) place: Place,
    pub(super) value: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Offered,
    Forgotten,
}

/// Notes the changes of one transaction.
pub(in crate::memory) struct Ledger<'a> {
    pub(super) connection: &'a Connection,
    pub(super) plan: &'a Plan,
    /// By server and scope, and then by record.
    news: BTreeMap<(String, String), BTreeMap<String, Fate>>,
    has_queued: bool,
}

impl Exchange {
    /// One transaction, which also queues what the other computers have to hear of it.
    pub(in crate::memory) fn write<T>(&self, write: impl Fn(&mut Ledger<'_>) -> rusqlite::Result<T>) -> Result<T> {
        let plan = self.plan();
        let (outcome, has_queued) = self.database.write(|connection| {
            let mut ledger = Ledger { connection, plan: &plan, news: BTreeMap::new(), has_queued: false };
            let outcome = write(&mut ledger)?;
            ledger.queue_notes()?;
            Ok((outcome, ledger.has_queued))
        })?;
        if has_queued {
            self.wake.notify_one();
        }
        Ok(outcome)
    }
}

impl Place {
    pub(super) fn of(entry: &Entry) -> Self {
        let Entry { owner, slot, question, .. } = entry.clone();
        Self { server: owner.server, identity: owner.identity, slot, question }
    }

    /// As `?1` to `?4`, and then `more`.
    pub(super) fn and<'a>(&'a self, more: &[&'a dyn ToSql]) -> Vec<&'a dyn ToSql> {
        let own: [&dyn ToSql; 4] = [&self.server, &self.identity, &self.slot, &self.question];
        [&own, more].concat()
    }
}

impl Link {
    /// With no more than it takes to find the value.
    pub(super) fn as_entry(&self) -> Entry {
        let Place { server, identity, slot, .. } = self.place.clone();
        let owner = Owner { server, identity, wrapped: false, folder: Some(String::new()) };
        Entry::bare(owner, slot, Role::Offered, serde_json::from_str(&self.value).unwrap_or_default())
    }
}

fn is_shareable(owner: &Owner) -> bool {
    !owner.wrapped && owner.folder.as_deref().is_none_or(str::is_empty)
}

impl<'a> Ledger<'a> {
    pub(in crate::memory) fn connection(&self) -> &'a Connection {
        self.connection
    }

    /// For an entry that has just been put.
    pub(in crate::memory) fn kept(&mut self, entry: &Entry) -> rusqlite::Result<()> {
        if !is_shareable(&entry.owner) || entry.label.is_none() || entry.role == Role::Unlisted {
            return Ok(());
        }
        if entry.role == Role::Applies {
            self.stopped_filling(&entry.owner, &entry.question)?;
        }
        // It may have pushed the question's oldest value out.
        for link in self.orphans(AT_PLACE, &Place::of(entry).and(&[]))? {
            self.end(&link, Fate::Forgotten)?;
        }
        self.send(entry)
    }

    pub(in crate::memory) fn stopped_filling(&mut self, owner: &Owner, question: &str) -> rusqlite::Result<()> {
        if !is_shareable(owner) {
            return Ok(());
        }
        let filling = "server = ?1 AND identity = ?2 AND question = ?3 AND state = 'fills'";
        let links = self.links(filling, params![owner.server, owner.identity, question])?;
        links.iter().try_for_each(|link| self.end(link, Fate::Offered))
    }

    /// After entries were deleted, for every computer.
    pub(in crate::memory) fn forgot(&mut self) -> rusqlite::Result<()> {
        let links = self.orphans("TRUE", &[])?;
        links.iter().try_for_each(|link| self.end(link, Fate::Forgotten))?;
        self.settle(links.into_iter().map(|link| link.place))
    }

    /// After entries were deleted, for this computer alone. They do not come back.
    pub(in crate::memory) fn forgot_here(&mut self) -> rusqlite::Result<()> {
        self.orphans("TRUE", &[])?.iter().try_for_each(|link| self.mark(link, Fate::Forgotten))
    }

    /// After a server was removed. If it is added again, its answers come back.
    pub(in crate::memory) fn removed(&mut self, server: &str) -> rusqlite::Result<()> {
        self.connection.execute(&format!("DELETE FROM shared WHERE server = ?1 AND {LIVE}"), [server]).map(drop)
    }

    /// Queues a new record in place of any that has the same value, so that an older "forget" does not reach it.
    pub(super) fn send(&mut self, entry: &Entry) -> rusqlite::Result<()> {
        let Some(route) = self.plan.route(&entry.owner.server) else { return Ok(()) };
        let Some(answer) = Answer::of(entry).filter(|_| route.server.identity == entry.owner.identity) else {
            return Ok(());
        };
        let (place, value) = (Place::of(entry), entry.value.to_string());
        let (own, values) =
            (format!("{AT_PLACE} AND account = ?5 AND scope = ?6"), place.and(&[&route.account.digest, &route.scope]));
        if entry.role == Role::Applies {
            // Some may have been replaced while sharing was off, and nobody was told.
            for link in
                self.links(&format!("{own} AND state = 'offered' AND post IN ('arrived', 'pulled')"), &values)?
            {
                self.end(&link, Fate::Offered)?;
            }
        }
        for link in self.links(&own, &values)?.iter().filter(|link| link.value == value) {
            self.end(link, Fate::Forgotten)?;
        }
        let mut envelope = Envelope::empty(&route.scope);
        envelope.answer = Some(answer);
        let text = envelope.text();
        self.has_queued = true;
        self.add(&route, &id_of(route.account, &text), entry, Some(&text))
    }

    /// A record that was made here has a `text`, and waits to be sent.
    pub(super) fn add(&self, route: &Route<'_>, id: &str, entry: &Entry, text: Option<&str>) -> rusqlite::Result<()> {
        let state = if entry.role == Role::Applies { "fills" } else { "offered" };
        let post = if text.is_some() { "waiting" } else { "pulled" };
        let (place, value, made_at) = (Place::of(entry), entry.value.to_string(), now() as i64);
        let rest = params![value, route.account.digest, id, route.scope, state, post, text, made_at];
        let insert =
            "INSERT INTO shared (server, identity, slot, question, value, account, id, scope, state, post, text,
            made_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.connection.prepare_cached(insert)?.execute(&*place.and(rest)).map(drop)
    }

    pub(super) fn links(&self, condition: &str, values: &[&dyn ToSql]) -> rusqlite::Result<Vec<Link>> {
        let link = |row: &Row<'_>| {
            let (account, id, scope, server, identity, slot, question, value) = row.try_into()?;
            Ok(Link { account, id, scope, value, place: Place { server, identity, slot, question } })
        };
        let columns = "account, id, scope, server, identity, slot, question, value";
        let select = format!("SELECT {columns} FROM shared WHERE {LIVE} AND {condition}");
        self.connection.prepare_cached(&select)?.query_map(values, link)?.collect()
    }

    /// The records whose value is no longer kept.
    fn orphans(&self, condition: &str, values: &[&dyn ToSql]) -> rusqlite::Result<Vec<Link>> {
        let kept = format!("SELECT 1 FROM entries WHERE wrapped = 0 AND {SHAREABLE} AND {SAME_ANSWER}");
        self.links(&format!("{condition} AND NOT EXISTS ({kept})"), values)
    }

    /// Also tells the other computers, unless the server's answers are not shared at present.
    pub(super) fn end(&mut self, link: &Link, fate: Fate) -> rusqlite::Result<()> {
        if self.plan.route(&link.place.server).is_some_and(|route| route.account.digest == link.account) {
            self.tell(&link.place.server, &link.scope, &link.id, fate);
        }
        self.mark(link, fate)
    }

    pub(super) fn tell(&mut self, server: &str, scope: &str, id: &str, fate: Fate) {
        self.news.entry((server.to_owned(), scope.to_owned())).or_default().insert(id.to_owned(), fate);
    }

    /// Of a forgotten record only the id stays, so that it is never taken in again.
    pub(super) fn mark(&self, link: &Link, fate: Fate) -> rusqlite::Result<()> {
        let change = match fate {
            Fate::Offered => "state = 'offered'",
            Fate::Forgotten => "state = 'forgotten', slot = NULL, question = NULL, value = NULL, text = NULL",
        };
        let update = format!("UPDATE shared SET {change} WHERE account = ?1 AND id = ?2");
        self.connection.prepare_cached(&update)?.execute([&link.account, &link.id]).map(drop)
    }

    fn queue_notes(&mut self) -> rusqlite::Result<()> {
        let Some(account) = &self.plan.account else { return Ok(()) };
        let insert = "INSERT INTO shared (account, id, scope, server, text, made_at, identity, state, post)
            VALUES (?, ?, ?, ?, ?, ?, '', 'note', 'waiting')";
        for ((server, scope), fates) in std::mem::take(&mut self.news) {
            for some in Vec::from_iter(fates).chunks(IDS_PER_NOTE) {
                let mut note = Envelope::empty(&scope);
                for (id, fate) in some {
                    let ids = if *fate == Fate::Forgotten { &mut note.forget } else { &mut note.offer };
                    ids.push(id.clone());
                }
                let text = note.text();
                let values = params![account.digest, id_of(account, &text), scope, server, text, now() as i64];
                self.connection.prepare_cached(insert)?.execute(values)?;
                self.has_queued = true;
            }
        }
        Ok(())
    }
}

/// The records follow their entries, so that forgetting one still reaches the other computers.
pub(in crate::memory) fn carry_over(connection: &Connection, from: &Owner, to: &str) -> rusqlite::Result<()> {
    if !is_shareable(from) {
        return Ok(());
    }
    let update = "UPDATE shared SET identity = ?3 WHERE server = ?1 AND identity = ?2";
    connection.execute(update, [&from.server, &from.identity, to]).map(drop)
}

pub(in crate::memory) fn rename(connection: &Connection, from: &str, to: &str) -> rusqlite::Result<()> {
    connection.execute("UPDATE shared SET server = ?2 WHERE server = ?1", [from, to]).map(drop)
}
