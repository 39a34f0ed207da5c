//! What the service's records change here. A record that is missing or altered changes nothing.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use rusqlite::{Row, params};
use tokio::time::Instant;

use super::AccountId;
use super::ledger::{AT_PLACE, Fate, LIVE, Ledger, Place, SHAREABLE};
use super::record::{Envelope, id_of};
use super::{Exchange, Route};
use crate::Result;
use crate::events::now;
use crate::memory::rows::insert;
use crate::memory::store::{Entry, Role};

/// Room for all the values of two computers. A record beyond these waits at the service, and pushes nothing out.
const MOST_PER_QUESTION: i64 = 40;
const MOST_PULLED: usize = 20_000;
const MOST_SWEEPS: usize = 1000;
const SWEEP_LASTS: Duration = Duration::from_secs(30);
/// As long as the service keeps a record by default.
const NOTE_LASTS_MS: u64 = 365 * 24 * 60 * 60 * 1000;

/// The person has just had this forgotten. That includes what the service holds and this computer has yet to take
/// in, but only if it looks at once: later, it could not tell those records from ones that were kept afterwards.
#[derive(Clone)]
pub(super) struct Sweep {
    scope: String,
    /// Without one, all of the server's answers.
    answer: Option<(Place, serde_json::Value)>,
    at: Instant,
}

/// What is left to do at the service.
#[derive(Debug, Default)]
pub struct Intake {
    /// The ids of forgotten records that it still holds.
    pub to_delete: Vec<String>,
    /// The ids of this computer's records that it has lost. They wait to be sent again.
    pub lost: Vec<String>,
    /// How many records failed the checks.
    pub ignored: usize,
}

/// What this computer knows of a record.
struct Known {
    server: String,
    scope: String,
    state: String,
    post: String,
    /// Of a note.
    text: Option<String>,
    made_at: u64,
}

#[derive(Default)]
struct Changes<'a> {
    ended: Vec<(&'a str, Fate)>,
    /// With the record's id and scope.
    added: Vec<(&'a str, &'a str, Entry)>,
    /// They arrived although sharing was turned off meanwhile.
    arrived: Vec<&'a str>,
    lost: Vec<&'a str>,
    /// The id and scope of records that were forgotten here alone, and are now to be forgotten everywhere.
    swept: Vec<(&'a str, &'a str)>,
}

impl Exchange {
    /// Without `server`, for every one.
    pub(in crate::memory) fn sweep(&self, server: Option<&str>, answer: Option<&Entry>) {
        let (plan, mut sweeps) = (self.plan(), self.sweeps.lock());
        sweeps.retain(|sweep| sweep.at.elapsed() < SWEEP_LASTS);
        for route in plan.routes().filter(|route| server.is_none_or(|name| name == route.server.name)) {
            if sweeps.len() < MOST_SWEEPS && answer.is_none_or(|entry| entry.owner == route.server.owner()) {
                let answer = answer.map(|entry| (Place::of(entry), entry.value.clone()));
                sweeps.push(Sweep { scope: route.scope, answer, at: Instant::now() });
                self.wake.notify_one();
            }
        }
    }

    pub(super) fn take_sweeps(&self) -> Vec<Sweep> {
        self.sweeps.lock().drain(..).filter(|sweep| sweep.at.elapsed() < SWEEP_LASTS).collect()
    }

