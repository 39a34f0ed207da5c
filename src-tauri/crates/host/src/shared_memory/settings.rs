//! Connects, tests and disconnects, for Settings > Memory.

use serde_json::{Value, json};

use super::SharedMemory;
use crate::api::{AccountDraft, MemoryApi, SharedMemoryReply, SharedMemoryRequest, SharedMemoryView};
use crate::config::chat::SEARCH_MEMORY;
use crate::config::shared_memory::{AccountEntry, QUOTES, Setting, UnfitAccount, parse_url};
use crate::config::variables::{has_variables, secret_key};
use crate::config::{Entries, stash};
use crate::files::off_thread;
use crate::{ErrorCode, HostError, Result};

impl SharedMemory {
    pub(crate) async fn handle(&self, request: SharedMemoryRequest) -> Result<SharedMemoryReply> {
        match request {
            SharedMemoryRequest::Open => return Ok(SharedMemoryReply::Open(self.view().await)),
            SharedMemoryRequest::Quotes { id } => return Ok(SharedMemoryReply::Quotes(self.quotes(id).await)),
            SharedMemoryRequest::Test { draft } => self.test(&draft).await?,
            SharedMemoryRequest::Save { draft } => self.save(draft).await?,
            SharedMemoryRequest::Disconnect => self.disconnect().await?,
            SharedMemoryRequest::SetQuoting { on } => self.set_quoting(on).await?,
            SharedMemoryRequest::LetModelSearch { provider, on } => self.let_model_search(provider, on).await?,
        }
        Ok(SharedMemoryReply::Done)
    }

    async fn saved(&self) -> Result<Entries> {
        self.servers.await_file().await;
        let file = self.servers.file.clone();
        off_thread(move || file.read_shared_memory()).await
    }

    async fn view(&self) -> SharedMemoryView {
        match self.saved().await.and_then(|keys| Setting::of(&keys)) {
            Ok(None) => SharedMemoryView::Off,
            Ok(Some(Setting { account: AccountEntry { api, url, user, store, key }, quotes })) => {
                SharedMemoryView::On { api, url, user, store, has_key: key.is_some(), quotes }
            }
            Err(error) => SharedMemoryView::Unfit { problem: error.message },
        }
    }

    async fn test(&self, draft: &AccountDraft) -> Result<()> {
        let (_, entry) = apply(draft, &self.saved().await?)?;
        self.service()?.test(self.fill_in(&entry, typed_key(draft)).await?).await?;
        // What waits for the service need not sit out its pause, and a key that was replaced is read again.
        self.servers.shared_memory.send_if_modified(|saved| *saved == Ok(Some(entry)));
        Ok(())
    }

    async fn save(&self, mut draft: AccountDraft) -> Result<()> {
        apply(&draft, &self.saved().await?)?;
        if let Some(key) = typed_key(&draft) {
            let name = stash::own_name(&uuid::Uuid::new_v4().to_string(), "memory", "sharedMemory", "key");
            // Without a keyring the key is held in memory, and the window says so.
            let _ = self.servers.secrets().set(&secret_key(&name)?, key.into()).await;
            draft.key = Some(format!("${{secret:{name}}}"));
        }
        self.edit(move |keys| apply(&draft, keys).map(|(edited, _)| *keys = edited)).await
    }

    /// What the models were allowed goes too, so that the next account starts afresh.
    async fn disconnect(&self) -> Result<()> {
        self.servers
            .change_config(|file| {
                file.edit_shared_memory(|keys| {
                    keys.clear();
                    Ok(())
                })?;
                file.edit_providers(|all| {
                    all.values_mut()
                        .filter_map(Value::as_object_mut)
                        .for_each(|it| drop(it.shift_remove(SEARCH_MEMORY)));
                    Ok(())
                })
            })
            .await
    }

    async fn set_quoting(&self, on: bool) -> Result<()> {
        self.edit(move |keys| {
            Setting::of(keys)?.ok_or_else(|| HostError::new(ErrorCode::Gone, "Shared memory is not connected."))?;
            drop(if on { keys.insert(QUOTES.to_owned(), json!(true)) } else { keys.shift_remove(QUOTES) });
            Ok(())
        })
        .await
    }

    async fn let_model_search(&self, provider: String, on: bool) -> Result<()> {
        let set = move |all: &mut Entries| {
            let gone = || HostError::new(ErrorCode::Gone, format!("There is no model named \"{provider}\"."));
            let keys = all.get_mut(&provider).and_then(Value::as_object_mut).ok_or_else(gone)?;
            drop(if on {
                keys.insert(SEARCH_MEMORY.to_owned(), json!(true))
            } else {
                keys.shift_remove(SEARCH_MEMORY)
            });
            Ok(())
        };
        self.servers.change_config(move |file| file.edit_providers(set)).await
    }

    async fn edit(&self, change: impl FnOnce(&mut Entries) -> Result<()> + Send + 'static) -> Result<()> {
        self.servers.change_config(move |file| file.edit_shared_memory(change)).await
    }
}

/// A key that was typed out, and so belongs in the keyring.
fn typed_key(draft: &AccountDraft) -> Option<&str> {
    draft.key.as_deref().map(str::trim).filter(|key| !key.is_empty() && !has_variables(key))
}

/// The keys as `draft` leaves them. What the editor does not show stays.
fn apply(draft: &AccountDraft, before: &Entries) -> Result<(Entries, AccountEntry)> {
    let mut keys = before.clone();
    let mut put = |key: &str, text: &str| match text.trim() {
        "" => drop(keys.shift_remove(key)),
        text => drop(keys.insert(key.to_owned(), json!(text))),
    };
    put("api", json!(draft.api).as_str().unwrap_or_default());
    put("url", &draft.url);
    put("store", if draft.api == MemoryApi::Redis { &draft.store } else { "" });
    put("user", &draft.user);
    draft.key.iter().for_each(|key| put("key", key));
    let entry = Setting::parse(&keys).map_err(in_editor)?.account;

    if typed_key(draft).is_some_and(|key| !key.chars().all(|c| c.is_ascii_graphic())) {
        return Err(HostError::in_field("key", "The key has a character that cannot be sent. Paste it again."));
    }
    let site = |address: &str| parse_url(address).map_or(address.to_owned(), |url| url.origin().ascii_serialization());
    let old_site = before.get("url").and_then(Value::as_str).map(|address| site(address.trim()));
    if draft.key.is_none() && entry.key.is_some() && old_site != Some(site(&entry.url)) {
        return Err(HostError::in_field("key", "The saved key is for another site. Enter the key for this one."));
    }
    Ok((keys, entry))
}

fn in_editor(cause: UnfitAccount) -> HostError {
    match (cause.field(), &cause) {
        (Some(field), UnfitAccount::Missing(_)) => HostError::in_field(field, "Fill this in."),
        (Some(field), _) => HostError::in_field(field, cause.to_string()),
        (None, _) => cause.into(),
    }
}
