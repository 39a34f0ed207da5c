//! Carries out each [`ChatRequest`], and starts and stops the turns.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use midcall_host::api::{ChatApi, ChatChange, ChatReply, ChatRequest, ConversationId, ProviderDraft, TurnState};
use midcall_host::chats::{ChatService, Chats, Reviewing, off_thread};
use midcall_host::text::shorten;
use midcall_host::{ErrorCode, HostError, Result};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::conversation::Conversation;
use crate::entry::Entry;
use crate::failure::{Failure, Outcome};
use crate::start::{Replaced, Start, prepare};
use crate::store::Store;
use crate::turn::Turn;
use crate::{agent, export, model};

/// So many idle conversations stay in memory. One that is read again from the disk has its secrets masked.
const MOST_HELD: usize = 8;
/// In bytes.
pub const LONGEST_MESSAGE: usize = 1_000_000;
const LONGEST_TITLE: usize = 200;
const LONGEST_CONTEXT: usize = 20_000;

pub(crate) struct Manner {
    pub(crate) reviewing: Reviewing,
    pub(crate) may_propose: bool,
}

pub(crate) struct Service {
    chats: Chats,
    manner: Manner,
    store: Arc<Store>,
    /// The one that was used last comes last. The lock also keeps two turns from starting at once.
    held: tokio::sync::Mutex<Vec<Arc<Conversation>>>,
    running: Mutex<HashMap<ConversationId, Running>>,
}

#[derive(Clone, Default)]
struct Running {
    stop: CancellationToken,
    ended: CancellationToken,
}

impl ChatService for Service {
    fn handle(self: Arc<Self>, request: ChatRequest) -> BoxFuture<'static, Result<ChatReply>> {
        async move { self.carry_out(request).await }.boxed()
    }

    fn shutdown(self: Arc<Self>) -> BoxFuture<'static, ()> {
        async move {
            let ids: Vec<_> = self.running.lock().keys().cloned().collect();
            futures::future::join_all(ids.iter().map(|id| self.stop(id))).await;
            let _ = tokio::task::spawn_blocking(move || self.store.close()).await;
        }
        .boxed()
    }
}

impl Service {
    pub(crate) fn new(chats: Chats, manner: Manner) -> Self {
        Self { store: Arc::new(Store::of(&chats)), chats, manner, held: Default::default(), running: Mutex::default() }
    }

    async fn carry_out(self: Arc<Self>, request: ChatRequest) -> Result<ChatReply> {
        let chats = &self.chats;
        match request {
            ChatRequest::ListProviders => return chats.list_providers().await.map(ChatReply::ListProviders),
            ChatRequest::SaveProvider { draft } => chats.save_provider(draft).await?,
            ChatRequest::RemoveProvider { name } => chats.remove_provider(name).await?,
            ChatRequest::ListModels { draft } => {
                let names = model::list(&chats.try_provider(&draft).await?).await;
                return told(names).map(ChatReply::ListModels);
            }
            ChatRequest::TestProvider { draft } => self.test(&draft).await?,
            ChatRequest::SetProposing { name, on } => chats.set_proposing(name, on).await?,

            ChatRequest::ListTools { provider } => return chats.list_tools(&provider).await.map(ChatReply::ListTools),
            ChatRequest::ChooseTools { provider, server, tools } => chats.choose_tools(provider, server, tools).await?,
            ChatRequest::AllowTool { provider, server, tool, allowed } => {
                chats.allow_tool(provider, server, tool, allowed).await?;
            }

            ChatRequest::ListConversations { query, limit } => {
                return self.in_store(move |store| store.list(&query, limit)).await.map(ChatReply::ListConversations);
            }
            ChatRequest::Open { id } => self.conversation(&id).await?.announce_opened(),
            ChatRequest::ReadEarlier { id, before } => {
                return Ok(ChatReply::ReadEarlier(self.conversation(&id).await?.earlier(before)));
            }
            ChatRequest::Send { id, provider, text } => {
                return self.start(id, &provider, Start::Message(checked(text)?)).await.map(ChatReply::Send);
            }
            ChatRequest::Rewrite { id, provider, text } => {
                self.start(Some(id), &provider, Start::Rewrite(checked(text)?)).await?;
            }
            ChatRequest::Retry { id, provider } => drop(self.start(Some(id), &provider, Start::Retry).await?),
            ChatRequest::Stop { id } => self.stop(&id).await,
            ChatRequest::SetContext { id, position, text } => {
                self.conversation(&id).await?.set_context(position, shorten(&text, LONGEST_CONTEXT));
            }
            ChatRequest::Rename { id, title } => self.rename(id, &title).await?,
            ChatRequest::Export { id } => {
                let mut stored = self.in_store(move |store| store.load(&id)).await?.ok_or_else(gone)?;
                stored.entries.iter_mut().for_each(|entry| _ = entry.close());
                return chats.export("midcall-chat.md", export::markdown(&stored)).await.map(ChatReply::Export);
            }
            ChatRequest::Delete { id } => self.delete(id).await?,
        }
        Ok(ChatReply::Done)
    }

