//! Finds and reads the files that hold an app's servers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use midcall_import::{App, AppFile};

use super::{AiApp, file_error, open};
use crate::Result;
use crate::import::found::MOST_SERVERS;

pub(super) const PROJECT_BACKUPS: &str = "midcall-backups";

pub(super) struct Settings {
    pub(super) path: PathBuf,
    /// `None` for a file that counts in every project.
    pub(super) project: Option<PathBuf>,
    pub(super) content: Result<AppFile>,
}

impl AiApp {
    /// The main file comes first, even if it does not exist. A project counts if the app has it on record, if it was
    /// connected before, or if it is among `chosen`. The last kind is listed even without a file, to say so.
    pub(super) fn survey(&self, chosen: &[PathBuf]) -> Vec<Settings> {
        let Self { app, places, .. } = self;
        let own = app.files(places, None);
        let mut files: Vec<_> = [vec![app.main_file(places)], own].concat().into_iter().map(|it| (it, None)).collect();
        let earlier = self.history.files().into_iter().filter_map(|file| App::project_of(&file, places));
        for project in app.recorded_projects(places).into_iter().chain(earlier).chain(chosen.iter().cloned()) {
            let possible = app.project_files_in(&project);
            let mut found: Vec<PathBuf> = possible.iter().filter(|file| file.is_file()).cloned().collect();
            if found.is_empty() && chosen.contains(&project) {
                found.extend(possible.into_iter().next());
            }
            files.extend(found.into_iter().map(|file| (file, Some(project.clone()))));
        }
        // The home folder may be on record as a project, and projects may link to one file.
        let mut seen = HashSet::new();
        files.retain(|(file, _)| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
        files.into_iter().map(|(path, project)| Settings { content: read(*app, &path), path, project }).collect()
    }

    /// A backup inside a project would not be ignored by git, and could be committed with its secrets.
    pub(super) fn backup_stem(&self, settings: &Settings) -> PathBuf {
        let Some(project) = &settings.project else { return settings.path.clone() };
        let [project, file] = [project, &settings.path].map(|path| path.file_name().unwrap_or_default().display());
        self.app.own_folder(&self.places).join(PROJECT_BACKUPS).join(format!("{project}-{file}"))
    }
}

fn read(app: App, path: &Path) -> Result<AppFile> {
    let file = open(app, path)?;
    if file.entries().len() > MOST_SERVERS {
        return Err(file_error(path, format!("It has more than {MOST_SERVERS} servers.")));
    }
    Ok(file)
}
