//! One run: who started it, with what, and how it ended.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::time::Instant;

use super::clock::Clock;
use super::repeats::AskedFields;
use super::{Caller, ChatCaller, ChatUpdate, Opening};
use crate::activity::CallLog;
use crate::api::{CallId, ShownArgument};
use crate::config::Address;
use crate::ending::Ending;

/// A server that turns a standing answer down would otherwise be given it for ever.
const MOST_STANDING_ANSWERS: usize = 100;
/// A tool may not notice that its call was stopped, and go on to ask.
const MAY_ASK_AFTER_STOP: Duration = Duration::from_secs(60);
/// One that was waiting gets an error in place of its answer. If it asks again, it does so at once.
const MAY_ASK_AFTER_ERROR: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum RunEnd {
    Done,
    /// The server replied with an error.
    Rejected(String),
    Stopped,
    /// It ended with no reply, so the tool may be running still.
    Failed(String),
}

impl RunEnd {
    pub(crate) fn is_reply(&self) -> bool {
        matches!(self, Self::Done | Self::Rejected(_))
    }

    /// Why a question of this run was withdrawn.
    pub(crate) fn into_sentence(self) -> String {
        match self {
            Self::Done => "The call ended without waiting for an answer.".to_owned(),
            Self::Stopped => "You stopped the call.".to_owned(),
            Self::Rejected(cause) | Self::Failed(cause) => cause,
        }
    }
}

/// Equal for two runs when one repeats the other.
#[derive(Clone, PartialEq)]
pub(crate) struct Likeness {
    pub(crate) server: (Option<Address>, Option<String>, Option<PathBuf>),
    client: Option<(String, Option<String>)>,
    name: String,
    arguments: Arc<Map<String, Value>>,
}

#[derive(Default)]
struct Arguments {
    sent: Arc<Map<String, Value>>,
    /// Those that a form may be offered.
    known: Arc<Map<String, Value>>,
    shown: Arc<Vec<ShownArgument>>,
    /// Some are secret, or Midcall got only a part.
    are_opaque: bool,
}

pub(crate) struct Run {
    pub(crate) id: CallId,
    pub(crate) server: String,
    /// The name of the tool, prompt or resource.
    pub(crate) name: String,
    title: OnceLock<String>,
    pub(crate) caller: Option<Arc<Caller>>,
    pub(crate) identity: Option<String>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) log: Arc<CallLog>,
    /// The id of the task that the server made of it.
    pub(crate) task: OnceLock<String>,
    pub(super) clock: Clock,
    pub(super) asked_fields: AskedFields,
    address: Option<Address>,
    arguments: Mutex<Arguments>,
    standing_answers: AtomicUsize,
    questions_so_far: AtomicUsize,
    ending: Ending<(RunEnd, Instant)>,
    was_waiting: AtomicBool,
    is_sent: AtomicBool,
}

impl Run {
    pub(super) fn new(id: CallId, opening: Opening, log: Arc<CallLog>) -> Self {
        let Opening { target, arguments, caller, address, identity, folder, .. } = opening;
        Self {
            id,
            server: target.server,
            name: target.name,
            title: OnceLock::new(),
            caller,
            identity,
            folder,
            log,
            task: OnceLock::new(),
            clock: Clock::default(),
            asked_fields: AskedFields::default(),
            address,
            arguments: Mutex::new(Arguments { sent: arguments, ..Arguments::default() }),
            standing_answers: AtomicUsize::new(0),
            questions_so_far: AtomicUsize::new(0),
            ending: Ending::default(),
            was_waiting: AtomicBool::new(false),
            is_sent: AtomicBool::new(false),
        }
    }

    /// Stands for the command, folder or URL that its server had when it ran.
    pub(crate) fn server_digest(&self) -> Option<String> {
        self.address.as_ref().map(Address::digest)
    }

    /// The name stands in until the server has listed the item.
    pub(crate) fn title(&self) -> &String {
        self.title.get().unwrap_or(&self.name)
    }

    pub(crate) fn know_title(&self, title: &str) {
        self.log.titled(self.title.get_or_init(|| title.to_owned()));
    }

    pub(crate) fn chat(&self) -> Option<&ChatCaller> {
        self.caller.as_ref()?.chat.as_ref()
    }

    /// Whether an agent asks, and no server does.
    pub(crate) fn is_an_agents(&self) -> bool {
        self.chat().is_some_and(|chat| chat.view.is_agent)
    }

