//! The person's settings for one wrapped server, and its own marks. The wrapper reads them itself, since the app may
//! not be running.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Introduction;
use crate::api::Protocol;
use crate::config::EntryError;
use crate::config::wrapped::{protocol_in, reviews_in, settings_of};
use crate::review::Reviews;
use crate::{ErrorCode, HostError, Profile, Result, files};

const MARK: &str = "x-review";

pub struct Preferences {
    path: PathBuf,
    name: String,
    /// The time and size of the file as it was last read.
    stamp: Option<(SystemTime, u64)>,
    reviews: Result<Reviews>,
    /// The tools whose schema may hold a mark. They are kept on disk, for a client that keeps the list between runs.
    marked: BTreeSet<String>,
    marked_file: PathBuf,
}

impl Preferences {
    pub fn of(profile: &Profile, server: &Introduction) -> Self {
        let marked_file = profile.data_dir().join("cache").join("marked-tools").join(&server.identity);
        let marked = std::fs::read(&marked_file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self {
            path: profile.config_file(),
            name: server.name.clone(),
            stamp: None,
            reviews: Ok(Reviews::default()),
            marked: marked.unwrap_or_default(),
            marked_file,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The version that the person chose for the server. Settings that cannot be read block its calls anyway.
    pub fn protocol(&self) -> Result<Protocol> {
        let settings = settings_of(&self.path, &self.name).ok().flatten().unwrap_or_default();
        protocol_in(&settings).map_err(|cause| self.located(&cause))
    }

    fn located(&self, cause: &EntryError) -> HostError {
        let place = format!("That is for \"{}\" under \"wrapped\" in {}.", self.name, self.path.display());
        HostError::new(ErrorCode::Config, format!("{cause} {place}"))
    }

    /// As `mcp.json` has them now. Settings that cannot be read are an error, never "no review".
    pub fn reviews(&mut self) -> Result<&Reviews> {
        let stamp = std::fs::metadata(&self.path).ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        if stamp != self.stamp || self.reviews.is_err() {
            self.stamp = stamp;
            match settings_of(&self.path, &self.name) {
                Ok(Some(settings)) => self.reviews = reviews_in(&settings).map_err(|cause| self.located(&cause)),
                Ok(None) if self.reviews.is_err() => self.reviews = Ok(Reviews::default()),
                Ok(None) => {}
                Err(error) => self.reviews = Err(error),
            }
        }
        self.reviews.as_ref().map_err(HostError::clone)
    }

    pub fn has_mark(&self, tool: &str) -> bool {
        self.marked.contains(tool)
    }

    /// Takes the name and the JSON text of each tool on one page of the list.
    pub fn note_marks<'a>(&mut self, tools: impl Iterator<Item = (&'a str, &'a str)>) {
        let mut is_changed = false;
        for (name, json) in tools {
            is_changed |=
                if json.contains(MARK) { self.marked.insert(name.to_owned()) } else { self.marked.remove(name) };
        }
        if is_changed {
            let _ = files::replace(&self.marked_file, serde_json::json!(self.marked).to_string().as_bytes());
        }
    }
}
