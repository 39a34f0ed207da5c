//! One entry's sign-in at one URL: the token for each request, its refresh, and the one question that all calls share.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, WeakShared};
use midcall_credentials::{without_keys, without_tokens};
use parking_lot::Mutex;
use reqwest::{RequestBuilder, Response};
use tokio::sync::watch;
use url::Url;

use super::current::Current;
use super::provider::Provider;
use super::store::{Lock, Record, Store, Tokens};
use super::tokens::{self, Refused};
use super::{SignInError, SignIns, question};
use crate::api::{SignInSetting, SignInState};
use crate::config::{OAuth, Resource, variables};
use crate::events::now;
use crate::net::{Challenge, Fault};
use crate::runs::Run;
use crate::text::own_words;
use crate::{ErrorCode, HostError};

/// How often the stamp is read for a change that another process made.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

pub(crate) struct Account {
    pub(super) shared: SignIns,
    pub(super) server: String,
    pub(crate) url: Url,
    pub(super) store: Store,
    settings: OAuth,
    current: watch::Sender<Current>,
    last_challenge: Mutex<Option<Challenge>>,
    /// Why the last sign-in could not be made.
    blocked: Mutex<Option<SignInState>>,
    /// Queues this process's tasks, so that only one of them has a thread waiting for the file lock.
    turn: tokio::sync::Mutex<()>,
    question: Mutex<Option<WeakShared<BoxFuture<'static, crate::Result<()>>>>>,
}

impl Account {
    pub(crate) const NOT_USED: &str =
        "Only a server with a \"url\", no Authorization header of its own and no \"oauth\": false can be signed in to.";

    /// For one request: one to get in, one for a further scope, and one to spare for a question that it only joined.
    pub(crate) const MOST_SIGN_INS: usize = 3;

    pub(super) fn new(shared: SignIns, server: &str, url: Url, settings: OAuth) -> Arc<Self> {
        let (current, last_challenge, blocked, turn, question) = Default::default();
        let (store, server) = (shared.store(server), server.to_owned());
        Arc::new(Self { shared, server, url, store, settings, current, last_challenge, blocked, turn, question })
    }

    /// `None` for a server that has shown no sign of using sign-in.
    pub(crate) fn state(&self) -> Option<SignInState> {
        let current = self.current.borrow().clone();
        match (&current.record, current.tokens()) {
            _ if current.unreadable => Some(SignInState::Unreadable),
            (Some(record), Some(tokens)) if !current.refused => {
                Some(SignInState::SignedIn { site: record.site.clone(), scopes: tokens.scopes.clone() })
            }
            _ if current.record.is_none() && !self.was_challenged() => None,
            _ => Some(self.blocked.lock().clone().unwrap_or(SignInState::SignedOut)),
        }
    }

    /// Sends a request with the token, and once more with a new one if that was turned down. A challenge counts
    /// only once it is passed to [`Self::challenged`].
    pub(crate) async fn send(
        self: &Arc<Self>,
        request: RequestBuilder,
    ) -> Result<(Response, Option<Challenge>), Fault> {
        let mut current = self.ready().await?;
        let again = request.try_clone();
        let mut response = current.authorize(request).send().await?;
        if let Some(again) = again
            && current.challenge_in(&response).is_some_and(|challenge| !challenge.wants_more)
        {
            let renewed = self.renew(&current).await?;
            if renewed.stamp != current.stamp && renewed.tokens().is_some() {
                response = renewed.authorize(again).send().await?;
            }
            current = renewed;
        }
        let challenge = current.challenge_in(&response);
        Ok((response, challenge))
    }

    pub(crate) fn challenged(&self, challenge: Challenge) -> Fault {
        *self.last_challenge.lock() = Some(challenge.clone());
        if challenge.wants_more {
            self.store.want_scopes(&challenge.scopes);
        }
        self.current.send_modify(|now| now.refused |= !challenge.wants_more && now.stamp == challenge.sent_with);
        Fault::SignIn(challenge)
    }

