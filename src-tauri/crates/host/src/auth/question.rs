//! The sign-in question. It stays up through denials, errors and closed tabs, until there are tokens or a no.

use std::sync::Arc;
use std::time::Duration;

use midcall_form::{Link, LinkModel};
use tokio::time::{Instant, sleep_until};

use super::attempt::Attempt;
use super::callback::{Page, Visit};
use super::provider::Provider;
use super::store::{Client, Record};
use super::{Account, SignInError};
use crate::api::{QuestionBody, SignInStage};
use crate::net::Challenge;
use crate::questions::{Asker, Kind, Pending, Question, Response};
use crate::runs::Run;
use crate::{ErrorCode, HostError, Result};

/// Enough to reset a password on the way.
const PATIENCE: Duration = Duration::from_secs(10 * 60);

struct Flow<'a> {
    account: &'a Arc<Account>,
    provider: Provider,
    link: LinkModel,
    scopes: Vec<String>,
    /// Tried once. Whatever goes wrong with it, the next try registers anew.
    saved_client: Option<Client>,
    attempt: Option<Attempt>,
    deadline: Instant,
}

enum Step {
    Answered(Response),
    Visited(Visit),
    TimedOut,
    SignedInElsewhere,
}

pub(super) async fn ask(account: Arc<Account>, challenge: Challenge, call: Option<Arc<Run>>) -> Result<()> {
    // A keyring that is away must not stop a new sign-in.
    let earlier = account.current().await.ok().and_then(|current| current.record);
    let before = account.last_read();
    let mut flow = Flow::prepare(&account, &challenge, earlier.as_deref()).await.map_err(unusable)?;
    let wish =
        if challenge.wants_more { "needs more access. Sign in again to grant it." } else { "needs you to sign in." };
    let message = format!("{} {wish}", account.server);
    let question = Question::own(message, Kind::Own(flow.body(SignInStage::Ready)));
    let asker = Asker::among(&account.server, call.into_iter().collect());
    let mut pending = account.shared.questions.ask(&asker, question).map_err(unusable)?;

    loop {
        let step = tokio::select! {
            response = pending.response() => Step::Answered(response),
            step = flow.browser_step() => step,
            () = account.signed_in_since(&before) => Step::SignedInElsewhere,
        };
        let stage = match step {
            Step::Answered(Response::Opened) => until_answered(flow.open(), &mut pending).await.map(Some),
            Step::Answered(_) => None,
            Step::Visited(visit) => until_answered(flow.receive(visit), &mut pending).await,
            Step::TimedOut => Some(Some(flow.fail(SignInError::TimedOut).await)),
            Step::SignedInElsewhere => Some(None),
        };
        match stage {
            Some(Some(stage)) => pending.show(flow.body(stage)),
            Some(None) => break,
            None => {
                let refusal = format!("{} {wish} You did not sign in.", account.server);
                return Err(HostError::new(ErrorCode::SignIn, refusal));
            }
        }
    }
    pending.fulfil();
    Ok(())
}

fn unusable(cause: impl ToString) -> HostError {
    HostError::new(ErrorCode::Connection, cause.to_string())
}

/// `None` if the person backs out first. Further presses of Sign in meanwhile count as the same one.
async fn until_answered<T>(work: impl Future<Output = T>, pending: &mut Pending) -> Option<T> {
    tokio::select! {
        biased;
        () = async { while matches!(pending.response().await, Response::Opened) {} } => None,
        outcome = work => Some(outcome),
    }
}

