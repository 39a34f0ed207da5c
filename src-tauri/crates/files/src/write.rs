//! Changing files that other processes read and change too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Blocks until this process alone holds `path`. Dropping the file releases it, and so does a crash.
pub fn lock(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    file.lock()?;
    Ok(file)
}

/// Replaces a file whole or not at all, and leaves no copy behind when it fails. A symbolic link and the file's
/// permissions survive; a new file is private. A read-only file is refused, although a rename would work.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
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
pub fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
        || File::options().write(true).open(path).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_and_a_mode_survive_and_a_failure_leaves_nothing() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let (file, link) = (folder.path().join("new/file"), folder.path().join("link"));
        let state = || io::Result::Ok((fs::read_to_string(&file)?, fs::metadata(&file)?.permissions().mode() & 0o777));
        replace(&file, b"1")?;
        assert_eq!(state()?, ("1".to_owned(), 0o600));

        symlink(&file, &link)?;
        for (mode, text, is_written) in [(0o664, "2", true), (0o444, "3", false)] {
            fs::set_permissions(&file, PermissionsExt::from_mode(mode))?;
            assert_eq!(replace(&link, text.as_bytes()).is_ok(), is_written);
            assert_eq!(state()?, ("2".to_owned(), mode));
        }
        assert!(replace(&folder.path().join("new"), b"4").is_err());
        assert_eq!(fs::read_dir(&folder)?.count(), 2);
        Ok(())
    }
}
