//! The calls that stay listed after they end, and their results.

use std::sync::Arc;

use super::{Calls, Record, gone, result};
use crate::Result;
use crate::api::{CallId, CallState, Event, ResultView};
use crate::bulk;
use crate::files::off_thread;

const KEPT_CALLS: usize = 100;
/// For the large ones together. The latest stays whatever its size.
const KEPT_BYTES: usize = 32 << 20;
/// A call up to this size never has to make room for a large one.
const SMALL_CALL: usize = 64 << 10;
const BYTES_PER_VALUE: usize = 176;

impl Record {
    /// About how much memory it holds, once it has ended.
    pub(super) fn measure(&self) -> usize {
        let arguments = self.live.sent_arguments();
        let each =
            arguments.iter().map(|(name, it)| name.len() + it.to_string().len() + BYTES_PER_VALUE * bulk::count_in(it));
        let outcome = match &self.view.state {
            CallState::Done { result } if result.withheld.is_some() => result.raw.len(),
            CallState::Done { result } => 2 * result.raw.len(),
            CallState::Failed { message } => message.len(),
            _ => 0,
        };
        outcome + each.sum::<usize>()
    }
}

impl Calls {
    /// `latest` has just ended.
    pub(super) fn forget_oldest(&self, latest: CallId) {
        let mut records = self.records.lock();
        if let Some(record) = records.get_mut(&latest) {
            record.bytes = record.measure();
        }
        let ended = records.iter().filter_map(|(id, it)| Some((*id == latest, it.view.ended_at?, *id, it.bytes)));
        let mut ended: Vec<_> = ended.collect();
        ended.sort_unstable();
        let mut total = 0;
        for (place, (.., id, bytes)) in ended.into_iter().rev().enumerate() {
            let is_large = bytes > SMALL_CALL;
            total += if is_large { bytes } else { 0 };
            if place >= KEPT_CALLS || is_large && total > KEPT_BYTES && id != latest {
                records.remove(&id);
                self.events.emit(Event::CallRemoved { id });
            }
        }
    }

    pub(crate) async fn read_result(&self, id: CallId) -> Result<Arc<ResultView>> {
        let Some(CallState::Done { result }) = self.records.lock().get(&id).map(|it| it.view.state.clone()) else {
            return Err(gone());
        };
        let _turn = self.reading.lock().await;
        crate::heap::trim_soon();
        off_thread(move || Ok(result::whole(&result))).await
    }
}
