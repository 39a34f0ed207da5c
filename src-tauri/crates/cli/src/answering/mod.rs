//! Decides who answers each question, sends the answer, and deals with one that the host turns down.

mod script;
mod watcher;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use midcall_form::{Draft, FieldMessage};
use midcall_host::api::{
    Answer, AnsweredBy, Attempt, FormRef, Keep, QuestionBody, QuestionId, QuestionView, Request, Returned,
};
use midcall_host::{ErrorCode, Host};

use self::script::Script;
pub(crate) use self::watcher::{Subject, Watcher};
use crate::exit::{Failure, Result, Status};
use crate::login::{self, Occasion};
use crate::output::{by_field, note};
use crate::question::{introduce, is_an_agents, is_opened_link, needs_panel, setback};
use crate::terminal;

/// How many more rounds a server gets to finish in, once a question has gone unanswered.
const ROUNDS_AFTER_UNANSWERED: usize = 10;
/// `--on-ask` never runs out of answers, so a server that never stops asking needs an end.
const ROUNDS_BY_FLAG: usize = 1000;
const UNREVIEWED: &str = "Declined, as nobody is here to review it. --yes lets tools run unreviewed.";
const PAUSE_STEP: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub(crate) struct AnswerArgs {
    /// Answer every question in one way
    #[arg(long, value_name = "HOW", conflicts_with = "answers")]
    on_ask: Option<OnAsk>,
    /// Answer from a JSON array of {"action", "content"}, in order; - is stdin
    #[arg(long, value_name = "FILE")]
    pub(crate) answers: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum OnAsk {
    /// Submit each form untouched, and decline links
    Defaults,
    Decline,
    Cancel,
}

enum Source {
    Terminal,
    Flag(OnAsk),
    Script(Script),
    Nobody,
}

pub(crate) struct Answerer {
    source: Source,
    /// The round in which a question first went unanswered.
    unanswered_in: Option<usize>,
    introduced: Option<(QuestionId, Attempt)>,
    /// Why the host turned down the person's last answer.
    errors: Vec<FieldMessage>,
    /// What the person asked for with the answer that is about to be sent.
    keep: Keep,
    /// How long to give an opened page before asking the server whether it is done.
    pause: Duration,
}

impl Answerer {
    pub(crate) fn new(args: &AnswerArgs) -> Result<Self> {
        let source = match (&args.answers, args.on_ask) {
            (Some(path), _) => Source::Script(Script::read(path)?),
            (None, Some(how)) => Source::Flag(how),
            _ if terminal::is_attended() => Source::Terminal,
            _ => Source::Nobody,
        };
        Ok(Self {
            source,
            unanswered_in: None,
            introduced: None,
            errors: Vec::new(),
            keep: Keep::default(),
            pause: PAUSE_STEP,
        })
    }

    /// Answers questions until the call or the turn ends. After an error it is still running.
    pub(crate) async fn see_through<S: Subject>(&mut self, host: &Host, watcher: &mut Watcher<S>) -> Result<S::End> {
        loop {
            watcher.catch_up();
            watcher.tell();
            if let Some(end) = watcher.ended.take() {
                if watcher.current().is_some_and(|question| !is_opened_link(question)) {
                    note("A question was withdrawn, as its call has ended.");
                }
                return Ok(end);
            }
            let Some(question) = watcher.current().cloned() else {
                watcher.advance().await?;
                continue;
            };
            if matches!(question.body, QuestionBody::SignIn { .. }) {
                self.sign_in(host, watcher, &question).await?;
                continue;
            }
            let round = watcher.rounds;
            self.begin(&question, round)?;
            // Dropping the prompt is what takes it off the screen. Sending stays outside, where nothing drops it.
            let answer = tokio::select! {
                biased;
                answer = self.decide(host, &question, round) => answer?,
                moved_on = watcher.moved_on_from(&question) => {
                    moved_on?;
                    continue;
                }
            };
            self.send(host, watcher, &question, answer).await?;
        }
    }

    /// The status of the whole command, given that of its call.
    pub(crate) fn finish(self, status: Status) -> Status {
        if self.unanswered_in.is_some() {
            return Status::Unanswered;
        }
        if let Source::Script(script) = &self.source {
            script.tell_of_leftovers();
        }
        status
    }

    pub(crate) fn who(&self) -> AnsweredBy {
        match self.source {
            Source::Terminal => AnsweredBy::Person,
            Source::Flag(_) | Source::Script(_) => AnsweredBy::Script,
            Source::Nobody => AnsweredBy::Nobody,
        }
    }

    pub(crate) fn at_terminal(&self) -> bool {
        matches!(self.source, Source::Terminal)
    }

    /// No script or flag opens a browser for a sign-in, and it uses up no scripted answer.
    async fn sign_in(&self, host: &Host, watcher: &mut Watcher<impl Subject>, question: &QuestionView) -> Result<()> {
        if !self.at_terminal() {
            return Err(login::run_login_first(&question.server, &question.message));
        }
        tokio::select! {
            outcome = login::see_through(host, Occasion::OnTheWay) => outcome?,
            moved_on = watcher.moved_on_from(question) => return moved_on,
        }
        watcher.remove(question.id);
        Ok(())
    }

    fn begin(&mut self, question: &QuestionView, round: usize) -> Result<()> {
        let out_of_rounds = match self.unanswered_in {
            Some(first) => round > first + ROUNDS_AFTER_UNANSWERED,
            None => matches!(self.source, Source::Flag(_)) && round > ROUNDS_BY_FLAG,
        };
        if out_of_rounds {
            let message = format!("{} keeps asking, so the call was stopped.", question.server);
            return Err(Failure::new(Status::Unanswered, message));
        }
        let shown = (question.id, question.attempt);
        if self.introduced.replace(shown) == Some(shown) {
            return Ok(());
        }
        self.errors.clear();
        if let Some(message) = setback(question) {
            if !self.at_terminal() {
                return Err(Failure::failed(format!("{message}\nIt was not sent again, and the call was stopped.")));
            }
            note(&message);
        }
        if !is_opened_link(question) {
            introduce(question);
        }
        Ok(())
    }

    /// After an answer that may have arrived, no run of Enters sends another.
    async fn decide(&mut self, host: &Host, question: &QuestionView, round: usize) -> Result<Answer> {
        let mut question = question.clone();
        loop {
            let answer = self.choose(host, &question, round).await?;
            let is_unsure = matches!(question.returned, Some(Returned::Unsure { .. }));
            if !is_unsure
                || !matches!(answer, Answer::Submit { .. } | Answer::Continue)
                || terminal::send_again().await?
            {
                return Ok(answer);
            }
            if let (Answer::Submit { draft: edited }, QuestionBody::Form { draft, .. }) = (answer, &mut question.body) {
                *draft = edited;
            }
        }
    }

    async fn choose(&mut self, host: &Host, question: &QuestionView, round: usize) -> Result<Answer> {
        let body = &question.body;
        if let QuestionBody::MissingPanel { handler_type, .. } = body {
            note(&needs_panel(handler_type));
        }
        if self.at_terminal() {
            match body {
                QuestionBody::Form { form, draft } => {
                    let asking = terminal::Form {
                        host,
                        form: FormRef::Question { id: question.id },
                        model: form,
                        draft: draft.clone(),
                        memory: question.memory.clone().unwrap_or_default(),
                        keep: &mut self.keep,
                    };
                    let walk = if setback(question).is_some() { terminal::Walk::None } else { terminal::Walk::Every };
                    return asking.ask(&self.errors, walk).await;
                }
                QuestionBody::Review { form, draft, terms, .. } => {
                    let (form, model, draft) = (FormRef::Question { id: question.id }, form, draft.clone());
                    let asking =
                        terminal::Form { host, form, model, draft, memory: Default::default(), keep: &mut self.keep };
                    return asking.review_call(&self.errors, *terms).await;
                }
                QuestionBody::SwitchProtocol { to } => return terminal::switch_protocol(*to).await,
                QuestionBody::SignIn { .. } => {}
                QuestionBody::Link { opened: false, .. } => return terminal::consent().await,
                QuestionBody::Link { link, opened: true } => return terminal::wait_for_page(link).await,
                QuestionBody::MissingPanel { .. } => return terminal::without_panel().await,
            }
        }
        if is_opened_link(question) {
            tokio::time::sleep(self.pause).await;
            self.pause = LONGEST_PAUSE.min(self.pause + PAUSE_STEP);
            return Ok(Answer::Continue);
        }
        Ok(self.unattended(question).unwrap_or_else(|(answer, why)| {
            note(why);
            self.unanswered_in.get_or_insert(round);
            answer
        }))
    }

    /// The answer that was arranged beforehand, or else what to send in its place and why.
    fn unattended(&mut self, question: &QuestionView) -> std::result::Result<Answer, (Answer, &'static str)> {
        let body = &question.body;
        // A script is written for a tool's or an agent's questions. An answer to one of those must not pass a review.
        let is_a_review = matches!(body, QuestionBody::Review { .. });
        let content = match &mut self.source {
            _ if matches!(body, QuestionBody::SwitchProtocol { .. }) => return Ok(Answer::Decline),
            Source::Nobody | Source::Flag(OnAsk::Defaults) if is_a_review => return Err((Answer::Decline, UNREVIEWED)),
            _ if is_a_review && !is_an_agents(question) => return Err((Answer::Decline, UNREVIEWED)),
            Source::Nobody => {
                return Err((
                    Answer::Decline,
                    "Declined, as there is no terminal to ask at. Use --answers or --on-ask.",
                ));
            }
            Source::Flag(OnAsk::Decline) => return Ok(Answer::Decline),
            Source::Flag(OnAsk::Cancel) => return Ok(Answer::Cancel),
            Source::Flag(OnAsk::Defaults) | Source::Terminal => None,
            // The rest of the script was written for a call that went another way.
            Source::Script(_) if self.unanswered_in.is_some() => {
                return Err((Answer::Cancel, "Cancelled, as an earlier question went unanswered."));
            }
            Source::Script(script) => match script.take() {
                Some(Answer::Content(content)) => Some(content),
                Some(refusal) => return Ok(refusal),
                None => return Err((Answer::Cancel, "Cancelled, as --answers has no answer left for it.")),
            },
        };
        match (body, content) {
            (
                QuestionBody::Form { .. } | QuestionBody::MissingPanel { .. } | QuestionBody::Review { .. },
                Some(content),
            ) => Ok(Answer::Content(content)),
            (QuestionBody::Form { .. }, None) => Ok(Answer::Submit { draft: Draft::default() }),
            (QuestionBody::Link { .. }, Some(_)) => Ok(Answer::Open),
            (QuestionBody::Link { .. } | QuestionBody::Review { .. }, None)
            | (QuestionBody::SwitchProtocol { .. }, _) => Ok(Answer::Decline),
            (QuestionBody::SignIn { .. }, _) => Ok(Answer::Cancel),
            (QuestionBody::MissingPanel { .. }, None) => Err((Answer::Decline, "Declined. Use the app, or --answers.")),
        }
    }

    async fn send(
        &mut self,
        host: &Host,
        watcher: &mut Watcher<impl Subject>,
        question: &QuestionView,
        answer: Answer,
    ) -> Result<()> {
        let (id, attempt) = (question.id, question.attempt);
        let keep = std::mem::take(&mut self.keep);
        let sent = host.dispatch(Request::AnswerAndKeep { id, attempt, answer: answer.clone(), keep }).await;
        match (sent, answer, watcher.body(id)) {
            (Ok(_), Answer::Open, Some(QuestionBody::Link { opened, .. })) => {
                *opened = true;
                note("Opened in your browser.");
            }
            (Ok(_), ..) => watcher.remove(id),
            // It was withdrawn just now, and an event will say why.
            (Err(error), ..) if error.code == ErrorCode::Gone => watcher.remove(id),
            (Err(error), answer, body) if self.at_terminal() => {
                if let (
                    Answer::Submit { draft: submitted },
                    Some(QuestionBody::Form { draft, .. } | QuestionBody::Review { draft, .. }),
                ) = (answer, body)
                {
                    *draft = submitted;
                }
                if error.fields.is_empty() {
                    note(&error.message);
                }
                self.errors = error.fields;
            }
            (Err(error), ..) if error.code == ErrorCode::Invalid => {
                let what = if matches!(self.source, Source::Script(_)) { "scripted answer" } else { "untouched form" };
                let why = if error.fields.is_empty() { format!(" {}", error.message) } else { by_field(&error.fields) };
                note(&format!("Cancelled, as the {what} is not valid:{why}"));
                self.unanswered_in.get_or_insert(watcher.rounds);
                watcher.remove(id);
                // Fails only if the question was withdrawn meanwhile.
                let _ = host.dispatch(Request::Answer { id, attempt, answer: Answer::Cancel }).await;
            }
            (Err(error), ..) => return Err(error.into()),
        }
        Ok(())
    }
}
