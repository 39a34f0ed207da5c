//! Puts an agent's interrupts in the queue, and follows the answers until the agent has them.

use std::time::Duration;

use futures::future::join_all;
use midcall_form::Review;
use midcall_host::chats::{AgentAsk, AgentQuestion, Given, Miss, Reviewing};
use midcall_host::review;
use midcall_host::text::shorten;
use serde_json::{Map, Value, json};

use super::interrupt::{self, Asking, Resume};
use crate::entry::{Call, Edits, Entry, Stage};
use crate::failure::{Failure, Outcome};
use crate::json::{Json, new_id};
use crate::thread::Interrupt;
use crate::toolbox::secret_names;
use crate::turn::Turn;

const MOST_QUESTIONS: usize = 100;
const LONGEST_LISTED_QUESTION: usize = 2000;
const EXPIRED: &str = "The agent's time for an answer has run out.";
const CANNOT_BE_TOLD: &str = "This agent has no way to hear a refusal, so nothing was sent. Write a message to go on.";

/// What the next run carries. Without interrupts, that is nothing.
#[derive(Default)]
pub(super) struct Resumption {
    resume: Resume,
    answers: Vec<Answer>,
}

struct Answer {
    /// `None` if nobody was asked, or the question expired.
    question: Option<AgentQuestion>,
    /// Its question's entry, or its call's.
    position: usize,
    /// The id of the call that it approves or refuses.
    call: Option<String>,
    /// That call's, for telling which of its arguments are secrets.
    schema: Value,
    given: Given,
}

/// `None` if the turn ends here.
pub(super) async fn settle_interrupts(turn: &Turn) -> Outcome<Option<Resumption>> {
    let conversation = &turn.conversation;
    let interrupts = conversation.with_thread(|thread| thread.interrupts.clone());
    let mut claimed = Vec::new();
    let askings: Vec<_> = interrupts.iter().map(|interrupt| plan(turn, interrupt, &mut claimed)).collect();
    if askings.iter().map(|(_, asks)| asks.len()).sum::<usize>() > MOST_QUESTIONS {
        return Err(Failure::TooManyEntries(MOST_QUESTIONS));
    }
    // All are asked at once, and one that cannot be shown withdraws the others.
    let mut waits = Vec::new();
    for (interrupt, (_, asks)) in interrupts.iter().zip(&askings) {
        for (ask, call) in asks {
            waits.push(wait(turn, begin(turn, interrupt, ask, *call)?, time_left(interrupt)));
        }
    }
    if waits.is_empty() {
        return Ok(Some(Resumption::default()));
    }
    conversation.save().await?;
    let answers = join_all(waits).await;

    let mut given = answers.iter().map(|answer| answer.given.clone());
    let payload =
        |(asking, asks): &(Asking, Vec<_>)| asking.payload(&given.by_ref().take(asks.len()).collect::<Vec<_>>());
    let payloads: Vec<_> = interrupts.iter().zip(askings.iter().map(payload)).collect();
    let Some(resume) = interrupt::resume(&payloads) else {
        Resumption { answers, ..Resumption::default() }.untold(turn);
        return Ok(None);
    };
    if let Resume::State(values) = &resume {
        // A secret goes in the state alone.
        let mut shown = Value::Object(values.clone());
        conversation.secrets().hide_known_in(&mut shown);
        conversation.push(Entry::user(shown.to_string()));
    }
    Ok(Some(Resumption { resume, answers }))
}

/// Each thing to ask, with the position of the call that it is about.
type Asks = Vec<(AgentAsk, Option<usize>)>;

