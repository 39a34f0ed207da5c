//! The system's file dialog, one at a time. Only the chosen paths come back, never what is in the files.

use std::path::PathBuf;
use std::sync::Arc;

use midcall_form::visible;

use super::{Panels, off_thread};
use crate::api::{FileChoice, FileFilter};
use crate::text::shorten;
use crate::{ErrorCode, HostError, Result};

const LONGEST_LABEL: usize = 100;
const MOST_FILTERS: usize = 50;

/// Blocks until the person has chosen. Cancelling gives no paths.
pub type FileDialog = Arc<dyn Fn(FileChoice) -> Vec<PathBuf> + Send + Sync>;

impl Panels {
    pub(crate) async fn choose_pack(&self, folder: bool) -> Result<Option<String>> {
        let zips = FileFilter { name: "Packs".into(), extensions: vec!["zip".into()] };
        let (title, filters) = if folder { ("Choose a pack's folder", vec![]) } else { ("Choose a pack", vec![zips]) };
        Ok(self
            .choose(FileChoice { title: title.into(), directory: folder, filters, ..FileChoice::default() })
            .await?
            .pop())
    }

    /// The title starts with the pack's name, so that the dialog cannot pass for one of Midcall's.
    pub(crate) async fn pick_files(&self, frame: &str, mut choice: FileChoice) -> Result<Vec<String>> {
        let label = |text: &str| shorten(&visible(text), LONGEST_LABEL);
        let asked = match choice.title.trim() {
            "" if choice.directory => "Choose a folder",
            "" => "Choose a file",
            title => title,
        };
        choice.title = format!("{}: {}", self.pack_of(frame)?, label(asked));
        choice.filters.truncate(MOST_FILTERS);
        for FileFilter { name, extensions } in &mut choice.filters {
            *name = label(name);
            *extensions = extensions.iter().map(|extension| label(extension.trim_start_matches(['*', '.']))).collect();
            extensions.retain(|extension| !extension.is_empty());
        }
        choice.filters.retain(|filter| !filter.extensions.is_empty());
        let paths = self.choose(choice).await?;
        // The pack may have lost its permission meanwhile.
        self.pack_of(frame).map(|_| paths)
    }

    pub(crate) async fn choose(&self, choice: FileChoice) -> Result<Vec<String>> {
        let dialog = self.shell()?.file_dialog.clone();
        let busy = |_| HostError::new(ErrorCode::System, "A file dialog is already open.");
        let turn = self.choosing.clone().try_lock_owned().map_err(busy)?;
        let as_text = |path: PathBuf| {
            path.into_os_string().into_string().map_err(|path| {
                HostError::new(ErrorCode::Invalid, format!("The name of {} is not Unicode. Rename it.", path.display()))
            })
        };
        off_thread(move || {
            let _turn = turn;
            dialog(choice).into_iter().map(as_text).collect()
        })
        .await
    }
}
