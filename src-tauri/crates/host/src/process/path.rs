//! Finds a command as the user's terminal would. Started from a launcher, the app has a bare `PATH`.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::StartError;
use crate::config::Command;
use crate::login_shell;

/// A command that an older reading of the shell does not have may have been installed since.
const FRESH: Duration = Duration::from_secs(30);

pub(crate) struct SearchPath {
    own_program: PathBuf,
    /// A terminal's `PATH` is already the user's, so there the login shell is asked only for a missing command.
    trusts_inherited: AtomicBool,
}

impl SearchPath {
    pub(crate) fn new(own_program: PathBuf) -> Self {
        Self { own_program, trusts_inherited: AtomicBool::new(true) }
    }

    pub(crate) fn always_ask_login_shell(&self) {
        self.trusts_inherited.store(false, Ordering::Relaxed);
    }

    /// The program to run and the `PATH` to give it.
    pub(crate) async fn find(&self, command: &Command) -> Result<(PathBuf, OsString), StartError> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        if command.is_demo() {
            return Ok((self.own_program.clone(), inherited));
        }
        let cwd = std::path::absolute(command.folder().unwrap_or(".".as_ref())).unwrap_or_default();
        let find_in = |path: &OsString| which::which_in(&command.program, Some(path), &cwd).ok();
        let own_path = command.env.iter().find(|(name, _)| name == "PATH").map(|(_, path)| OsString::from(path));
        let first_choice = own_path.clone().or(self.trusts_inherited.load(Ordering::Relaxed).then_some(inherited));
        if let Some(path) = first_choice
            && let Some(program) = find_in(&path)
        {
            return Ok((program, path));
        }
        if command.is_typed {
            return Err(StartError::NotFound(not_found_as_typed(&command.program)));
        }
        let mut exports = login_shell::exports().await;
        if find_in(&exports.path()).is_none() && exports.read_at.elapsed() > FRESH {
            login_shell::expire();
            exports = login_shell::exports().await;
        }
        let path = exports.path();
        let program =
            find_in(&path).ok_or_else(|| StartError::NotFound(exports.explain(not_found(&command.program))))?;
        Ok((program, own_path.unwrap_or(path)))
    }
}

fn not_found_as_typed(program: &str) -> String {
    let advice = if program.contains(' ') {
        "Write the program and its arguments as separate words, with no quotes around the whole."
    } else {
        "Check that it exists and may be run, and that it is on PATH or given by its path."
    };
    format!("The command {program} was not found. {advice}")
}

fn not_found(program: &str) -> String {
    let advice = match program {
        "npx" | "node" => "It comes with Node.js: install that from https://nodejs.org, then restart the server.",
        "uvx" | "uv" => "It comes with uv: install that from https://docs.astral.sh/uv, then restart the server.",
        "docker" => "Install Docker from https://docs.docker.com/get-docker, then restart the server.",
        _ if program.contains(['/', '\\']) => "Check that the file exists and may be run.",
        _ if program.contains(' ') => "Put only the program in \"command\", and the rest in \"args\".",
        _ => "It is not on your login shell's PATH. Install it, or give its full path.",
    };
    format!("The command {program} was not found. {advice}")
}