    /// `records` are the id and text of all that the service listed. Also gives the entries that it had forgotten.
    pub(super) fn take_in(
        &self,
        account: &AccountId,
        records: &[(String, String)],
        sweeps: &[Sweep],
    ) -> Result<(Intake, Vec<Entry>)> {
        let plan = self.plan();
        if plan.account.as_ref() != Some(account) {
            return Ok(Default::default());
        }
        let routes: HashMap<_, _> = plan.routes().map(|route| (route.scope.clone(), route)).collect();
        let whole = records.iter().filter(|(id, text)| *id == id_of(account, text));
        let listed: HashMap<_, _> = whole.filter_map(|(id, text)| Some((&**id, Envelope::parse(text)?))).collect();
        let mut intake = Intake { ignored: records.len() - listed.len(), ..Intake::default() };
        let (known, fates) = (self.known(account)?, fates_in(listed.values()));
        let mut changes = changes_to_known(&known, &listed, &fates, &routes);

        let is_pulled = |it: &&Known| it.post == "pulled" && it.state != "forgotten";
        let room = MOST_PULLED.saturating_sub(known.values().filter(is_pulled).count());
        for (id, envelope) in &listed {
            let (Some(route), Some(answer)) = (routes.get(&envelope.server), &envelope.answer) else { continue };
            let fate = fates.get(&(&*envelope.server, *id));
            if fate == Some(&Fate::Forgotten) {
                intake.to_delete.push((*id).to_owned());
            } else if !known.contains_key(*id) {
                match answer.checked(route.server.owner(), &self.mask).filter(|_| changes.added.len() < room) {
                    Some(entry) if fate.is_none() => changes.added.push((id, &envelope.server, entry)),
                    Some(entry) => changes.added.push((id, &envelope.server, Entry { role: Role::Offered, ..entry })),
                    None => intake.ignored += 1,
                }
            } else if known[*id].state == "forgotten"
                && sweeps.iter().any(|sweep| sweep.scope == envelope.server && sweep.answer.is_none())
            {
                changes.swept.push((id, &envelope.server));
            }
        }
        intake.lost = changes.lost.iter().map(|id| (*id).to_owned()).collect();
        let Changes { ended, added, arrived, lost, swept } = &changes;
        if ended.len() + added.len() + arrived.len() + lost.len() + swept.len() == 0 {
            return Ok((intake, Vec::new()));
        }
        let forgotten = self.write(|ledger| {
            if *ledger.plan != *plan {
                return Ok(Vec::new());
            }
            // Those that were made while the service was listing count too.
            let sweeps = [sweeps, &self.sweeps.lock()].concat();
            ledger.apply(account, &changes, &routes, &sweeps)
        })?;
        if changes.ended.iter().any(|(_, fate)| *fate == Fate::Forgotten) {
            self.database.leave_no_trace()?;
        }
        Ok((intake, forgotten))
    }

    fn known(&self, account: &AccountId) -> Result<HashMap<String, Known>> {
        let known = |row: &Row<'_>| {
            let (id, server, scope, state, post, text, made_at): (_, _, _, _, _, _, i64) = row.try_into()?;
            Ok((id, Known { server, scope, state, post, text, made_at: made_at.unsigned_abs() }))
        };
        let select = "SELECT id, server, scope, state, post, iif(state = 'note', text, NULL), made_at FROM shared
            WHERE account = ?1";
        self.database.read(|connection| connection.prepare(select)?.query_map([&account.digest], known)?.collect())
    }
}

/// By scope and id, since a note speaks only for its own server.
fn fates_in<'a>(notes: impl Iterator<Item = &'a Envelope> + Clone) -> HashMap<(&'a str, &'a str), Fate> {
    let named = |note: &'a Envelope, ids: &'a [String], fate| ids.iter().map(move |id| ((&*note.server, &**id), fate));
    let offered = notes.clone().flat_map(|note| named(note, &note.offer, Fate::Offered));
    offered.chain(notes.flat_map(|note| named(note, &note.forget, Fate::Forgotten))).collect()
}

fn changes_to_known<'a>(
    known: &'a HashMap<String, Known>,
    listed: &HashMap<&str, Envelope>,
    fates: &HashMap<(&str, &str), Fate>,
    routes: &HashMap<String, Route<'_>>,
) -> Changes<'a> {
    let mut changes = Changes::default();
    // A record from before its server was renamed or changed has another scope, and can still be forgotten.
    let shared: HashSet<&str> = routes.values().map(|route| &*route.server.name).collect();
    for (id, record) in known.iter().filter(|(_, it)| it.state != "forgotten" && shared.contains(&*it.server)) {
        let fate = fates.get(&(&*record.scope, &**id)).filter(|_| record.state != "note").copied();
        if let Some(fate) = fate.filter(|fate| *fate == Fate::Forgotten || record.state == "fills") {
            changes.ended.push((id, fate));
        }
        if !routes.contains_key(&record.scope) {
            continue;
        }
        let is_needed = || match record.text.as_deref().and_then(Envelope::parse) {
            Some(note) => {
                now().saturating_sub(record.made_at) < NOTE_LASTS_MS
                    || note.forget.iter().chain(&note.offer).any(|id| listed.contains_key(&**id))
            }
            None => fate != Some(Fate::Forgotten),
        };
        match (&*record.post, listed.contains_key(&**id)) {
            ("withheld", true) if record.state != "note" => changes.arrived.push(id),
            ("arrived", false) if is_needed() => changes.lost.push(id),
            _ => {}
        }
    }
    changes
}

