//! The tools that a turn has, and the running of a call to one.

use std::sync::{Arc, OnceLock};

use futures::StreamExt;
use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use midcall_credentials::HIDDEN;
use midcall_form::{FieldMessage, Form, Review};
use midcall_host::api::{ItemKind, QuestionId, Target};
use midcall_host::bulk;
use midcall_host::chats::{CallEnd, CallNews, CallOutcome, ChatCall, Reviewing, hide_in_result};
use midcall_host::text::shorten;
use serde_json::{Map, Value};

use crate::entry::{Call, Edits, Stage, Tool, result_text, text_result};
use crate::failure::{Failure, Outcome};
use crate::json::{Json, items};
use crate::memory_search;
use crate::turn::Turn;

const MOST_CALLS_AT_ONCE: usize = 50;
/// Of one call, so many questions are listed in the conversation.
const MOST_LISTED_QUESTIONS: usize = 20;
const LONGEST_LISTED_QUESTION: usize = 300;
/// Of one call, so many forms get a side request.
const MOST_PROPOSALS: usize = 5;
/// A larger result is kept as its text alone. Activity and Tools have it whole.
const LARGEST_KEPT_RESULT: usize = 4 << 20;
const STOPPED_FIRST: &str = "It was stopped before it was sent.";

pub(crate) struct Offer {
    /// As the gateway names it.
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) schema: Value,
    /// `None` for the chat's own tool.
    server: Option<String>,
    /// As its server listed it.
    listed: Arc<Value>,
    /// Built at the first call, since a turn calls few of its tools.
    form: OnceLock<Form>,
}

impl Offer {
    pub(crate) fn of_server(server: &str, listed: Arc<Value>) -> Self {
        let text = |key: &str| listed[key].as_str();
        let own_name = text("name").unwrap_or_default();
        let (name, schema) = midcall_gateway::for_a_model(server, own_name, &listed["inputSchema"]);
        let mut description = text("description").or(text("title")).unwrap_or(own_name).to_owned();
        // A name in another script leaves nothing of itself in the one that an API takes.
        if name != format!("{server}__{own_name}") {
            description = format!("The tool \"{own_name}\" of the server \"{server}\". {description}");
        }
        Self { name, description, schema, server: Some(server.to_owned()), listed, form: OnceLock::new() }
    }

    fn faults_in(&self, arguments: &Value) -> Vec<FieldMessage> {
        self.form.get_or_init(|| Form::for_arguments(&self.listed["inputSchema"])).validate(arguments)
    }
}

pub(crate) struct Toolbox {
    pub(crate) offers: Vec<Offer>,
    /// Each with its server's name.
    pub(crate) instructions: Vec<(String, String)>,
}

/// Finds values for a form that has just been asked, while the call goes on.
pub(crate) type Proposer<'a> = &'a (dyn Fn(QuestionId) -> BoxFuture<'a, ()> + Sync);

impl Toolbox {
    pub(crate) async fn of(turn: &Turn) -> Outcome<Self> {
        let (mut offers, mut instructions) = (Vec::new(), Vec::new());
        for lent in turn.chats.tools_for(&turn.provider).await? {
            offers.extend(lent.tools.into_iter().map(|listed| Offer::of_server(&lent.server, listed)));
            instructions.extend(lent.instructions.map(|text| (lent.server, text)));
        }
        if turn.chats.may_search_memory(&turn.provider).await? {
            let (name, description) = (memory_search::NAME.to_owned(), memory_search::DESCRIPTION.to_owned());
            let schema = memory_search::schema();
            offers.push(Offer {
                name,
                description,
                schema,
                server: None,
                listed: Arc::default(),
                form: OnceLock::new(),
            });
        }
        Ok(Self { offers, instructions })
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.name == name)
    }

    /// Says which tool a call means, and which of its arguments are secrets.
    pub(crate) fn identify(&self, call: &mut Call) {
        let Some(offer @ Offer { server: Some(server), listed, .. }) = self.find(&call.name) else { return };
        let name = listed["name"].as_str().unwrap_or_default();
        let title = listed["title"].as_str().or(listed["annotations"]["title"].as_str()).unwrap_or(name);
        call.tool =
            Some(Tool { server: server.clone(), name: name.to_owned(), title: title.to_owned(), identity: None });
        drop_idle_nulls(offer, &mut call.arguments.0);
        call.secret_names = secret_names(&listed["inputSchema"], &call.arguments.0);
    }

    /// One after the other, since a later call may count on an earlier one, and a 2025 server does not say which of
    /// its calls is asking.
    pub(crate) async fn run(&self, turn: &Turn, positions: &[usize], proposer: Option<Proposer<'_>>) -> Outcome<()> {
        if positions.len() > MOST_CALLS_AT_ONCE {
            return Err(Failure::TooManyCalls(MOST_CALLS_AT_ONCE));
        }
        for &position in positions {
            let Some(call) = turn.conversation.call(position) else { continue };
            if call.is_memory_search() && self.find(&call.name).is_some() {
                turn.conversation.update_call(position, |call| call.stage = Stage::Running { call: None });
                let stage = memory_search::run(&call, &turn.chats, &turn.provider, &turn.conversation.secrets()).await;
                turn.conversation.update_call(position, |call| call.stage = stage);
                continue;
            }
            match self.check(&call) {
                Ok((target, arguments)) => {
                    run_one(turn, position, target, arguments, reviewing(turn, &call), proposer).await?;
                }
                Err(reason) => turn.conversation.update_call(position, |call| call.stage = Stage::NotRun(reason)),
            }
        }
        Ok(turn.conversation.save().await?)
    }

    /// The error is for the model, which can then correct its call.
    fn check(&self, call: &Call) -> Result<(Target, Map<String, Value>), String> {
        let (Some(offer), Some(tool)) = (self.find(&call.name), &call.tool) else {
            return Err(format!("There is no tool named {}.", call.name));
        };
        let arguments = call.arguments.0.as_object().ok_or("Its arguments are not a valid JSON object.")?;
        let faults = offer.faults_in(&call.arguments.0);
        if !faults.is_empty() {
            let line = |fault: &FieldMessage| format!("\n{}: {}", fault.field, fault.message);
            return Err(format!("Its arguments do not fit its schema.{}", faults.iter().map(line).collect::<String>()));
        }
        Ok((Target { server: tool.server.clone(), kind: ItemKind::Tool, name: tool.name.clone() }, arguments.clone()))
    }
}