/// `claimed` are the calls that already have their approval.
fn plan(turn: &Turn, interrupt: &Interrupt, claimed: &mut Vec<usize>) -> (Asking, Asks) {
    let find = |is_it: &dyn Fn(usize, &Call) -> bool| {
        turn.conversation.read(|entries| {
            let this_turn = entries.iter().rposition(Entry::is_user).unwrap_or_default();
            (this_turn..entries.len()).rfind(|at| entries[*at].as_call().is_some_and(|call| is_it(*at, call)))
        })
    };
    let named = find(&|_, call| interrupt.body.0["toolCallId"] == *call.id);
    let asking = Asking::of(interrupt, named.and_then(|position| turn.conversation.call(position)).as_ref());
    let mut place = |ask: AgentAsk| {
        let AgentAsk::Approval { tool, arguments, .. } = &ask else { return (ask, None) };
        // LangChain names a call only by what it would do.
        let is_same = |at: usize, call: &Call| {
            let is_open = !matches!(call.stage, Stage::Done(_) | Stage::Failed(_));
            is_open && !claimed.contains(&at) && call.name == *tool && call.arguments.0.as_object() == Some(arguments)
        };
        let add = || {
            turn.conversation.push(Entry::Call(Box::new(Call::new(new_id(), tool.clone(), arguments.clone().into()))))
        };
        let position =
            if matches!(asking, Asking::Approval { .. }) { named } else { find(&is_same) }.unwrap_or_else(add);
        claimed.push(position);
        (ask, Some(position))
    };
    let asks = asking.asks().into_iter().map(&mut place).collect();
    (asking, asks)
}

/// The format is a convention only, so one that cannot be read sets no limit.
fn time_left(interrupt: &Interrupt) -> Option<Duration> {
    let expiry = chrono::DateTime::parse_from_rfc3339(interrupt.body.0["expiresAt"].as_str()?).ok()?;
    Some((expiry.to_utc() - chrono::Utc::now()).to_std().unwrap_or_default())
}

fn begin(turn: &Turn, interrupt: &Interrupt, ask: &AgentAsk, call: Option<usize>) -> Outcome<Answer> {
    let (conversation, has_expired) = (&turn.conversation, time_left(interrupt) == Some(Duration::ZERO));
    let given = match ask {
        AgentAsk::Approval { arguments, .. } if turn.reviewing == Reviewing::Never && !has_expired => {
            Given::Accept(arguments.clone())
        }
        _ => Given::Cancel,
    };
    let is_asked = matches!(given, Given::Cancel) && !has_expired;
    let question =
        if is_asked { Some(turn.chats.ask_for_agent(&conversation.id, &turn.provider, ask.clone())?) } else { None };
    let position = match (ask, call) {
        (AgentAsk::Approval { schema, .. }, Some(position)) => {
            conversation.update_call(position, |call| {
                call.secret_names = secret_names(schema, &call.arguments.0);
                call.stage = Stage::Waiting { call: question.as_ref().map(AgentQuestion::call) };
            });
            position
        }
        (AgentAsk::Form { message, .. } | AgentAsk::Approval { message, .. }, _) => {
            let (message, waiting) =
                (shorten(message, LONGEST_LISTED_QUESTION), question.as_ref().map(AgentQuestion::id));
            conversation.push(Entry::Question { message, outcome: None, waiting })
        }
    };
    let (AgentAsk::Form { schema, .. } | AgentAsk::Approval { schema, .. }) = ask.clone();
    Ok(Answer { question, position, call: conversation.call(position).map(|call| call.id), schema, given })
}

async fn wait(turn: &Turn, mut answer: Answer, time_left: Option<Duration>) -> Answer {
    let mut has_expired = answer.question.is_none() && matches!(answer.given, Given::Cancel);
    if let Some(mut question) = answer.question.take() {
        match tokio::time::timeout(time_left.unwrap_or(Duration::MAX), question.answer()).await {
            Ok(given) => {
                turn.conversation.add_typed(question.secrets());
                (answer.given, answer.question) = (given, Some(question));
            }
            Err(_) => {
                question.withdraw(EXPIRED);
                has_expired = true;
            }
        }
    }
    turn.conversation.update(answer.position, |entry| match entry {
        Entry::Question { outcome, waiting, .. } => {
            let word = match answer.given {
                _ if has_expired => "Expired",
                Given::Accept(_) => "Answered",
                Given::Decline { .. } => "Declined",
                Given::Cancel => "Cancelled",
            };
            (*outcome, *waiting) = (Some(word.to_owned()), None);
        }
        Entry::Call(call) => match &answer.given {
            Given::Accept(arguments) => approve(call, &answer.schema, arguments),
            Given::Decline { note } => call.stage = Stage::Declined(note.clone()),
            Given::Cancel if has_expired => call.stage = Stage::NotRun(EXPIRED.to_owned()),
            Given::Cancel => call.stage = Stage::Declined(None),
        },
        _ => {}
    });
    answer
}