impl Ledger<'_> {
    fn apply(
        &mut self,
        account: &AccountId,
        changes: &Changes<'_>,
        routes: &HashMap<String, Route<'_>>,
        sweeps: &[Sweep],
    ) -> rusqlite::Result<Vec<Entry>> {
        let (mut places, mut forgotten) = (BTreeSet::new(), Vec::new());
        let by_id = "account = ?1 AND id = ?2";
        let mut ended = Vec::new();
        for (id, fate) in &changes.ended {
            for link in self.links(by_id, params![account.digest, id])? {
                self.mark(&link, *fate)?;
                ended.push((link, *fate));
            }
        }
        for (id, scope) in &changes.swept {
            self.tell(&routes[*scope].server.name, scope, id, Fate::Forgotten);
        }
        // First, so that a value whose record was only replaced keeps its entry.
        for (id, scope, entry) in &changes.added {
            let place = Place::of(entry);
            let is_meant = |sweep: &Sweep| sweep.answer.as_ref().is_none_or(|it| it.0 == place && it.1 == entry.value);
            if sweeps.iter().any(|sweep| sweep.scope == *scope && is_meant(sweep)) {
                self.add(&routes[*scope], id, entry, None)?;
                self.links(by_id, params![account.digest, id])?
                    .iter()
                    .try_for_each(|it| self.end(it, Fate::Forgotten))?;
            } else if self.hold(entry)? {
                self.add(&routes[*scope], id, entry, None)?;
                places.insert(place);
            }
        }
        for (link, fate) in ended {
            let values = link.place.and(&[&link.value, &account.digest, &link.scope]);
            let rows = format!("wrapped = 0 AND {SHAREABLE} AND {AT_PLACE} AND value = ?5");
            let others =
                format!("SELECT 1 FROM shared WHERE {AT_PLACE} AND value = ?5 AND account = ?6 AND scope = ?7");
            if fate == Fate::Forgotten {
                let delete = format!("DELETE FROM entries WHERE {rows} AND NOT EXISTS ({others} AND {LIVE})");
                if self.connection.prepare_cached(&delete)?.execute(&*values)? > 0 {
                    forgotten.push(link.as_entry());
                }
            }
            let unclaimed = format!("NOT EXISTS ({others} AND state = 'fills')");
            let update = format!("UPDATE entries SET role = 'offered' WHERE {rows} AND {unclaimed}");
            self.connection.prepare_cached(&update)?.execute(&*values)?;
            places.insert(link.place);
        }
        self.settle(places)?;
        if !forgotten.is_empty() {
            // The same value may have been sent to an earlier account, or under the server's earlier name.
            self.forgot_here()?;
        }
        let mut post = self.connection.prepare_cached(&format!("UPDATE shared SET post = ?3 WHERE {by_id}"))?;
        for (ids, to) in [(&changes.arrived, "arrived"), (&changes.lost, "waiting")] {
            ids.iter().try_for_each(|id| post.execute([&*account.digest, id, to]).map(drop))?;
        }
        Ok(forgotten)
    }

    /// Gives the value an entry that is offered, unless it has one. False if its question has no room.
    fn hold(&self, entry: &Entry) -> rusqlite::Result<bool> {
        let (place, value) = (Place::of(entry), entry.value.to_string());
        let count = format!(
            "SELECT count(*), coalesce(max(value = ?5), 0) FROM entries WHERE wrapped = 0 AND folder = '' AND {AT_PLACE}"
        );
        let (held, is_held): (i64, bool) =
            self.connection.prepare_cached(&count)?.query_row(&*place.and(&[&value]), |row| row.try_into())?;
        if !is_held && held < MOST_PER_QUESTION {
            insert(self.connection, &Entry { role: Role::Offered, ..entry.clone() })?;
        }
        Ok(is_held || held < MOST_PER_QUESTION)
    }
}