/// Many models write `null` for an optional argument that they leave out. One that the tool takes stays.
fn drop_idle_nulls(offer: &Offer, arguments: &mut Value) {
    if !arguments.as_object().is_some_and(|given| given.values().any(Value::is_null)) {
        return;
    }
    let faults = offer.faults_in(arguments);
    let is_idle = |name: &str| {
        !items(&offer.listed["inputSchema"]["required"]).iter().any(|it| it == name)
            && faults.iter().any(|it| it.field == name)
    };
    arguments
        .as_object_mut()
        .into_iter()
        .for_each(|given| given.retain(|name, value| !value.is_null() || !is_idle(name)));
}

/// Also those that the model left out, since the person may type one in the review.
pub(crate) fn secret_names(schema: &Value, arguments: &Value) -> Vec<String> {
    let given = arguments.as_object().cloned().unwrap_or_default();
    let review = Review::new(schema, &given, &[]);
    let by_look = given.iter().filter(|(name, value)| review.holds_secret(name, value)).map(|(name, _)| name.as_str());
    let mut names: Vec<String> = review.form().secret_fields().chain(by_look).map(str::to_owned).collect();
    names.sort();
    names.dedup();
    names
}

fn reviewing(turn: &Turn, call: &Call) -> Reviewing {
    // A model that has read a masked secret could write the dots in its place.
    let has_dots = call.arguments.0.to_string().contains(HIDDEN);
    if has_dots || call.was_written && turn.reviewing != Reviewing::Never { Reviewing::Always } else { turn.reviewing }
}

/// Dropped before its call has ended, as by Stop, it stops the call and notes whether the tool can have run.
struct Underway<'a> {
    turn: &'a Turn,
    position: usize,
    call: Option<ChatCall>,
}

impl Drop for Underway<'_> {
    fn drop(&mut self) {
        if !self.call.as_mut().is_some_and(ChatCall::stop) {
            self.turn.conversation.update_call(self.position, |call| {
                if !call.has_ended() {
                    call.stage = Stage::NotRun(STOPPED_FIRST.to_owned());
                }
            });
        }
    }
}

async fn run_one(
    turn: &Turn,
    position: usize,
    target: Target,
    arguments: Map<String, Value>,
    reviewing: Reviewing,
    proposer: Option<Proposer<'_>>,
) -> Outcome<()> {
    let conversation = &turn.conversation;
    let mut underway = Underway { turn, position, call: None };
    // Saved first, so that after a kill nobody takes it for a call that never began.
    conversation.update_call(position, |call| call.stage = Stage::Running { call: None });
    conversation.save().await?;
    let running = match turn.chats.call(&conversation.id, &turn.provider, target, arguments, reviewing).await {
        Ok(running) => underway.call.insert(running),
        Err(refusal) => {
            conversation.update_call(position, |call| call.stage = Stage::NotRun(refusal.message));
            return Ok(());
        }
    };
    let (mut proposing, mut asked) = (FuturesUnordered::new(), 0);
    loop {
        let news = tokio::select! {
            news = running.next() => news,
            Some(()) = proposing.next() => continue,
        };
        match news {
            CallNews::Began(id) => {
                conversation.update_call(position, |call| call.stage = Stage::Running { call: Some(id) })
            }
            CallNews::Asked { id, message } => {
                asked += 1;
                if asked <= MOST_LISTED_QUESTIONS {
                    let message = shorten(&conversation.secrets().hide(&message), LONGEST_LISTED_QUESTION);
                    conversation.update_call(position, |call| call.asked.push(message));
                }
                if asked <= MOST_PROPOSALS {
                    proposing.extend(proposer.map(|propose| propose(id)));
                }
            }
            CallNews::Ended(end) => {
                record_end(turn, position, *end);
                return Ok(());
            }
        }
    }
}

fn record_end(turn: &Turn, position: usize, CallEnd { outcome, edits, secrets, identity }: CallEnd) {
    turn.conversation.add_typed(secrets);
    let secrets = turn.conversation.secrets_kept_from_model();
    let stage = match outcome {
        CallOutcome::Done(mut result) => {
            hide_in_result(&mut result, |part| secrets.hide_known_in(part));
            if bulk::count_in(&result) > bulk::FEW || bulk::to_text(&result).len() > LARGEST_KEPT_RESULT {
                let is_error = result["isError"].take();
                result = text_result(&result_text(&result));
                result["isError"] = is_error;
            }
            Stage::Done(Json(result))
        }
        CallOutcome::Failed(cause) => Stage::Failed(cause),
        CallOutcome::Declined { note } => Stage::Declined(note),
        CallOutcome::Stopped { may_have_run: true } => Stage::Unfinished,
        CallOutcome::Stopped { may_have_run: false } => Stage::NotRun(STOPPED_FIRST.to_owned()),
    };
    turn.conversation.update_call(position, |call| {
        call.stage = stage;
        if let Some(tool) = &mut call.tool {
            tool.identity = identity;
        }
        call.edits = edits.map(|(arguments, sentence)| Edits { arguments: Json(arguments.into()), sentence });
    });
}
