//! What is being installed, and over which earlier install.

use std::path::PathBuf;
use std::sync::Arc;

use midcall_form::Form;
use serde_json::{Map, Value};

use super::archive::Bundle;
use super::folders::{self, Installed};
use super::inputs::{Answers, Inputs};
use super::launch::Launch;
use super::listing::Way;
use super::runtime::{self, is_python};
use super::update::Update;
use crate::config::Entries;
use crate::process::SearchPath;
use crate::{Profile, Result};

pub(super) enum Recipe {
    Listed(Way),
    Bundle {
        bundle: Arc<Bundle>,
        /// Where it goes as a new server.
        folder: PathBuf,
        /// What this computer calls Python, if the bundle runs it.
        python: Option<&'static str>,
    },
}

impl Recipe {
    /// Also gives a note for each need of the bundle that cannot be checked.
    pub(super) async fn for_bundle(
        bundle: Arc<Bundle>,
        profile: &Profile,
        search: &SearchPath,
    ) -> Result<(Self, Vec<String>)> {
        let folder = folders::new(&folders::home(profile), &bundle.manifest);
        let program = bundle.manifest.launch(&folder, &mut Inputs::with(Answers::Untouched, None))?.program.masked();
        let python = runtime::python_for(&program, search).await;
        let notes = runtime::check(&bundle.manifest, python.unwrap_or(&program), search).await?;
        Ok((Self::Bundle { bundle, folder, python }, notes))
    }

    pub(super) fn installed(&self, profile: &Profile, entries: &Entries) -> Vec<Installed> {
        match self {
            Self::Listed(_) => Vec::new(),
            Self::Bundle { bundle, .. } => folders::installed(&folders::home(profile), entries, &bundle.manifest),
        }
    }
}

pub(super) struct Plan<'a> {
    recipe: &'a Recipe,
    /// Empty unless it is a bundle.
    pub(super) folder: PathBuf,
    update: Option<Update>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(recipe: &'a Recipe, over: Option<&Installed>) -> Result<Self> {
        let (folder, update) = match (recipe, over) {
            (Recipe::Listed(_), _) => (PathBuf::new(), None),
            (Recipe::Bundle { folder, .. }, None) => (folder.clone(), None),
            (Recipe::Bundle { bundle, .. }, Some(over)) => (over.folder.clone(), Update::of(over, &bundle.manifest)?),
        };
        Ok(Self { recipe, folder, update })
    }

    /// Every plan of one recipe has the same fields, in the same order.
    pub(super) fn form(&self) -> Result<Form> {
        Ok(self.launch(&Map::new())?.1.into_form())
    }

    /// Also gives what it asked for.
    pub(super) fn launch<'b>(&'b self, answers: &'b Map<String, Value>) -> Result<(Launch, Inputs<'b>)> {
        let mut inputs = Inputs::with(Answers::Form(answers), self.update.as_ref().map(|update| &update.settings));
        let (bundle, python) = match self.recipe {
            Recipe::Listed(way) => return Ok((way.launch(&mut inputs)?, inputs)),
            Recipe::Bundle { bundle, python, .. } => (bundle, python),
        };
        let mut command = bundle.manifest.launch(&self.folder, &mut inputs)?;
        if let Some(python) = python
            && is_python(&command.program.masked())
        {
            command.program = (*python).into();
        }
        if let Some(update) = &self.update {
            command = update.keep_changes(command);
        }
        Ok((Launch::Command(command), inputs))
    }
}
