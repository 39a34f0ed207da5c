//! Where one user's files live. `MIDCALL_HOME` moves them all.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::text::digest;
use crate::{ErrorCode, HostError, Result};

#[derive(Debug, Clone)]
pub struct Profile {
    config_dir: PathBuf,
    data_dir: PathBuf,
    place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    Usual,
    Moved,
    Nowhere,
}

impl Profile {
    pub fn from_env() -> Result<Self> {
        if let Some(home) = std::env::var_os("MIDCALL_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::at(home));
        }
        let folders = etcetera::base_strategy::choose_native_strategy()
            .map_err(|_| HostError::new(ErrorCode::Config, "There is no home folder. Set MIDCALL_HOME to a folder."))?;
        // macOS keeps its "config" folder for property lists.
        let config_dir = if cfg!(target_os = "macos") { folders.data_dir() } else { folders.config_dir() };
        Ok(Self {
            config_dir: config_dir.join("midcall"),
            data_dir: folders.data_dir().join("midcall"),
            place: Place::Usual,
        })
    }

    /// A profile wholly inside `home`.
    pub fn at(home: impl Into<PathBuf>) -> Self {
        let home = home.into();
        // Every spelling of one folder has to give one `id`, also on the run that creates it.
        let _ = std::fs::create_dir_all(&home);
        let resolved = if cfg!(windows) { std::path::absolute(&home) } else { home.canonicalize() };
        let home = resolved.unwrap_or(home);
        Self { config_dir: home.clone(), data_dir: home, place: Place::Moved }
    }

    /// For a command that stores nothing. Its folder has a random name and is never made, so it holds nothing to read.
    pub fn none() -> Self {
        let home = std::env::temp_dir().join(format!("midcall-{}", uuid::Uuid::new_v4().simple()));
        Self { config_dir: home.clone(), data_dir: home, place: Place::Nowhere }
    }

    /// Where to write what Midcall keeps by itself, unless nothing is to be kept.
    pub(crate) fn storage(&self) -> Option<&Path> {
        if self.place == Place::Nowhere { None } else { Some(&self.data_dir) }
    }

    pub fn config_file(&self) -> PathBuf {
        self.config_dir.join("mcp.json")
    }

    pub fn data_dir(&self) -> &Path {
        &self.data_dir
    }

    /// Tells a moved profile apart in names that the whole system shares. The usual profile has none.
    pub fn id(&self) -> Option<String> {
        (self.place != Place::Usual).then(|| digest(self.data_dir.as_os_str().as_encoded_bytes())[..12].to_owned())
    }
}
