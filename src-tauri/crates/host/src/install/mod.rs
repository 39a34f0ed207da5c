//! Installs a server from a `.mcpb` bundle, a `server.json` or the registry.
//!
//! `source` tells what was given. `manifest` and `listing` each turn their format into questions and a `launch`, which
//! becomes a draft for `Servers::save`, and so passes its approval. Until then nothing is written. Over an earlier
//! install, `update` keeps what the person set, and `swap` keeps the server's data.

mod archive;
mod contents;
mod filler;
mod folders;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
mod inputs;
mod json;
mod launch;
mod launcher;
mod listing;
mod manifest;
mod package;
mod plan;
mod registry;
mod runtime;
mod save;
mod settings;
mod source;
mod swap;
#[cfg(test)]
mod tests;
mod text;
mod update;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use midcall_form::Form;
use midcall_import::free_name;
use parking_lot::Mutex;
use uuid::Uuid;

use self::contents::{Luggage, names};
use self::folders::Installed;
pub(crate) use self::folders::OwnFolder;
use self::listing::Way;
use self::plan::{Plan, Recipe};
use self::source::Source;
pub(crate) use self::swap::settle_interrupted;
use crate::api::{EarlierInstall, ImportSource, InstallForm, InstallId, InstallOffer, InstallWay};
use crate::files::off_thread;
use crate::memory::Memory;
use crate::servers::Servers;
use crate::{ErrorCode, HostError, Profile, Result};

/// The one install that is under way.
pub(crate) struct Installs {
    profile: Profile,
    servers: Arc<Servers>,
    memory: Arc<Memory>,
    last_id: AtomicU64,
    open: Mutex<Option<Arc<Offer>>>,
}

struct Offer {
    id: InstallId,
    source: Source,
    chosen: Mutex<Option<Arc<Chosen>>>,
}

struct Chosen {
    recipe: Recipe,
    /// The form for the name that was suggested.
    form: Form,
    /// Keeps the names of its secrets, and so its approval, the same from preview to saving.
    seed: String,
}

impl Installs {
    pub(crate) fn new(profile: &Profile, servers: Arc<Servers>, memory: Arc<Memory>) -> Self {
        Self { profile: profile.clone(), servers, memory, last_id: AtomicU64::default(), open: Mutex::default() }
    }

    fn offer(&self, id: InstallId) -> Result<Arc<Offer>> {
        self.open.lock().clone().filter(|offer| offer.id == id).ok_or_else(ended)
    }

    fn chosen(&self, id: InstallId) -> Result<Arc<Chosen>> {
        self.offer(id)?.chosen.lock().clone().ok_or_else(ended)
    }

    pub(crate) fn shown_form(&self, id: InstallId) -> Result<Form> {
        Ok(self.chosen(id)?.form.clone())
    }

    pub(crate) fn close(&self, id: InstallId) {
        self.open.lock().take_if(|offer| offer.id == id);
    }

    /// `None` when the source is neither a bundle nor a `server.json`.
    pub(crate) async fn open(&self, source: ImportSource) -> Result<Option<InstallOffer>> {
        let Some(source) = off_thread(move || source::read(source)).await? else { return Ok(None) };
        let (about, ways) = match &source {
            Source::Bundle(bundle) => {
                let way =
                    InstallWay { label: "Bundle".into(), detail: String::new(), downloads: false, obstacle: None };
                (bundle.manifest.about(), vec![way])
            }
            Source::Listing(document) => (listing::about(document), Way::all(document).iter().map(Way::view).collect()),
        };
        if ways.iter().all(|way| way.obstacle.is_some()) {
            let obstacles: Vec<String> = ways.into_iter().filter_map(|way| way.obstacle).collect();
            let cause =
                if obstacles.is_empty() { "It lists no package or address.".into() } else { obstacles.join(" ") };
            return Err(refusal(format!("{} cannot be installed. {cause}", about.title)));
        }
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        *self.open.lock() = Some(Arc::new(Offer { id, source, chosen: Mutex::default() }));
        Ok(Some(InstallOffer { id, about, ways }))
    }

    pub(crate) async fn choose(&self, id: InstallId, way: usize) -> Result<InstallForm> {
        let offer = self.offer(id)?;
        let unpacked = |bundle| Recipe::for_bundle(bundle, &self.profile, &self.servers.connector.search);
        let (name, (recipe, notes)) = match &offer.source {
            Source::Bundle(bundle) => (bundle.manifest.name(), unpacked(bundle.clone()).await?),
            Source::Listing(document) => {
                let way = Way::all(document).into_iter().nth(way).ok_or_else(ended)?;
                let recipe = match way.download()? {
                    Some(download) => unpacked(Arc::new(registry::fetch_bundle(download).await?)).await?,
                    None => (Recipe::Listed(way), Vec::new()),
                };
                (listing::short_name(document), recipe)
            }
        };
        let (entries, profile) = (self.servers.file.read()?, self.profile.clone());
        off_thread(move || {
            let installed = recipe.installed(&profile, &entries);
            let suggested = installed.first();
            let taken: Vec<String> = entries.keys().cloned().collect();
            let form = Plan::new(&recipe, suggested)?.form()?;
            let view = InstallForm {
                name: suggested.map_or_else(|| free_name(&name, &taken), |it| it.server.clone()),
                updates: suggested.filter(|it| it.entry.is_some()).map(|it| it.manifest.about().version),
                notes,
                form: (**form.model()).clone(),
                earlier: installed.iter().map(|installed| earlier(&recipe, installed)).collect::<Result<_>>()?,
                new_form: (**Plan::new(&recipe, None)?.form()?.model()).clone(),
            };
            *offer.chosen.lock() = Some(Arc::new(Chosen { recipe, form, seed: Uuid::new_v4().to_string() }));
            Ok(view)
        })
        .await
    }
}

fn earlier(recipe: &Recipe, installed: &Installed) -> Result<EarlierInstall> {
    let luggage = match recipe {
        // A folder that cannot be read stops the update itself, with the cause.
        Recipe::Bundle { bundle, .. } => Luggage::of(&installed.folder, bundle).unwrap_or_default(),
        Recipe::Listed(_) => Luggage::default(),
    };
    Ok(EarlierInstall {
        name: installed.server.clone(),
        version: installed.manifest.about().version,
        is_removed: installed.entry.is_none(),
        kept: names(&luggage.kept),
        set_aside: names(&luggage.set_aside),
        set_aside_in: installed.folder.join(swap::SET_ASIDE).display().to_string(),
        form: (**Plan::new(recipe, Some(installed))?.form()?.model()).clone(),
    })
}

fn refusal(message: impl Into<String>) -> HostError {
    HostError::new(ErrorCode::Invalid, message)
}

fn ended() -> HostError {
    HostError::new(ErrorCode::Gone, "This install has ended. Go back and start again.")
}
