//! One sign-in, from finding the provider to the tokens, through as many trips to the browser as that takes.

use std::sync::Arc;
use std::time::Duration;

use midcall_form::{Link, LinkModel};
use tokio::time::{Instant, sleep_until};

use super::attempt::Attempt;
use super::callback::{Page, Visit};
use super::error::Result;
use super::provider::Provider;
use super::store::{Client, Record};
use super::wish::Wish;
use super::{Account, SignInError, client};
use crate::api::{QuestionBody, SignInStage};
use crate::config::OAuth;
use crate::net::Challenge;

/// Enough to reset a password on the way.
const PATIENCE: Duration = Duration::from_secs(10 * 60);
/// The person is signed in by then, and only the refresh token is at stake.
const CONSENT_PATIENCE: Duration = Duration::from_secs(2 * 60);

pub(super) struct Flow<'a> {
    account: &'a Arc<Account>,
    settings: OAuth,
    provider: Provider,
    link: LinkModel,
    first_wish: Wish,
    wish: Wish,
    /// Tried once. Whatever goes wrong with it, the next try registers anew.
    saved_client: Option<Client>,
    consent_was_in_vain: bool,
    /// There are tokens, and the trip that is under way is for a refresh token.
    pub(super) is_signed_in: bool,
    attempt: Option<Attempt>,
    deadline: Instant,
}

impl<'a> Flow<'a> {
    pub(super) async fn prepare(
        account: &'a Arc<Account>,
        challenge: &Challenge,
        earlier: Option<&Record>,
    ) -> Result<Self> {
        let settings = account.settings().await?;
        let absent = if account.was_challenged() { SignInError::NotOffered } else { SignInError::NotAskedFor };
        let provider = Provider::find(&account.url, challenge, &settings).await?.ok_or(absent)?;
        if let Some(earlier) = earlier
            && !provider.gave(earlier)
            && settings.client_id.as_ref() == Some(&earlier.client.id)
        {
            let (before, now) = if earlier.issuer == provider.issuer {
                (earlier.token_endpoint.clone(), provider.token_endpoint.into())
            } else {
                (earlier.issuer.clone(), provider.issuer)
            };
            return Err(SignInError::IssuerChanged { before, now });
        }
        let earlier = earlier.filter(|earlier| provider.gave(earlier));
        let mut more = if challenge.wants_more { challenge.scopes.clone() } else { Vec::new() };
        more.extend(earlier.iter().flat_map(|_| account.store.wanted_scopes()));
        let wish = Wish::new(&provider, &settings, earlier.map_or(&[], |it| &it.requested_scopes), &more);
        Ok(Self {
            account,
            link: Link::parse(provider.page.as_str()).map_err(SignInError::UnfitLink)?.model,
            settings,
            provider,
            first_wish: wish.clone(),
            wish,
            saved_client: earlier.map(|earlier| earlier.client.clone()),
            consent_was_in_vain: earlier.is_some_and(|earlier| earlier.consent_was_in_vain),
            is_signed_in: false,
            attempt: None,
            deadline: Instant::now(),
        })
    }

    pub(super) fn body(&self, stage: SignInStage) -> QuestionBody {
        QuestionBody::SignIn { link: self.link.clone(), scopes: self.wish.scopes.clone(), stage }
    }

    /// `None` when the time is up. Safe to cancel.
    pub(super) async fn visit(&mut self) -> Option<Visit> {
        let Some(attempt) = &mut self.attempt else { return std::future::pending().await };
        tokio::select! {
            visit = attempt.callback.visit() => Some(visit),
            () = sleep_until(self.deadline) => None,
        }
    }

    pub(super) async fn open(&mut self) -> SignInStage {
        let attempt = match self.attempt.take() {
            Some(attempt) if !attempt.reuses_client => Ok(attempt),
            doubtful => self.replace(doubtful).await,
        };
        match attempt {
            Ok(attempt) => {
                let problem = self.account.shared.browser.open(&attempt.page).err().map(|error| error.message);
                self.wait_for(attempt, problem)
            }
            Err(error) => self.fail(&error).await,
        }
    }

