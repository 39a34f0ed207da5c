//! Records as a service returns them. Its filters are not trusted: one drops some, and ignores case in the rest.

use std::collections::HashSet;
use std::time::Duration;

use super::{Recollection, Record, ServiceError};

/// Marks Midcall's own records.
pub(super) const TOPIC: &str = "midcall";
/// The most that either API takes.
pub(super) const PAGE: usize = 100;
const MOST_PAGES: usize = 500;
/// In bytes.
const LARGEST_LIST: usize = 64 << 20;
const LIST_TIME_LIMIT: Duration = Duration::from_secs(600);

pub(super) struct Found {
    pub(super) record: Record,
    pub(super) user: Option<String>,
    pub(super) topics: Vec<String>,
    pub(super) source: Option<String>,
    /// A line of some conversation, which may be anybody's words.
    pub(super) is_message: bool,
}

impl Found {
    fn is_midcalls(&self) -> bool {
        self.topics.iter().any(|topic| topic.eq_ignore_ascii_case(TOPIC))
    }

    fn belongs_to(&self, user: &str) -> bool {
        self.user.as_deref() == Some(user)
    }

    pub(super) fn into_own(self, user: &str) -> Option<Record> {
        if self.belongs_to(user) && self.is_midcalls() { Some(self.record) } else { None }
    }
}

/// How many to ask for, so that `limit` are left once some have been dropped.
pub(super) fn with_spares(limit: usize) -> usize {
    limit.saturating_add(20).min(PAGE)
}

pub(super) fn recollections(found: impl Iterator<Item = Found>, user: &str, limit: usize) -> Vec<Recollection> {
    let mut seen = HashSet::new();
    found
        .filter(|it| it.belongs_to(user) && !it.is_midcalls() && !it.is_message && !it.record.text.trim().is_empty())
        .filter(|it| seen.insert(it.record.text.clone()))
        .map(|it| Recollection { text: it.record.text, source: it.source.filter(|source| !source.trim().is_empty()) })
        .take(limit)
        .collect()
}

pub(super) struct Page<Place> {
    pub(super) found: Vec<Found>,
    pub(super) next: Option<Place>,
}

/// All of the user's own records, or an error. It never passes a part for the whole.
pub(super) async fn all_pages<Place, Reading>(
    user: &str,
    first: Place,
    read: impl Fn(Place) -> Reading,
) -> Result<Vec<Record>, ServiceError>
where
    Reading: Future<Output = Result<Page<Place>, ServiceError>>,
{
    let listing = async move {
        let (mut place, mut seen, mut own, mut size) = (first, HashSet::new(), Vec::new(), 0);
        for _ in 0..MOST_PAGES {
            let Page { mut found, next } = read(place).await?;
            let was_empty = found.is_empty();
            found.retain(|it| seen.insert(it.record.id.clone()));
            if found.is_empty() && !was_empty && next.is_some() {
                return Err(ServiceError::Unreadable("its list repeats the same records.".to_owned()));
            }
            size += found.iter().map(|it| it.record.id.len() + it.record.text.len()).sum::<usize>();
            if size > LARGEST_LIST {
                break;
            }
            own.extend(found.into_iter().filter_map(|it| it.into_own(user)));
            let Some(next) = next else { return Ok(own) };
            place = next;
        }
        let limits = format!("{} records or {} MiB", MOST_PAGES * PAGE, LARGEST_LIST >> 20);
        Err(ServiceError::Unreadable(format!("its list goes on past {limits}.")))
    };
    let late = |_| ServiceError::Unreachable("it did not list its records in time.".to_owned());
    tokio::time::timeout(LIST_TIME_LIMIT, listing).await.map_err(late)?
}
