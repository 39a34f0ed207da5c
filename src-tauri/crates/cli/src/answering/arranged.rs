//! The answers that were arranged before the call: by a flag, a script or a handler.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use midcall_form::Draft;
use midcall_host::Host;
use midcall_host::api::{Answer, QuestionBody, QuestionView};
use serde_json::{Value, json};

use super::handler::Handler;
use super::script::{Entry, Script};
use crate::exit::{Result, Status};
use crate::gateway::seconds;
use crate::placeholders::Placeholders;
use crate::question::is_an_agents;
use crate::terminal;

const UNREVIEWED: &str = "Declined, as nobody is here to review it. --yes lets tools run unreviewed.";
const NO_TERMINAL: &str = "Declined, as there is no terminal to ask at. Use --answers, --handler or --on-ask.";

#[derive(Args)]
pub(crate) struct AnswerArgs {
    /// Answer every question in one way
    #[arg(long, value_name = "HOW", conflicts_with_all = ["answers", "handler"])]
    on_ask: Option<OnAsk>,
    /// Answer from a JSON array of {"action", "content", "expect"}, in order; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "handler")]
    pub(crate) answers: Option<PathBuf>,
    /// Run this for each question, with its params on stdin. It prints {"action", "content"}
    #[arg(long, value_name = "PROGRAM")]
    handler: Option<String>,
    /// How long the handler may take for one question
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "120", requires = "handler")]
    handler_timeout: Duration,
    #[command(flatten)]
    pub(crate) placeholders: Placeholders,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum OnAsk {
    /// Submit each form untouched, and decline links
    Defaults,
    Decline,
    Cancel,
}

pub(super) enum Source {
    Terminal,
    Flag(OnAsk),
    Script(Script),
    Handler(Handler),
    Nobody,
}

/// Why a question gets no answer, what is sent in its place, and the status that this gives the command.
pub(super) struct Miss {
    pub(super) sent: Answer,
    pub(super) why: String,
    pub(super) status: Status,
}

impl Miss {
    fn declined(why: &str) -> Self {
        Self { sent: Answer::Decline, why: why.to_owned(), status: Status::Unanswered }
    }

    fn cancelled(cause: impl std::fmt::Display) -> Self {
        Self { sent: Answer::Cancel, why: format!("Cancelled, as {cause}"), status: Status::Unanswered }
    }
}

impl Source {
    pub(super) fn new(args: &AnswerArgs) -> Result<Self> {
        Ok(match (&args.answers, &args.handler, args.on_ask) {
            (Some(path), ..) => Self::Script(Script::read(path, args.placeholders)?),
            (_, Some(program), _) => Self::Handler(Handler::find(program, args.handler_timeout)?),
            (.., Some(how)) => Self::Flag(how),
            _ if terminal::is_attended() => Self::Terminal,
            _ => Self::Nobody,
        })
    }

    /// What to call its answer, in a message about one that is not valid.
    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Script(_) => "scripted answer",
            Self::Handler(_) => "handler's answer",
            _ => "untouched form",
        }
    }

    /// `earlier` is the status of the first question that got no answer, if there was one.
    pub(super) async fn answer(
        &mut self,
        host: &Host,
        question: &QuestionView,
        earlier: Option<Status>,
    ) -> std::result::Result<Answer, Miss> {
        let body = &question.body;
        // A script is written for a tool's or an agent's questions. An answer to one of those must not pass a review.
        let is_a_review = matches!(body, QuestionBody::Review { .. });
        let given = match self {
            _ if matches!(body, QuestionBody::SwitchProtocol { .. }) => return Ok(Answer::Decline),
            Self::Nobody | Self::Flag(OnAsk::Defaults) | Self::Handler(_) if is_a_review => {
                return Err(Miss::declined(UNREVIEWED));
            }
            _ if is_a_review && !is_an_agents(question) => return Err(Miss::declined(UNREVIEWED)),
            Self::Nobody => return Err(Miss::declined(NO_TERMINAL)),
            Self::Flag(OnAsk::Decline) => Answer::Decline,
            Self::Flag(OnAsk::Cancel) => Answer::Cancel,
            Self::Flag(OnAsk::Defaults) | Self::Terminal => return untouched(body),
            // The rest was written for a call that went another way.
            Self::Script(_) | Self::Handler(_) if earlier.is_some() => {
                return Err(Miss::cancelled("an earlier question went unanswered."));
            }
            Self::Script(script) => {
                let entry = script.take().ok_or_else(|| Miss::cancelled("--answers has no answer left for it."))?;
                if_expected(entry, host, question)?
            }
            Self::Handler(handler) => {
                let params = host.question_params(question.id);
                let params = params.ok_or_else(|| Miss::cancelled("the question was withdrawn."))?;
                handler.ask(&params).await.map_err(Miss::cancelled)?
            }
        };
        match (given, body) {
            (Answer::Content(content), QuestionBody::Link { .. }) if content == json!({}) => Ok(Answer::Open),
            (Answer::Content(_), QuestionBody::Link { .. }) => Err(Miss {
                status: Status::Unexpected,
                ..Miss::cancelled("the answer has content, and this is a link.")
            }),
            (given, _) => Ok(given),
        }
    }
}

fn if_expected(entry: Entry, host: &Host, question: &QuestionView) -> std::result::Result<Answer, Miss> {
    let Some(expectation) = entry.expectation else { return Ok(entry.answer) };
    let mut params: Value =
        host.question_params(question.id).and_then(|params| serde_json::from_str(&params).ok()).unwrap_or_default();
    let schema = params.get_mut("requestedSchema").map(Value::take).unwrap_or_default();
    let Some(differences) = expectation.differences(question, schema) else { return Ok(entry.answer) };
    let cause = format!("answer {} expects another question:{differences}", entry.number);
    Err(Miss { status: Status::Unexpected, ..Miss::cancelled(cause) })
}

fn untouched(body: &QuestionBody) -> std::result::Result<Answer, Miss> {
    match body {
        QuestionBody::Form { .. } => Ok(Answer::Submit { draft: Draft::default() }),
        QuestionBody::MissingPanel { .. } => Err(Miss::declined("Declined. Use the app, or --answers.")),
        _ => Ok(Answer::Decline),
    }
}