    /// The last challenge was about something else, since the same credentials have been let in since.
    pub(crate) fn was_admitted(&self) {
        self.last_challenge.lock().take();
        self.current.send_modify(|current| current.refused = false);
    }

    pub(super) fn was_challenged(&self) -> bool {
        self.last_challenge.lock().is_some()
    }

    pub(crate) fn stamp(&self) -> Option<String> {
        self.current.borrow().stamp.clone()
    }

    /// A provider can quote the server's URL, with a key in it.
    pub(super) fn masked(&self, text: &str) -> String {
        without_tokens(&self.shared.secrets.mask().apply(text))
    }

    fn holds_secret(&self, url: &str) -> bool {
        // A server that goes by its URL has its key in no keyring.
        self.shared.secrets.mask().finds(url) || self.server.contains("://") && without_keys(url) != url
    }

    /// Gives what to tell the person, and the setting to offer.
    pub(super) fn note_failure(&self, error: &SignInError) -> (String, Option<SignInSetting>) {
        let cause = self.masked(&error.to_string());
        let is_plain =
            |setting: &SignInSetting| setting.key_and_value().1.as_str().is_none_or(|it| !self.holds_secret(it));
        let setting = error.setting().filter(is_plain);
        let blocked = SignInState::Blocked { cause: cause.clone(), setting: setting.clone() };
        *self.blocked.lock() = error.blocks().then_some(blocked);
        self.current.send_modify(|_| {});
        (cause, setting)
    }

    pub(super) fn unblock(&self) {
        self.blocked.lock().take();
        self.current.send_modify(|_| {});
    }

    /// Reads the keyring and refreshes ahead of a handshake, whose deadline leaves no time for an unlock prompt.
    pub(crate) async fn prepare(self: &Arc<Self>) -> Result<(), Fault> {
        self.current.send_modify(|current| current.refused = false);
        self.ready().await.map(drop)
    }

    /// False only when it is certain that signing in cannot help, as with a server that wants an API key.
    pub(crate) async fn may_offer_sign_in(&self) -> bool {
        let found = Provider::find(&self.url, &self.known_challenge(), &self.settings).await;
        let offered = self.store.is_used() || !matches!(found, Ok(None));
        // Settings can say what is in the way before anyone has pressed Sign in.
        found.err().into_iter().for_each(|error| drop(self.note_failure(&error)));
        if !offered {
            self.last_challenge.lock().take();
        }
        offered
    }

    /// Whether a server that still refuses, right after a sign-in, asks for something new: a scope, or another issuer.
    pub(crate) async fn asks_for_more(&self) -> bool {
        let (Some(challenge), Some(record)) = (self.last_challenge.lock().clone(), self.last_read().record) else {
            return true;
        };
        if challenge.wants_more {
            return challenge.scopes.iter().any(|scope| !record.requested_scopes.contains(scope));
        }
        let provider = Provider::find(&self.url, &challenge, &self.settings).await;
        provider.ok().flatten().is_some_and(|provider| !provider.gave(&record))
    }

    /// Asks the person, or joins the question that is already up. That is withdrawn when nobody waits for it any more.
    pub(crate) async fn sign_in(
        self: &Arc<Self>,
        call: Option<&Arc<Run>>,
        met: Option<Challenge>,
    ) -> crate::Result<()> {
        if let (Some(met), Ok(current)) = (&met, self.current().await)
            && let Some(tokens) = current.tokens()
            && !current.refused
        {
            if current.stamp != met.sent_with {
                return Ok(());
            }
            if met.wants_more && met.scopes.iter().all(|scope| tokens.scopes.contains(scope)) {
                let cause = "Signing in again would not grant more than Midcall already has.";
                return Err(HostError::new(ErrorCode::Connection, cause));
            }
        }
        let _stopped_clock = call.map(Run::asking);
        if let Some(met) = met.as_ref().filter(|met| !met.wants_more || self.last_read().tokens().is_none()) {
            let pointers = met.pointers.iter().filter(|pointer| !self.holds_secret(pointer)).cloned().collect();
            self.store.note_challenge(&self.url, pointers, met.scopes.clone());
        }
        let challenge = met.unwrap_or_else(|| self.known_challenge());
        let question = {
            let mut shared = self.question.lock();
            let open = shared.as_ref().and_then(WeakShared::upgrade).filter(|question| question.peek().is_none());
            let question =
                open.unwrap_or_else(|| question::ask(self.clone(), challenge, call.cloned()).boxed().shared());
            *shared = question.downgrade();
            question
        };
        question.await
    }

