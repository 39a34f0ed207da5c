//! Stands in for the system's file dialog. It writes what it was asked to `file-dialog.json`, and stays open until the
//! test puts a list of paths in `chosen.json`.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use midcall_host::FileDialog;

/// The bridge cannot end while a dialog is open.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn in_folder(folder: PathBuf) -> FileDialog {
    Arc::new(move |choice| {
        let _ = fs::write(folder.join("file-dialog.json"), serde_json::json!(choice).to_string());
        let (chosen, opened) = (folder.join("chosen.json"), Instant::now());
        while opened.elapsed() < PATIENCE {
            if let Some(paths) = fs::read(&chosen).ok().and_then(|list| serde_json::from_slice(&list).ok()) {
                let _ = fs::remove_file(chosen);
                return paths;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Vec::new()
    })
}
