//! Skips work whose files are as it last left them. Contents decide, since a checkout changes every file's time.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::{Result, paths};

/// Does `work` unless the inputs and the outputs are the same as after its last success.
pub(crate) fn refresh(stamp: &Path, inputs: &[PathBuf], outputs: &[PathBuf], work: impl FnOnce() -> Result) -> Result {
    // Read before the work, so that an edit made during it counts as new.
    let inputs = fingerprint(inputs);
    let state = || format!("{inputs:016x} {:016x}\n", fingerprint(outputs));
    if fs::read_to_string(stamp).is_ok_and(|last| last == state()) {
        return Ok(());
    }
    // Work that is interrupted must not look finished.
    paths::write(stamp, "")?;
    work()?;
    paths::write(stamp, &state())
}

pub(crate) fn named(name: &str) -> PathBuf {
    paths::target().join("stamps").join(name)
}

/// A folder's entries in a fixed order. Empty for anything else.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

fn fingerprint(paths: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        path.hash(&mut hasher);
        if path.is_dir() {
            let mut inside = entries(path);
            inside.retain(|entry| !entry.ends_with("node_modules"));
            fingerprint(&inside).hash(&mut hasher);
        } else {
            fs::read(path).ok().hash(&mut hasher);
        }
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_done_again_only_after_a_change_or_a_failure() {
        let folder = std::env::temp_dir().join(format!("midcall-stamp-{}", std::process::id()));
        let (source, built) = (folder.join("src/deep/a"), folder.join("built"));
        let attempt = |outcome: Result| {
            let mut worked = false;
            let _ = refresh(&folder.join("stamp"), &[folder.join("src")], std::slice::from_ref(&built), || {
                worked = true;
                paths::write(&built, "built").and(outcome)
            });
            worked
        };

        paths::write(&source, "one").unwrap();
        assert!(attempt(Ok(())));
        paths::write(&source, "one").unwrap();
        assert!(!attempt(Ok(())), "the same content, written later");
        paths::write(&source, "two").unwrap();
        assert!(attempt(Ok(())), "a changed input");
        fs::remove_file(&built).unwrap();
        assert!(attempt(Err("interrupted".into())), "a missing output");
        assert!(attempt(Ok(())), "after a failure");
        fs::remove_dir_all(&folder).unwrap();
    }
}
