//! Decides who answers each question, sends the answer, and deals with one that the host turns down.

mod arranged;
mod expectation;
mod handler;
mod script;
mod watcher;

use std::time::Duration;

use midcall_form::FieldMessage;
use midcall_host::api::{
    Answer, AnsweredBy, Attempt, FormRef, Keep, QuestionBody, QuestionId, QuestionView, Request, Returned,
};
use midcall_host::{ErrorCode, Host};

pub(crate) use self::arranged::AnswerArgs;
use self::arranged::{Miss, Source};
pub(crate) use self::watcher::{Subject, Watcher};
use crate::exit::{Failure, Result, Status};
use crate::login::{self, Occasion};
use crate::output::{by_field, note};
use crate::question::{introduce, is_opened_link, needs_panel, setback};
use crate::terminal;

/// How many more rounds a server gets to finish in, once a question has gone unanswered.
const ROUNDS_AFTER_UNANSWERED: usize = 10;
/// `--on-ask` and a handler never run out of answers, so a server that never stops asking needs an end.
const ROUNDS_BY_FLAG: usize = 1000;
const PAUSE_STEP: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// The first question that got no answer.
#[derive(Clone, Copy)]
struct Missed {
    round: usize,
    status: Status,
}

pub(crate) struct Answerer {
    source: Source,
    missed: Option<Missed>,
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
        Ok(Self {
            source: Source::new(args)?,
            missed: None,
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
        if let Some(missed) = self.missed {
            return missed.status;
        }
        let Source::Script(script) = &self.source else { return status };
        let Some(leftovers) = script.leftovers() else { return status };
        note(&leftovers);
        // A call that failed could not get to its later questions.
        if status == Status::Done { Status::Unexpected } else { status }
    }

    /// The status for a question that was not the expected one, which explains whatever failed after it.
    pub(crate) fn unexpected(&self) -> Option<Status> {
        self.missed.map(|missed| missed.status).filter(|status| *status == Status::Unexpected)
    }

    pub(crate) fn who(&self) -> AnsweredBy {
        match self.source {
            Source::Terminal => AnsweredBy::Person,
            Source::Flag(_) | Source::Script(_) | Source::Handler(_) => AnsweredBy::Script,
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
        let out_of_rounds = match self.missed {
            Some(first) => round > first.round + ROUNDS_AFTER_UNANSWERED,
            None => matches!(self.source, Source::Flag(_) | Source::Handler(_)) && round > ROUNDS_BY_FLAG,
        };
        if out_of_rounds {
            let message = format!("{} keeps asking, so the call was stopped.", question.server);
            return Err(Failure::new(self.unexpected().unwrap_or(Status::Unanswered), message));
        }
        let shown = (question.id, question.attempt);
        if self.introduced.replace(shown) == Some(shown) {
            return Ok(());
        }
        self.errors.clear();
        if let Some(message) = setback(question) {
            if !self.at_terminal() {
                let message = format!("{message}\nIt was not sent again, and the call was stopped.");
                return Err(Failure::new(self.unexpected().unwrap_or(Status::Failed), message));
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
        match self.source.answer(host, question, self.missed.map(|missed| missed.status)).await {
            Ok(answer) => Ok(answer),
            Err(Miss { sent, why, status }) => {
                note(&why);
                self.missed.get_or_insert(Missed { round, status });
                Ok(sent)
            }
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
                let what = self.source.noun();
                let why = if error.fields.is_empty() { format!(" {}", error.message) } else { by_field(&error.fields) };
                note(&format!("Cancelled, as the {what} is not valid:{why}"));
                self.missed.get_or_insert(Missed { round: watcher.rounds, status: Status::Unanswered });
                watcher.remove(id);
                // Fails only if the question was withdrawn meanwhile.
                let _ = host.dispatch(Request::Answer { id, attempt, answer: Answer::Cancel }).await;
            }
            (Err(error), ..) => return Err(error.into()),
        }
        Ok(())
    }
}