    pub(crate) fn tell_chat(&self, update: impl FnOnce() -> ChatUpdate) {
        if let Some(chat) = self.chat() {
            let _ = chat.updates.send(update());
        }
    }

    /// The first end stands.
    pub(crate) fn end(&self, end: RunEnd) {
        self.ending.end((end, Instant::now()));
    }

    pub(crate) fn how_it_ended(&self) -> Option<RunEnd> {
        self.ending.reason().map(|(end, _)| end)
    }

    pub(crate) fn is_running(&self) -> bool {
        self.ending.reason().is_none()
    }

    pub(crate) async fn ended(&self) -> RunEnd {
        self.ending.wait().await.0
    }

    pub(crate) fn may_still_ask(&self) -> bool {
        let Some((end, at)) = self.ending.reason() else { return true };
        !end.is_reply() && at.elapsed() < if self.was_waiting() { MAY_ASK_AFTER_ERROR } else { MAY_ASK_AFTER_STOP }
    }

    /// Whether it ended while a question that was surely its own was waiting.
    pub(crate) fn was_waiting(&self) -> bool {
        self.was_waiting.load(Relaxed)
    }

    pub(crate) fn note_was_waiting(&self) {
        self.was_waiting.store(true, Relaxed);
    }

    /// False for a run that has ended means that its server never heard of it.
    pub(crate) fn is_sent(&self) -> bool {
        self.is_sent.load(SeqCst)
    }

    /// Comes before the last look at whether it has ended.
    pub(crate) fn note_sending(&self) {
        self.is_sent.store(true, SeqCst);
    }

    pub(crate) fn likeness(&self) -> Likeness {
        let client = self.caller.as_ref().map(|caller| caller.view());
        Likeness {
            server: (self.address.clone(), self.identity.clone(), self.folder.clone()),
            client: client.map(|client| (client.name, client.folder)),
            name: self.name.clone(),
            arguments: self.arguments.lock().sent.clone(),
        }
    }

    /// Call it once the log knows which arguments are secret, and again after a review.
    pub(crate) fn know_arguments(&self, arguments: &Map<String, Value>) {
        let (shown, sent) = (Arc::new(self.log.shown_arguments(arguments)), Arc::new(arguments.clone()));
        let are_opaque = !self.log.own_secrets().is_empty();
        *self.arguments.lock() = Arguments { known: sent.clone(), sent, shown, are_opaque };
    }

    pub(crate) fn shown_arguments(&self) -> Arc<Vec<ShownArgument>> {
        self.arguments.lock().shown.clone()
    }

    pub(crate) fn sent_arguments(&self) -> Arc<Map<String, Value>> {
        self.arguments.lock().sent.clone()
    }

    /// What memory may know this call by. Guesses at a secret could be tried against a stored digest of it.
    pub(crate) fn telling_arguments(&self) -> Option<Arc<Map<String, Value>>> {
        let arguments = self.arguments.lock();
        (!arguments.are_opaque).then(|| arguments.sent.clone())
    }

    /// For arguments of which Midcall got only a part. None that `is_unknown` is a value to offer.
    pub(crate) fn lack_arguments(&self, is_unknown: impl Fn(&str, &Value) -> bool) {
        let arguments = &mut *self.arguments.lock();
        if arguments.sent.iter().any(|(name, value)| is_unknown(name, value)) {
            Arc::make_mut(&mut arguments.known).retain(|name, value| !is_unknown(name, value));
            arguments.are_opaque = true;
        }
    }

    pub(crate) fn known_arguments(&self) -> Arc<Map<String, Value>> {
        self.arguments.lock().known.clone()
    }

    /// An argument that the person has corrected must not come back in the run's next form.
    pub(crate) fn overrule_arguments(&self, answer: &Map<String, Value>) {
        Arc::make_mut(&mut self.arguments.lock().known)
            .retain(|name, value| answer.get(name).is_none_or(|it| it == value));
    }

    pub(crate) fn takes_standing_answers(&self) -> bool {
        self.standing_answers.load(Relaxed) < MOST_STANDING_ANSWERS
    }

    pub(crate) fn count_standing_answer(&self) {
        self.standing_answers.fetch_add(1, Relaxed);
    }

    /// How many questions its timeline has been given.
    pub(crate) fn questions_so_far(&self) -> usize {
        self.questions_so_far.load(Relaxed)
    }

    pub(crate) fn count_question(&self) {
        self.questions_so_far.fetch_add(1, Relaxed);
    }
}
