//! What Settings > Memory shows of sharing.

use std::sync::atomic::Ordering::SeqCst;

use rusqlite::Row;

use super::ledger::{SAME_ANSWER, SHAREABLE};
use super::outbox::{HELD_NOTE, WAITING};
use super::record::Envelope;
use super::{Exchange, Progress};
use crate::api::{SharedServer, SyncStatus, Unsent, WaitingChange};
use crate::{ErrorCode, HostError, Result};

const MOST_LISTED: usize = 20;

impl Exchange {
    /// Blocks.
    pub(crate) fn status(&self) -> Result<SyncStatus> {
        let (plan, progress) = (self.plan(), self.progress.lock().clone());
        let has_account = plan.account.is_some() || plan.is_account_unknown;
        let Progress { synced_at, trouble, refusals, ignored } = progress;
        let mut status = SyncStatus { has_account, synced_at, trouble, ignored, ..SyncStatus::default() };
        if !has_account {
            return Ok(status);
        }
        self.follow_switches()?;
        for server in plan.servers.iter().filter(|server| server.has_memory) {
            let held =
                format!("SELECT EXISTS (SELECT 1 FROM shared WHERE account = ?1 AND server = ?2 AND {HELD_NOTE})");
            let values = (plan.account.as_ref().map(|account| &account.digest), &server.name);
            status.servers.push(SharedServer {
                name: server.name.clone(),
                on: server.is_switched_on,
                can_share: server.likeness.is_some(),
                earlier: plan.way_for(server).map_or(Ok(0), |route| self.count_earlier(&route))?,
                has_held_changes: self.database.read(|it| it.query_row(&held, values, |row| row.get(0)))?,
            });
        }
        let Some(account) = &plan.account else { return Ok(status) };

        let change = |row: &Row<'_>| {
            let (id, server, record, label, text): (String, _, String, Option<_>, Option<_>) = row.try_into()?;
            let what = match label.zip(text) {
                Some((label, text)) => Unsent::Answer { label, text },
                None => Unsent::Withdrawal {
                    answers: Envelope::parse(&record).map_or(0, |note| note.forget.len() + note.offer.len()),
                },
            };
            Ok(WaitingChange { trouble: refusals.get(&id).cloned(), id, server, what })
        };
        let of_entry =
            |column| format!("(SELECT {column} FROM entries WHERE wrapped = 0 AND {SHAREABLE} AND {SAME_ANSWER})");
        let (label, text) = (of_entry("label"), of_entry("entries.text"));
        let oldest = format!(
            "SELECT id, server, text, {label}, {text} FROM shared WHERE account = ?1 AND {WAITING}
             ORDER BY rowid LIMIT {MOST_LISTED}"
        );
        let counts = format!("SELECT count(*), coalesce(sum(account = ?1), 0) FROM shared WHERE {WAITING}");
        let (waiting, (all, own)): (Vec<_>, (u32, u32)) = self.database.read(|connection| {
            let waiting =
                connection.prepare(&oldest)?.query_map([&account.digest], change)?.collect::<rusqlite::Result<_>>()?;
            Ok((waiting, connection.query_row(&counts, [&account.digest], |row| row.try_into())?))
        })?;
        Ok(SyncStatus { waiting, waiting_in_all: own as usize, waiting_elsewhere: (all - own) as usize, ..status })
    }

    /// Returns once an attempt that began after this call is over.
    pub(crate) async fn sync_now(&self) -> Result<()> {
        let (asked, mut answered) = (self.asked.fetch_add(1, SeqCst) + 1, self.answered.subscribe());
        self.wake.notify_one();
        tokio::select! {
            _ = answered.wait_for(|answered| *answered >= asked) => Ok(()),
            // Whoever syncs watches the plan.
            () = self.plan.closed() => Err(HostError::new(ErrorCode::System, "This program does not sync memory.")),
        }
    }
}
