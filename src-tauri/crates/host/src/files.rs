//! Working with the files that the app and the command line share.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::{ErrorCode, HostError, Result};

/// For work that waits for the disk, or for another process's lock.
pub(crate) async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let stopped = |error| HostError::new(ErrorCode::System, format!("The work did not finish: {error}."));
    tokio::task::spawn_blocking(work).await.map_err(stopped)?
}

/// Blocks until this process alone holds `path`. Dropping the file releases it, and so does a crash.
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    file.lock()?;
    Ok(file)
}

/// Replaces a file whole or not at all. A symbolic link and the file's permissions survive; a new file is private.
/// A read-only file is refused, although renaming another into its place would work.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if is_read_only(&path) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    if let Ok(existing) = fs::metadata(&path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// The mark counts even for an administrator, whom the system would let write.
fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
        || File::options().write(true).open(path).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}
