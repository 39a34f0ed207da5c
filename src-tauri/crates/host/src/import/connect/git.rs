//! Whether a change to a file would reach the people who share its repository.

use std::path::Path;
use std::process::{Command, Stdio};

/// What `git ls-files --error-unmatch` exits with for a file that it does not know.
const UNKNOWN_FILE: i32 = 1;

/// Also true for a file in a repository when git cannot tell, as when it is not installed.
pub(super) fn may_track(file: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return false };
    if !folder.ancestors().any(|above| above.join(".git").exists()) {
        return false;
    }
    let mut git = Command::new("git");
    // A repository's own settings could name a program to run as its monitor.
    git.args(["-c", "core.fsmonitor=", "--literal-pathspecs", "ls-files", "--error-unmatch", "--"]).arg(name);
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    let status = git.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    !status.is_ok_and(|status| status.code() == Some(UNKNOWN_FILE))
}