    /// Returns when [`Self::state`] is no longer `shown`, be it through this process or another.
    pub(crate) async fn state_changed(&self, shown: &Option<SignInState>) {
        let mut current = self.current.subscribe();
        while self.state() == *shown {
            if self.store.stamp(&self.url) != current.borrow_and_update().stamp {
                let _ = self.current().await;
            }
            let _ = tokio::time::timeout(LOOK_AGAIN, current.changed()).await;
        }
    }

    /// Returns when the person has been through the browser again, for this process or another.
    pub(crate) async fn signed_in_since(&self, before: &Current) {
        let mut changes = self.current.subscribe();
        let mut tried = before.stamp.clone();
        loop {
            let stamp = self.store.stamp(&self.url);
            let is_new = |current: Current| current.tokens().is_some() && current.grant() != before.grant();
            if stamp != tried && self.current().await.is_ok_and(is_new) {
                return;
            }
            tried = stamp;
            let _ = tokio::time::timeout(LOOK_AGAIN, changes.changed()).await;
        }
    }

    /// Returns when the tokens have been replaced, by a sign-in or by a refresh.
    pub(crate) async fn tokens_changed(&self) {
        let (before, mut changes) = (self.stamp(), self.current.subscribe());
        while self.store.stamp(&self.url) == before {
            let _ = tokio::time::timeout(LOOK_AGAIN, changes.changed()).await;
        }
    }

    pub(crate) fn last_read(&self) -> Current {
        self.current.borrow().clone()
    }

    pub(super) async fn settings(&self) -> Result<OAuth, SignInError> {
        let mut settings = self.settings.clone();
        for text in [&mut settings.client_id, &mut settings.client_secret].into_iter().flatten() {
            *text = variables::expand_text(text, &self.shared.secrets).await?;
        }
        Ok(settings)
    }

    pub(super) async fn current(&self) -> Result<Current, Fault> {
        let known = self.current.borrow().clone();
        if !known.unreadable && known.stamp == self.store.stamp(&self.url) { Ok(known) } else { self.read().await }
    }

    pub(super) async fn save(self: &Arc<Self>, record: Record) -> Result<(), SignInError> {
        let save = |account: Arc<Self>, lock: Lock| async move {
            account.store.want_scopes(&[]);
            account.blocked.lock().take();
            account.write(record, &lock).await
        };
        Ok(self.locked(save).await.map(drop)?)
    }

    /// The last one that this process met, or else that a tool gave to another.
    fn known_challenge(&self) -> Challenge {
        let last = self.last_challenge.lock().clone();
        last.or_else(|| self.store.noted_challenge(&self.url)).unwrap_or_default()
    }

    async fn ready(self: &Arc<Self>) -> Result<Current, Fault> {
        let current = self.current().await?;
        let is_due = current.tokens().and_then(|tokens| tokens.renew_at).is_some_and(|time| time <= now());
        if !is_due || !current.can_refresh() {
            return Ok(current);
        }
        // The token may still be good. If it is not, the 401 leads to another try, whose error is told.
        Ok(self.renew(&current).await.unwrap_or(current))
    }