    fn wait_for(&mut self, attempt: Attempt, browser_problem: Option<String>) -> SignInStage {
        self.deadline = Instant::now() + if self.is_signed_in { CONSENT_PATIENCE } else { PATIENCE };
        let (url, redirect_uri) = (attempt.page.to_string(), attempt.callback.uri.clone());
        self.attempt = Some(attempt);
        SignInStage::Waiting { url, redirect_uri, browser_problem, stray_reply: false }
    }

    async fn replace(&mut self, mut old: Option<Attempt>) -> Result<Attempt> {
        loop {
            if let Some(old) = old {
                old.callback.close().await;
            }
            let saved = self.saved_client.take();
            let chosen = client::choose(&self.provider, &self.settings, &mut self.wish, saved).await?;
            let attempt = Attempt::begin(&self.provider, chosen, &self.wish);
            if !attempt.reuses_client || !attempt.is_turned_away().await {
                return Ok(attempt);
            }
            old = Some(attempt);
        }
    }

    /// `None` once it is over, with tokens.
    pub(super) async fn receive(&mut self, visit: Visit) -> Option<SignInStage> {
        let attempt = self.attempt.as_ref()?;
        // Any page can send the browser here, so a stranger's request must not end the sign-in.
        if !attempt.expects(&visit.query) {
            visit.show(Page::NotSignedIn("This reply has the wrong state, so it belongs to another sign-in.".into()));
            let (url, redirect_uri) = (attempt.page.to_string(), attempt.callback.uri.clone());
            return Some(SignInStage::Waiting { url, redirect_uri, browser_problem: None, stray_reply: true });
        }
        let reuses_client = attempt.reuses_client;
        let outcome = match attempt.finish(&visit.query, &self.provider, &self.settings).await {
            Ok(record) => self.keep(record).await,
            Err(error) => Err(error),
        };
        match outcome {
            Ok(Kept::ForNow) => return self.go_again(visit),
            Ok(Kept::ForGood) => {}
            Err(_) if self.is_signed_in => {}
            Err(error) if error.blames_client() && reuses_client => {
                visit.show(Page::NotSignedIn("Midcall had to register again. Go on in the new tab.".into()));
                return Some(self.open().await);
            }
            Err(SignInError::ScopeRefused(_)) if self.wish.drop_offline_scope() => return self.go_again(visit),
            Err(error) => {
                visit.show(Page::NotSignedIn(self.account.masked(&error.to_string())));
                return Some(self.fail(&error).await);
            }
        }
        visit.show(Page::SignedIn(format!("Midcall can now use {}.", self.account.server)));
        self.attempt.take()?.callback.close().await;
        None
    }

    async fn keep(&mut self, mut record: Record) -> Result<Kept> {
        let needs_consent = self.wish.needs_consent_page(&record);
        let has_refresh_token = record.tokens.as_ref().is_some_and(|tokens| tokens.refresh.is_some());
        record.consent_was_in_vain = !has_refresh_token && (needs_consent || self.is_signed_in);
        self.account.save(record).await?;
        if !needs_consent || self.consent_was_in_vain {
            return Ok(Kept::ForGood);
        }
        self.is_signed_in = true;
        self.wish.ask_for_consent_page();
        Ok(Kept::ForNow)
    }

    fn go_again(&mut self, visit: Visit) -> Option<SignInStage> {
        let attempt = self.attempt.take()?.again(&self.provider, &self.wish);
        visit.show(Page::Next(attempt.page.clone()));
        Some(self.wait_for(attempt, None))
    }

    pub(super) async fn fail(&mut self, error: &SignInError) -> SignInStage {
        if let Some(attempt) = self.attempt.take() {
            attempt.callback.close().await;
        }
        self.wish = self.first_wish.clone();
        let (cause, setting) = self.account.note_failure(error);
        SignInStage::Failed { cause, setting }
    }
}

enum Kept {
    ForGood,
    /// Without a refresh token, which another trip may bring.
    ForNow,
}
