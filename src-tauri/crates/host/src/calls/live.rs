//! What the rest of the host can do to a running call: end it, report its progress, and stop its clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::sync::watch;

use crate::activity::CallLog;
use crate::api::{CallId, CallState, CallView, Progress};
use crate::clients::{Caller, Update};
use crate::ending::Ending;

/// Progress is shown at most this often, however fast a server reports it.
const REPORT_INTERVAL: Duration = Duration::from_millis(40);
/// A server that turns a standing answer down would otherwise be given it for ever.
const MOST_STANDING_ANSWERS: usize = 100;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum CallEnd {
    Done,
    Stopped,
    Failed(String),
}

impl CallEnd {
    /// Why a question of this call was withdrawn.
    pub(crate) fn into_sentence(self) -> String {
        match self {
            Self::Done => "The call ended without waiting for an answer.".to_owned(),
            Self::Stopped => "You stopped the call.".to_owned(),
            Self::Failed(cause) => cause,
        }
    }
}

#[derive(Default)]
struct Activity {
    waiting_questions: usize,
    progress: Option<Progress>,
}

/// The progress, and whether the person is being asked.
type Shown = (Option<Progress>, bool);

pub(crate) struct LiveCall {
    pub(crate) id: CallId,
    /// The name of the tool, prompt or resource.
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) log: Arc<CallLog>,
    /// The arguments that may fill a form.
    known_arguments: Mutex<Arc<Map<String, Value>>>,
    standing_answers: AtomicUsize,
    questions_so_far: AtomicUsize,
    pub(crate) caller: Option<Arc<Caller>>,
    pub(crate) ended: Ending<CallEnd>,
    activity: watch::Sender<Activity>,
    shown: Mutex<Shown>,
}

/// The call's clock stands still while one of these lives.
pub(crate) struct Asking(Arc<LiveCall>);

impl LiveCall {
    pub(super) fn new(view: &CallView, caller: Option<Arc<Caller>>, log: Arc<CallLog>) -> Arc<Self> {
        Arc::new(Self {
            id: view.id,
            name: view.target.name.clone(),
            title: view.title.clone(),
            log,
            known_arguments: Mutex::default(),
            standing_answers: AtomicUsize::new(0),
            questions_so_far: AtomicUsize::new(0),
            caller,
            ended: Ending::default(),
            activity: watch::Sender::default(),
            shown: Mutex::default(),
        })
    }

    pub(crate) fn known_arguments(&self) -> Arc<Map<String, Value>> {
        self.known_arguments.lock().clone()
    }

    pub(super) fn know_arguments(&self, arguments: &Map<String, Value>) {
        *self.known_arguments.lock() = Arc::new(arguments.clone());
    }

    /// An argument that the person has corrected must not come back in the call's next form.
    pub(crate) fn overrule_arguments(&self, answer: &Map<String, Value>) {
        Arc::make_mut(&mut self.known_arguments.lock())
            .retain(|name, value| answer.get(name).is_none_or(|it| it == value));
    }

    pub(crate) fn takes_standing_answers(&self) -> bool {
        self.standing_answers.load(Relaxed) < MOST_STANDING_ANSWERS
    }

    pub(crate) fn count_standing_answer(&self) {
        self.standing_answers.fetch_add(1, Relaxed);
    }

    /// Lowest for the call that is likeliest to ask next: the one that has asked least.
    pub(crate) fn turn(&self) -> usize {
        self.questions_so_far.load(Relaxed)
    }

    pub(crate) fn take_turn(&self) {
        self.questions_so_far.fetch_add(1, Relaxed);
    }

    pub(crate) fn asking(self: &Arc<Self>) -> Asking {
        self.count_questions(1);
        Asking(self.clone())
    }

    fn count_questions(&self, change: isize) {
        self.activity.send_modify(|activity| {
            activity.waiting_questions = activity.waiting_questions.saturating_add_signed(change);
            self.tell_caller(|| Update::Asking(activity.waiting_questions > 0));
        });
    }

    fn tell_caller(&self, update: impl FnOnce() -> Update) {
        if let Some(caller) = &self.caller {
            caller.tell(update());
        }
    }

    pub(crate) fn report(&self, progress: Progress) {
        self.tell_caller(|| Update::Progress(progress.clone()));
        self.activity.send_modify(|activity| activity.progress = Some(progress));
    }

    /// A sign of life that has nothing to show.
    pub(super) fn rewind_clock(&self) {
        self.activity.send_modify(|_| {});
    }

    /// Shows each change, and returns once `patience` has passed with no progress and nobody being asked.
    pub(super) async fn run_clock(&self, patience: Duration, show: impl Fn(CallState)) {
        let mut activity = self.activity.subscribe();
        loop {
            let shown = {
                let activity = activity.borrow_and_update();
                (activity.progress.clone(), activity.waiting_questions > 0)
            };
            if std::mem::replace(&mut *self.shown.lock(), shown.clone()) != shown {
                show(CallState::Running { progress: shown.0.clone(), asking: shown.1 });
                tokio::time::sleep(REPORT_INTERVAL).await;
            }
            tokio::select! {
                biased;
                _ = activity.changed() => {}
                () = tokio::time::sleep(patience), if !shown.1 => return,
            }
        }
    }
}

impl Drop for Asking {
    fn drop(&mut self) {
        self.0.count_questions(-1);
    }
}
