//! A client's calls that go on without a request: those with a handle, and tasks.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use midcall_host::api::Target;
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::time::Instant;

use crate::job::Job;

/// Keeps a time that a client names within what a clock can add.
const LONGEST_KEEP: Duration = Duration::from_secs(365 * 24 * 60 * 60);
const RECHECK: Duration = Duration::from_secs(1);
/// Of the results that wait for one client.
const KEPT_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Claim {
    /// Is collected once, and an identical call joins it until then.
    Handle,
    Task,
    CancelledTask,
}

struct Place {
    job: Arc<Job>,
    claim: Claim,
    keep: Duration,
    expires: Instant,
    /// The client has started another call since it was told to come back.
    is_overtaken: bool,
    /// The client has had this task's result, and may ask for it again.
    is_collected: bool,
}

type Places = Mutex<HashMap<String, Place>>;

#[derive(Clone, Default)]
pub(crate) struct Parked(Arc<Places>);

impl Parked {
    /// Gives the job's id, which stays the same however often it is parked.
    pub(crate) fn park(&self, job: &Arc<Job>, claim: Claim, keep: Duration) -> String {
        let keep = keep.min(LONGEST_KEEP);
        let mut places = self.0.lock();
        let known = places.iter().find(|(_, place)| Arc::ptr_eq(&place.job, job)).map(|(id, _)| id.clone());
        let id = known.unwrap_or_else(|| {
            let id = uuid::Uuid::new_v4().simple().to_string();
            tokio::spawn(expire(Arc::downgrade(&self.0), id.clone()));
            id
        });
        places.insert(
            id.clone(),
            Place {
                job: job.clone(),
                claim,
                keep,
                expires: Instant::now() + keep,
                is_overtaken: false,
                is_collected: false,
            },
        );
        id
    }

    pub(crate) fn get(&self, id: &str) -> Option<(Arc<Job>, Claim)> {
        let mut places = self.0.lock();
        let place = places.get_mut(id)?;
        place.expires = Instant::now() + place.keep;
        Some((place.job.clone(), place.claim))
    }

    /// The job that a call joins, and whether it has ended while the client made other calls.
    pub(crate) fn identical(&self, target: &Target, arguments: &Map<String, Value>) -> Option<(Arc<Job>, bool)> {
        let mut places = self.0.lock();
        let mut handles = places.values().filter(|place| place.claim == Claim::Handle);
        if let Some(place) = handles.find(|place| place.job.target == *target && place.job.arguments == *arguments) {
            return Some((place.job.clone(), place.is_overtaken && place.job.has_ended()));
        }
        places.values_mut().for_each(|place| place.is_overtaken = true);
        None
    }

    pub(crate) fn note_collected(&self, id: &str) {
        self.0.lock().get_mut(id).into_iter().for_each(|place| place.is_collected = true);
    }

    /// Before another call starts. Only results that the client has had give way, so false means that it has to collect some.
    pub(crate) fn make_room(&self) -> bool {
        let mut places = self.0.lock();
        let mut bytes: usize = places.values().map(|place| place.job.result_bytes()).sum();
        while bytes > KEPT_BYTES {
            let collected = places.iter().filter(|(_, place)| place.is_collected);
            let Some(id) = collected.min_by_key(|(_, place)| place.expires).map(|(id, _)| id.clone()) else {
                return false;
            };
            bytes -= places.remove(&id).map_or(0, |place| place.job.result_bytes()).min(bytes);
        }
        true
    }

    pub(crate) fn forget(&self, job: &Arc<Job>) {
        self.0.lock().retain(|_, place| !Arc::ptr_eq(&place.job, job));
    }
}

async fn expire(places: Weak<Places>, id: String) {
    loop {
        let expires = {
            let Some(places) = places.upgrade() else { return };
            let mut places = places.lock();
            let Some(place) = places.get_mut(&id) else { return };
            if place.job.is_awaited() {
                place.expires = Instant::now() + place.keep.max(RECHECK);
            } else if place.expires <= Instant::now() {
                log::warn!(
                    "A call to {} was dropped, since its AI app did not come back for it.",
                    place.job.target.server
                );
                place.job.call.withdraw("did not come back for the result");
                return drop(places.remove(&id));
            }
            place.expires
        };
        tokio::time::sleep_until(expires).await;
    }
}