    /// Refreshes, unless another task or process has already replaced the `spent` tokens.
    async fn renew(self: &Arc<Self>, spent: &Current) -> Result<Current, Fault> {
        let current = self.current().await?;
        if current.stamp != spent.stamp || !current.can_refresh() {
            return Ok(current);
        }
        let spent = spent.tokens().map(|tokens| tokens.access.clone());
        self.locked(|account, lock| async move {
            let current = account.read().await?;
            let is_spent = current.tokens().map(|tokens| &tokens.access) == spent.as_ref();
            match current.record.as_deref() {
                Some(record) if is_spent => account.refresh(record.clone(), &lock).await,
                _ => Ok(current),
            }
        })
        .await
    }

    async fn refresh(&self, mut record: Record, lock: &Lock) -> Result<Current, Fault> {
        let Some(Tokens { refresh: Some(token), scopes, .. }) = record.tokens.take() else {
            return self.current().await;
        };
        let settings = self.settings().await.map_err(SignInError::into_fault)?;
        if settings.client_id.as_ref() == Some(&record.client.id) {
            record.client.secret = settings.client_secret;
        }
        if settings.resource == Resource::LeftOut {
            record.resource.clear();
        }
        let refreshed = tokens::refresh(&record, &token, &scopes).await;
        if let Err(refusal) = &refreshed {
            log::warn!("The sign-in of {} was not renewed. {}", self.server, own_words(&refusal.cause));
        }
        match refreshed {
            Ok(tokens) => record.tokens = Some(tokens),
            Err(refusal) => match refusal.kind {
                Refused::Grant => {}
                Refused::Client if record.client.registered_port.is_some() => record.client.registered_port = None,
                Refused::Client | Refused::Otherwise => return self.current().await,
                Refused::ForNow => return Err(Fault::Refresh(refusal.cause)),
            },
        }
        self.write(record, lock).await
    }

    /// Runs `work` under the file lock, and to its end even if the caller is dropped or Midcall is asked to quit.
    async fn locked<F: Future<Output = Result<Current, Fault>> + Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Arc<Self>, Lock) -> F,
    ) -> Result<Current, Fault> {
        let _turn = self.turn.lock().await;
        let lock = self.store.lock().await.map_err(SignInError::into_fault)?;
        let closing = || Fault::Other("Midcall is closing.".into());
        let _holds_the_door = self.shared.writes.token();
        if self.shared.writes.is_closed() {
            return Err(closing());
        }
        self.shared.writes.spawn(work(self.clone(), lock)).await.map_err(|_| closing())?
    }

    async fn read(&self) -> Result<Current, Fault> {
        let stamp = self.store.stamp(&self.url);
        let read = if stamp.is_some() { self.store.read().await } else { Ok(None) };
        let record = read.as_ref().ok().cloned().flatten().filter(|record| record.url == self.url.as_str());
        let current =
            self.remember(Current { stamp, record: record.map(Arc::new), unreadable: read.is_err(), refused: false });
        read.map(|_| current).map_err(|cause| Fault::Credentials(format!("The saved sign-in cannot be read. {cause}")))
    }

    async fn write(&self, record: Record, lock: &Lock) -> Result<Current, Fault> {
        self.store.write(&record, lock).await.map_err(SignInError::into_fault)?;
        Ok(self.remember(Current {
            stamp: self.store.stamp(&self.url),
            record: Some(Arc::new(record)),
            ..Current::default()
        }))
    }

    fn remember(&self, mut current: Current) -> Current {
        // An error message can quote what was sent.
        let tokens = current.tokens().into_iter().flat_map(|tokens| tokens.refresh.iter().chain([&tokens.access]));
        let client_secret = current.record.iter().flat_map(|record| &record.client.secret);
        tokens.chain(client_secret).for_each(|secret| self.shared.secrets.mask().add(secret));
        self.current.send_modify(|known| {
            current.refused = known.refused && known.stamp == current.stamp;
            *known = current.clone();
        });
        current
    }
}