impl<'a> Flow<'a> {
    async fn prepare(
        account: &'a Arc<Account>,
        challenge: &Challenge,
        earlier: Option<&Record>,
    ) -> std::result::Result<Self, SignInError> {
        let provider =
            Provider::find(&account.url, challenge.header.as_deref()).await?.ok_or(SignInError::NotOffered)?;
        let settings = account.settings().await?;
        if let Some(earlier) = earlier
            && earlier.issuer != provider.issuer
            && settings.client_id.as_ref() == Some(&earlier.client.id)
        {
            return Err(SignInError::IssuerChanged { before: earlier.issuer.clone(), now: provider.issuer });
        }
        let earlier = earlier.filter(|earlier| earlier.issuer == provider.issuer);

        let mut scopes = earlier.map(|earlier| earlier.requested_scopes.clone()).unwrap_or_default();
        let mut add = |more: Vec<String>| {
            for scope in more {
                if !scopes.contains(&scope) {
                    scopes.push(scope);
                }
            }
        };
        add(if settings.scopes.is_empty() {
            provider.manager.select_initial_scopes(&[]).await
        } else {
            settings.scopes
        });
        if challenge.wants_more {
            add(challenge.scopes.clone());
        }
        if earlier.is_some() {
            add(account.store.wanted_scopes());
        }

        let link = Link::parse(&provider.metadata.authorization_endpoint).map_err(SignInError::UnfitLink)?.model;
        let saved_client = earlier.map(|earlier| earlier.client.clone());
        Ok(Self { account, provider, link, scopes, saved_client, attempt: None, deadline: Instant::now() })
    }

    fn body(&self, stage: SignInStage) -> QuestionBody {
        QuestionBody::SignIn { link: self.link.clone(), scopes: self.scopes.clone(), stage }
    }

    async fn browser_step(&mut self) -> Step {
        let Some(attempt) = &mut self.attempt else { return std::future::pending().await };
        tokio::select! {
            visit = attempt.callback.visit() => Step::Visited(visit),
            () = sleep_until(self.deadline) => Step::TimedOut,
        }
    }

    async fn open(&mut self) -> SignInStage {
        let attempt = match self.attempt.take() {
            Some(attempt) if !attempt.reuses_client => Ok(attempt),
            doubtful => self.replace(doubtful).await,
        };
        match attempt {
            Ok(attempt) => {
                let browser_problem = self.account.shared.browser.open(&attempt.page).err().map(|error| error.message);
                let url = self.attempt.insert(attempt).page.to_string();
                self.deadline = Instant::now() + PATIENCE;
                SignInStage::Waiting { url, browser_problem, stray_reply: false }
            }
            Err(error) => SignInStage::Failed { cause: error.to_string() },
        }
    }

    async fn replace(&mut self, mut old: Option<Attempt>) -> std::result::Result<Attempt, SignInError> {
        loop {
            if let Some(old) = old {
                old.callback.close().await;
            }
            let attempt =
                Attempt::begin(self.account, &mut self.provider, &self.scopes, self.saved_client.take()).await?;
            if !attempt.reuses_client || !attempt.is_turned_away().await {
                return Ok(attempt);
            }
            old = Some(attempt);
        }
    }

    /// `None` once signed in.
    async fn receive(&mut self, visit: Visit) -> Option<SignInStage> {
        let attempt = self.attempt.as_ref()?;
        // Any page can send the browser here, so a stranger's request must not end the sign-in.
        if !attempt.expects(&visit.query) {
            visit.show(Page::NotSignedIn("This reply has the wrong state, so it belongs to another sign-in.".into()));
            return Some(SignInStage::Waiting {
                url: attempt.page.to_string(),
                browser_problem: None,
                stray_reply: true,
            });
        }
        let outcome = match attempt.finish(&visit.query).await {
            Ok(record) => self.account.save(record).await,
            Err(error) if error.blames_client() && attempt.reuses_client => {
                visit.show(Page::NotSignedIn("Midcall had to register again. Go on in the new tab.".into()));
                return Some(self.open().await);
            }
            Err(error) => Err(error),
        };
        if let Err(error) = outcome {
            visit.show(Page::NotSignedIn(error.to_string()));
            return Some(self.fail(error).await);
        }
        visit.show(Page::SignedIn(format!("Midcall can now use {}.", self.account.server)));
        self.attempt.take()?.callback.close().await;
        None
    }

    async fn fail(&mut self, error: SignInError) -> SignInStage {
        if let Some(attempt) = self.attempt.take() {
            attempt.callback.close().await;
        }
        SignInStage::Failed { cause: error.to_string() }
    }
}