fn approve(call: &mut Call, schema: &Value, arguments: &Map<String, Value>) {
    let proposed = call.arguments.0.as_object().cloned().unwrap_or_default();
    let changes = review::Edits::between(&Review::new(schema, &proposed, &[]), &proposed, arguments);
    let edits = Edits { arguments: Json(arguments.clone().into()), sentence: changes.sentence() };
    call.edits = if changes.is_empty() { None } else { Some(edits) };
    call.stage = Stage::Queued;
}

impl Resumption {
    pub(super) fn has_answers(&self) -> bool {
        !self.answers.is_empty()
    }

    pub(super) fn is_attended(&self) -> bool {
        self.answers.iter().any(|answer| answer.question.is_some())
    }

    pub(super) fn awaited_calls(&self) -> Vec<String> {
        self.answers.iter().filter_map(|answer| answer.call.clone()).collect()
    }

    /// `asked_under` are the keys of the state that held the questions.
    pub(super) fn add_to(&self, input: &mut Value, asked_under: &[String]) {
        match &self.resume {
            Resume::Nothing => {}
            Resume::Standard(entries) => input["resume"] = entries.clone(),
            Resume::Command(answer) => input["forwardedProps"] = json!({ "command": { "resume": answer } }),
            Resume::State(values) => {
                let mut state = input["state"].as_object().cloned().unwrap_or_default();
                state.retain(|key, _| !asked_under.contains(key));
                state.extend(values.clone());
                input["state"] = state.into();
            }
        }
    }

    /// Saved first, so that after a kill nobody takes an approved call for one that never began.
    pub(super) async fn sending(&self, turn: &Turn) -> Outcome<()> {
        for answer in &self.answers {
            answer.question.iter().for_each(AgentQuestion::sending);
            answer.set_if_approved(turn, Stage::Running { call: None });
        }
        if self.has_answers() {
            turn.conversation.save().await?;
        }
        Ok(())
    }

    /// `state` is the one that was sent.
    pub(super) fn received(self, turn: &Turn, state: &Value) {
        turn.conversation.with_thread(|thread| {
            thread.interrupts.clear();
            thread.state.0 = state.clone();
            if matches!(self.resume, Resume::State(_)) {
                thread.before_new_message();
            }
        });
        self.answers.into_iter().filter_map(|answer| answer.question).for_each(AgentQuestion::received);
    }

    /// The interrupts stay open, so Retry asks them again.
    pub(super) fn missed(self, turn: &Turn, miss: &Miss) {
        if matches!(self.resume, Resume::State(_)) {
            // It would stand there twice once the answer is given again.
            turn.conversation.cut(turn.conversation.read(<[Entry]>::len) - 1);
        }
        for answer in self.answers {
            if matches!(miss, Miss::NotSent(_)) {
                answer.set_if_approved(turn, Stage::NotRun("Your approval was not sent.".to_owned()));
            }
            answer.question.into_iter().for_each(|question| question.missed(miss));
        }
    }

    fn untold(self, turn: &Turn) {
        turn.conversation.push(Entry::Note { text: CANNOT_BE_TOLD.to_owned(), is_failure: false });
        for Answer { question, given, .. } in self.answers {
            match (question, given) {
                (Some(question), Given::Accept(_)) => question.missed(&Miss::NotSent(CANNOT_BE_TOLD.to_owned())),
                (Some(question), _) => question.received(),
                (None, _) => {}
            }
        }
    }
}

impl Answer {
    fn set_if_approved(&self, turn: &Turn, stage: Stage) {
        if self.call.is_some() && matches!(self.given, Given::Accept(_)) {
            turn.conversation.update_call(self.position, |call| call.stage = stage);
        }
    }
}
