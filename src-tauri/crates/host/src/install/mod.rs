//! Installs a server from a `.mcpb` bundle, a `server.json` or the registry.
//!
//! `source` tells what was given. `manifest` and `listing` each turn their format into questions and a `launch`, which
//! becomes a draft for `save_servers`, and so passes its approval. Until then nothing is written.

mod archive;
pub(crate) mod folders;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
mod inputs;
mod json;
mod launch;
mod listing;
mod manifest;
mod registry;
mod runtime;
mod save;
mod source;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use midcall_form::{FieldCheck, Form, Input};
use midcall_import::free_name;
use parking_lot::Mutex;
use serde_json::{Map, Value};
use uuid::Uuid;

use self::archive::Bundle;
use self::inputs::Inputs;
use self::launch::Launch;
use self::listing::Way;
use self::source::Source;
use crate::api::{ImportSource, InstallForm, InstallId, InstallOffer, InstallWay};
use crate::files::off_thread;
use crate::{ErrorCode, Host, HostError, Result};

/// The one install that is under way.
#[derive(Default)]
pub(crate) struct Installs {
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
    form: Form,
    /// The server that it updates.
    replaces: Option<String>,
    /// Keeps the names of its secrets, and so its approval, the same from preview to saving.
    seed: String,
}

enum Recipe {
    Listed(Way),
    Bundle { bundle: Arc<Bundle>, folder: std::path::PathBuf },
}

impl Recipe {
    fn launch(&self, inputs: &mut Inputs) -> Result<Launch> {
        match self {
            Self::Listed(way) => way.launch(inputs),
            Self::Bundle { bundle, folder } => bundle.manifest.launch(folder, inputs),
        }
    }
}

impl Installs {
    fn offer(&self, id: InstallId) -> Result<Arc<Offer>> {
        self.open.lock().clone().filter(|offer| offer.id == id).ok_or_else(ended)
    }

    fn chosen(&self, id: InstallId) -> Result<Arc<Chosen>> {
        self.offer(id)?.chosen.lock().clone().ok_or_else(ended)
    }

    pub(crate) fn check_input(&self, id: InstallId, field: usize, input: &Input) -> Result<FieldCheck> {
        Ok(self.chosen(id)?.form.check_input(field, input))
    }

    pub(crate) fn close(&self, id: InstallId) {
        self.open.lock().take_if(|offer| offer.id == id);
    }
}

impl Host {
    /// `None` when the source is neither a bundle nor a `server.json`.
    pub(crate) async fn open_install(&self, source: ImportSource) -> Result<Option<InstallOffer>> {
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
        let id = self.installs.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        *self.installs.open.lock() = Some(Arc::new(Offer { id, source, chosen: Mutex::default() }));
        Ok(Some(InstallOffer { id, about, ways }))
    }

    pub(crate) async fn choose_install(&self, id: InstallId, way: usize) -> Result<InstallForm> {
        let offer = self.installs.offer(id)?;
        let home = folders::home(&self.profile);
        let unpacked = |bundle: Arc<Bundle>| Recipe::Bundle { folder: folders::new(&home, &bundle.manifest), bundle };
        let (name, recipe) = match &offer.source {
            Source::Bundle(bundle) => (bundle.manifest.name(), unpacked(bundle.clone())),
            Source::Listing(document) => {
                let way = Way::all(document).into_iter().nth(way).ok_or_else(ended)?;
                let recipe = match way.download()? {
                    Some(download) => unpacked(Arc::new(registry::fetch_bundle(download).await?)),
                    None => Recipe::Listed(way),
                };
                (listing::short_name(document), recipe)
            }
        };
        let unanswered = Map::<String, Value>::new();
        let mut inputs = Inputs::new(&unanswered);
        let launch = recipe.launch(&mut inputs)?;
        let entries = self.servers.file.read()?;
        let (installed, notes) = match &recipe {
            Recipe::Bundle { bundle, .. } => {
                let notes = runtime::check(&bundle.manifest, &launch, &self.servers.connector.search).await?;
                (folders::installed(&home, &entries, &bundle.manifest), notes)
            }
            Recipe::Listed(_) => (None, Vec::new()),
        };
        let (replaces, updates) = installed.unzip();
        let name = replaces.clone().unwrap_or_else(|| free_name(&name, &entries.keys().cloned().collect::<Vec<_>>()));
        let form = inputs.into_form();
        let view = InstallForm { name, updates, notes, form: (**form.model()).clone() };
        *offer.chosen.lock() = Some(Arc::new(Chosen { recipe, form, replaces, seed: Uuid::new_v4().to_string() }));
        Ok(view)
    }
}

fn refusal(message: impl Into<String>) -> HostError {
    HostError::new(ErrorCode::Invalid, message)
}

fn ended() -> HostError {
    HostError::new(ErrorCode::Gone, "This install has ended. Go back and start again.")
}