    async fn in_store<T: Send + 'static>(&self, work: impl FnOnce(&Store) -> Result<T> + Send + 'static) -> Result<T> {
        let store = self.store.clone();
        off_thread(move || work(&store)).await
    }

    async fn test(&self, draft: &ProviderDraft) -> Result<()> {
        let provider = self.chats.try_provider(draft).await?;
        told(if provider.api == ChatApi::AgUi { agent::test(&provider).await } else { model::test(&provider).await })
    }

    async fn conversation(&self, id: &str) -> Result<Arc<Conversation>> {
        self.find(&mut *self.held.lock().await, Some(id)).await
    }

    /// Without an `id`, a new one.
    async fn find(&self, held: &mut Vec<Arc<Conversation>>, id: Option<&str>) -> Result<Arc<Conversation>> {
        let is_running = |conversation: &Conversation| self.running.lock().contains_key(&conversation.id);
        let mut found = held.iter().position(|it| Some(it.id.as_str()) == id).map(|at| held.remove(at));
        if let Some(idle) = found.clone().filter(|it| !is_running(it))
            && off_thread(move || Ok(idle.is_stale())).await?
        {
            found = None;
        }
        let conversation = match (found, id) {
            (Some(found), _) => found,
            (None, Some(id)) => {
                let wanted = id.to_owned();
                let stored = self.in_store(move |store| store.load(&wanted)).await?.ok_or_else(gone)?;
                let loaded = Arc::new(Conversation::new(&self.chats, &self.store, Some((id, stored))));
                // A window may still show it as it was.
                loaded.announce_opened();
                loaded
            }
            (None, None) => Arc::new(Conversation::new(&self.chats, &self.store, None)),
        };
        if held.len() >= MOST_HELD
            && let Some(oldest) = held.iter().position(|it| !is_running(it))
        {
            held.remove(oldest);
        }
        held.push(conversation.clone());
        Ok(conversation)
    }

    async fn start(
        self: &Arc<Self>,
        id: Option<ConversationId>,
        provider: &str,
        start: Start,
    ) -> Result<ConversationId> {
        let mut provider = self.chats.provider(Some(provider)).await?;
        provider.proposes &= self.manner.may_propose;
        let mut held = self.held.lock().await;
        let conversation = self.find(&mut held, id.as_deref()).await?;
        let (id, running) = (conversation.id.clone(), Running::default());
        if self.running.lock().contains_key(&id) {
            return Err(HostError::new(ErrorCode::Invalid, "A reply is still on its way. Wait for it, or stop it."));
        }
        self.running.lock().insert(id.clone(), running.clone());
        conversation.set_provider(&provider.name);
        conversation.set_turn(TurnState::Running { status: None });
        let replaced = prepare(&conversation, start);
        let turn = Turn { chats: self.chats.clone(), conversation, provider, reviewing: self.manner.reviewing };
        tokio::spawn(self.clone().see_through(turn, running, replaced));
        Ok(id)
    }

    async fn see_through(self: Arc<Self>, turn: Turn, Running { stop, ended }: Running, replaced: Option<Replaced>) {
        let conversation = &turn.conversation;
        let work = async {
            conversation.save().await?;
            if turn.provider.api == ChatApi::AgUi {
                agent::take_turn(&turn).await
            } else {
                model::take_turn(&turn).await
            }
        };
        let note = tokio::select! {
            outcome = AssertUnwindSafe(work).catch_unwind() => match outcome {
                Ok(Ok(())) => None,
                Ok(Err(failure)) => Some((failure.to_string(), true)),
                Err(_) => Some(("Midcall met an internal error.".to_owned(), true)),
            },
            () = stop.cancelled() => Some(("Stopped.".to_owned(), false)),
        };
        conversation.close_entries();
        if let Some((text, is_failure)) = note {
            replaced.into_iter().for_each(|replaced| replaced.put_back_if_nothing_came(conversation));
            conversation.push(Entry::Note { text: conversation.secrets().hide(&text), is_failure });
        }
        match conversation.save().await {
            Ok(()) => conversation.scrub().await,
            Err(conflict) => log::warn!("{conflict}"),
        }
        // Under one lock, so that this cannot follow the start of the next turn.
        let mut running = self.running.lock();
        running.remove(&conversation.id);
        conversation.set_turn(TurnState::Idle);
        ended.cancel();
    }

    async fn stop(&self, id: &str) {
        let running = self.running.lock().get(id).cloned();
        if let Some(Running { stop, ended }) = running {
            stop.cancel();
            ended.cancelled().await;
        }
    }

    async fn rename(&self, id: ConversationId, title: &str) -> Result<()> {
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        if title.is_empty() || title.chars().count() > LONGEST_TITLE {
            return Err(HostError::new(ErrorCode::Invalid, format!("A name has 1 to {LONGEST_TITLE} characters.")));
        }
        let conversation = self.conversation(&id).await?;
        let name = title.clone();
        if !self.in_store(move |store| store.rename(&id, &name)).await? {
            return Err(gone());
        }
        conversation.set_title(title);
        Ok(())
    }

    async fn delete(&self, id: ConversationId) -> Result<()> {
        let mut held = self.held.lock().await;
        self.stop(&id).await;
        let doomed = id.clone();
        self.in_store(move |store| store.delete(&doomed)).await?;
        held.retain(|conversation| conversation.id != id);
        self.chats.announce(&id, ChatChange::Deleted);
        Ok(())
    }
}

fn checked(text: String) -> Result<String> {
    let refusal = match text.len() {
        _ if text.trim().is_empty() => "Write a message first.".to_owned(),
        ..=LONGEST_MESSAGE => return Ok(text),
        length => format!("The message has {length} bytes, and the limit is {LONGEST_MESSAGE}."),
    };
    Err(HostError::new(ErrorCode::Invalid, refusal))
}

fn gone() -> HostError {
    HostError::new(ErrorCode::Gone, "This conversation has been deleted.")
}

/// The host masks the message of a `Connection` error.
fn told<T>(outcome: Outcome<T>) -> Result<T> {
    outcome.map_err(|failure| match failure {
        Failure::Host(error) => error,
        other => HostError::new(ErrorCode::Connection, other.to_string()),
    })
}
