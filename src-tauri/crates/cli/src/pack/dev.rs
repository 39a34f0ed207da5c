//! `midcall pack dev`: rebuilds on save, and leaves each result in a file that the app watches.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use midcall_host::Profile;
use midcall_packs::{Manifest, replace_file};
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use super::{build, samples};
use crate::exit::{Failure, Result};
use crate::output;

/// Polling sees every way that editors save, also on shared folders, and can leave `node_modules` out.
const POLL: Duration = Duration::from_millis(150);
/// The app takes the lock for an instant, to learn whether a preview is stale.
const LOCK_TRIES: usize = 10;

/// Ends only with an error, or by being dropped.
pub(super) async fn run(project: &Path, mut open_app: bool) -> Result<()> {
    let preview = Preview::claim(Profile::from_env()?.data_dir()).await?;
    output::note(&format!("Watching {}. Ctrl+C stops.", project.display()));
    loop {
        let built_from = sources(project);
        let contents = rebuild(project).await;
        replace_file(&preview.file, contents.to_string().as_bytes())?;
        output::note(contents["error"].as_str().unwrap_or("Built. The preview is up to date."));
        if std::mem::take(&mut open_app)
            && let Err(cause) = start_app()
        {
            output::note(&format!("Cannot start midcall-desktop: {cause}. Open Midcall to see the preview."));
        }
        while sources(project) == built_from {
            tokio::time::sleep(POLL).await;
        }
    }
}

async fn rebuild(project: &Path) -> Value {
    let built = build::build(project).await;
    let manifest = Manifest::read(project).ok();
    let (samples, faults) = samples::read(project, manifest.as_ref());
    let errors: Vec<_> = built.as_ref().err().into_iter().chain(&faults).map(|it| it.message.as_str()).collect();
    let error = if errors.is_empty() { None } else { Some(errors.join("\n")) };
    let html = built.as_ref().ok().map(|pack| &pack.html);
    let source_map = built.as_ref().ok().and_then(|pack| source_map(project, &pack.manifest));
    json!({
        "project": project.to_string_lossy(), "manifest": manifest, "html": html, "sourceMap": source_map,
        "samples": samples, "error": error,
    })
}

/// The SDK's bundler writes one beside the page. Another bundler may not.
fn source_map(project: &Path, manifest: &Manifest) -> Option<String> {
    fs::read_to_string(project.join("dist").join(format!("{}.map", manifest.entry))).ok()
}

/// Every file that a person edits, with its size and time.
fn sources(project: &Path) -> Vec<(PathBuf, u64, Option<SystemTime>)> {
    let is_built = project.join("package.json").is_file();
    let is_source = |item: &DirEntry| {
        let name = item.file_name().to_string_lossy();
        let is_output = item.depth() == 1 && (is_built && name == "dist" || name == "package-lock.json");
        !(is_output || name == "node_modules" || name.starts_with('.') || name.ends_with(".tsbuildinfo"))
    };
    let walk = WalkDir::new(project).min_depth(1).follow_links(true).sort_by_file_name();
    let items = walk.into_iter().filter_entry(is_source).flatten();
    let files = items.filter_map(|item| Some((item.metadata().ok().filter(fs::Metadata::is_file)?, item)));
    files.map(|(facts, item)| (item.into_path(), facts.len(), facts.modified().ok())).collect()
}

/// The app is the person's, with their calls and questions, so it outlives the preview. A running one comes forward.
fn start_app() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut app = Command::new(midcall_gateway::desktop_program()?);
    app.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut app, 0);
    let mut app = app.spawn()?;
    std::thread::spawn(move || {
        if let Some(status) = app.wait().ok().filter(|status| !status.success()) {
            output::note(&format!("midcall-desktop ended ({status}). Run it yourself to see why."));
        }
    });
    Ok(())
}

/// The profile's one preview. After a crash the file stays but the lock is free, which tells the app that it is stale.
struct Preview {
    file: PathBuf,
    _lock: File,
}

impl Preview {
    async fn claim(data_dir: &Path) -> Result<Self> {
        let folder = data_dir.join("pack-dev");
        let unusable = |error| Failure::failed(format!("Cannot write in {}: {error}.", folder.display()));
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock"))).map_err(unusable)?;
        for _ in 0..LOCK_TRIES {
            match lock.try_lock() {
                Ok(()) => {
                    let file = folder.join("preview.json");
                    let _ = fs::remove_file(&file);
                    return Ok(Self { file, _lock: lock });
                }
                Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
            }
        }
        Err(Failure::failed("Another `midcall pack dev` is running. Stop it first."))
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.file);
    }
}
