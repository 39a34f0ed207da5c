//! The backups that no record needs any more. They may hold secrets, so they are shown until they are deleted.

use std::fs;
use std::path::{Path, PathBuf};

use super::survey::PROJECT_BACKUPS;
use super::{AiApp, remove};
use crate::{ErrorCode, HostError, Result};

impl AiApp {
    pub(super) fn spare_backups(&self) -> Vec<PathBuf> {
        let Ok(needed) = self.history.backups() else { return Vec::new() };
        let own = [vec![self.app.main_file(&self.places)], self.app.files(&self.places, None)].concat();
        let beside_own = own.iter().flat_map(|file| {
            backups_in(file.parent().unwrap_or(file)).filter(move |backup| original_of(backup).as_ref() == Some(file))
        });
        let of_projects = backups_in(&self.app.own_folder(&self.places).join(PROJECT_BACKUPS));
        let mut spare: Vec<PathBuf> = beside_own.chain(of_projects).filter(|it| !needed.contains(it)).collect();
        spare.sort();
        spare.dedup();
        spare
    }

    pub(crate) fn delete_backup(&self, path: &Path) -> Result<()> {
        if !self.spare_backups().iter().any(|spare| spare == path) {
            return Err(HostError::new(ErrorCode::Gone, format!("{} is gone, or Undo needs it.", path.display())));
        }
        remove(path)
    }
}

fn backups_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    files.filter(|file| original_of(file).is_some())
}

fn original_of(backup: &Path) -> Option<PathBuf> {
    let (original, number) = backup.file_name()?.to_str()?.strip_suffix(".bak")?.rsplit_once(".midcall-")?;
    if number.parse::<u32>().is_ok() { Some(backup.with_file_name(original)) } else { None }
}
