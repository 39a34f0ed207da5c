//! `midcall login` and `logout`, and the sign-in question wherever a command meets it.

use std::pin::pin;
use std::time::Duration;

use midcall_host::Subscription;
use midcall_host::api::{Answer, Event, QuestionBody, QuestionView, Request, SignInStage, SignInState, SignedOut};
use midcall_host::{ErrorCode, Host, HostError};

use crate::connection::{ServerArgs, with_host};
use crate::exit::{Failure, Result, Status};
use crate::output::{note, styled_note};
use crate::question::link_lines;
use crate::terminal;

/// With nobody watching, how long the right reply may trail a wrong one.
const AFTER_STRAY_REPLY: Duration = Duration::from_secs(5);
const STRAY_REPLY: &str = "A reply was rejected, because its state does not belong to this sign-in.";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Occasion {
    /// Typing the command was the consent, and typing it again is the retry.
    Login,
    /// Another command needs it, and a person is at the terminal.
    OnTheWay,
}

pub(crate) async fn login(args: ServerArgs) -> Result<Status> {
    with_host(async |host, signals| {
        let work = async {
            match host.connect(&args.server, args.protocol).await {
                Err(error) if matches!(error.code, ErrorCode::UnknownServer | ErrorCode::Config) => Err(error.into()),
                // If signing in cannot mend it, the same error comes again.
                _ => sign_in(host, &args.server, Occasion::Login).await,
            }
        };
        signals.interrupt(work).await?;
        let Some(Event::Snapshot { servers, keyring, .. }) = host.subscribe().recv().await else {
            return Ok(Status::Done);
        };
        if let Some(trouble) = keyring.filter(|trouble| !trouble.in_memory.is_empty()) {
            return Err(Failure::failed(format!("The sign-in worked, but cannot be kept. {}", trouble.message)));
        }
        let scopes = match servers.into_iter().next().and_then(|server| server.sign_in) {
            Some(SignInState::SignedIn { scopes, .. }) if !scopes.is_empty() => {
                format!(" Scopes: {}", scopes.join(" "))
            }
            _ => String::new(),
        };
        note(&format!("Signed in to {}.{scopes}", args.server));
        Ok(Status::Done)
    })
    .await
}

pub(crate) async fn logout(server: &str) -> Result<Status> {
    with_host(async |host, signals| {
        match signals.interrupt(host.sign_out(server)).await? {
            SignedOut::WasNotSignedIn => note(&format!("You were not signed in to {server}.")),
            SignedOut::Forgotten { warning } => {
                note(&format!("Signed out of {server}."));
                warning.iter().for_each(|warning| note(warning));
            }
        }
        Ok(Status::Done)
    })
    .await
}

/// Connects for another command. `may_ask` says whether a person is there to sign in, should the server need that.
pub(crate) async fn connect(host: &Host, args: &ServerArgs, may_ask: bool) -> Result<()> {
    match host.connect(&args.server, args.protocol).await {
        Ok(_) => Ok(()),
        Err(error) if error.code != ErrorCode::SignIn => Err(error.into()),
        Err(_) if may_ask => sign_in(host, &args.server, Occasion::OnTheWay).await,
        Err(error) => Err(run_login_first(&args.server, &error.message)),
    }
}

/// For a command that has nobody to ask.
pub(crate) fn run_login_first(server: &str, why: &str) -> Failure {
    Failure::new(
        Status::Unanswered,
        format!("{why} Run `{}` first.", midcall_host::shell::midcall("login", &[server], &[])),
    )
}

async fn sign_in(host: &Host, server: &str, occasion: Occasion) -> Result<()> {
    let mut signing_in = pin!(host.dispatch(Request::SignIn { name: server.to_owned() }));
    tokio::select! {
        outcome = &mut signing_in => outcome?,
        answered = see_through(host, occasion) => {
            answered?;
            signing_in.await?
        }
    };
    Ok(())
}

/// Returns when the sign-in question has ended. A command has one server, and so one such question at a time.
pub(crate) async fn see_through(host: &Host, occasion: Occasion) -> Result<()> {
    let mut events = host.subscribe();
    let mut shown = next_stage(&mut events, &None).await;
    while let Some(question) = &shown {
        shown = tokio::select! {
            biased;
            next = next_stage(&mut events, &shown) => next,
            answer = choose(question, occasion) => {
                send(host, question, answer?, occasion).await?;
                next_stage(&mut events, &shown).await
            }
        };
    }
    Ok(())
}

/// `None` once the `shown` question has ended.
async fn next_stage(events: &mut Subscription, shown: &Option<QuestionView>) -> Option<QuestionView> {
    let is_gone_from =
        |all: &[QuestionView]| shown.as_ref().is_some_and(|shown| all.iter().all(|it| it.id != shown.id));
    loop {
        let questions = match events.recv().await? {
            Event::Snapshot { questions, .. } if is_gone_from(&questions) => return None,
            Event::Snapshot { questions, .. } => questions,
            Event::Question { question } => vec![question],
            Event::QuestionEnded { ended } if shown.as_ref().is_some_and(|shown| shown.id == ended.id) => return None,
            _ => continue,
        };
        if let Some(question) =
            questions.into_iter().find(|question| matches!(question.body, QuestionBody::SignIn { .. }))
        {
            return Some(question);
        }
    }
}

async fn choose(question: &QuestionView, occasion: Occasion) -> Result<Answer> {
    let QuestionBody::SignIn { link, scopes, stage } = &question.body else { return Ok(Answer::Cancel) };
    match stage {
        SignInStage::Ready if occasion == Occasion::Login => Ok(Answer::Open),
        SignInStage::Ready => {
            note(&format!("Midcall: {}", question.message));
            styled_note(&link_lines(link).join("\n"));
            if !scopes.is_empty() {
                note(&format!("  Scopes: {}", scopes.join(" ")));
            }
            terminal::open_or_cancel("It opens in your browser. Midcall does not see your password.", "Sign in").await
        }
        SignInStage::Waiting { url, browser_problem, stray_reply, .. } => {
            browser_problem.iter().for_each(|problem| note(problem));
            note(&if *stray_reply { STRAY_REPLY.to_owned() } else { format!("Sign in on this page:\n{url}") });
            if terminal::is_attended() {
                return terminal::open_or_cancel(
                    &format!("Waiting for you to finish on {}", link.domain),
                    "Open again",
                )
                .await;
            }
            if !stray_reply {
                std::future::pending::<()>().await;
            }
            tokio::time::sleep(AFTER_STRAY_REPLY).await;
            Err(Failure::failed("Not signed in, as no reply came with the right state."))
        }
        SignInStage::Failed { cause, .. } if occasion == Occasion::Login => {
            Err(Failure::failed(format!("Not signed in. {cause}")))
        }
        SignInStage::Failed { cause, .. } => {
            note(cause);
            terminal::open_or_cancel("You can try again.", "Sign in").await
        }
    }
}

async fn send(host: &Host, question: &QuestionView, answer: Answer, occasion: Occasion) -> Result<()> {
    if !matches!(answer, Answer::Open) {
        let status = if occasion == Occasion::Login { Status::Failed } else { Status::Unanswered };
        return Err(Failure::new(status, format!("Not signed in to {}, as you cancelled.", question.server)));
    }
    match host.dispatch(Request::Answer { id: question.id, attempt: question.attempt, answer }).await {
        // It ended just now, and an event says so.
        Ok(_) | Err(HostError { code: ErrorCode::Gone, .. }) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
