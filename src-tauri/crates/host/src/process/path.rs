//! Finds a command as the user's terminal would. Started from a launcher, the app has a bare `PATH`.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::OnceCell;

use super::os;
use crate::config::Command;

const LOGIN_SHELL_DEADLINE: Duration = Duration::from_secs(5);

pub(crate) struct SearchPath {
    own_program: PathBuf,
    /// A terminal's `PATH` is already the user's, so there the login shell is asked only for a missing command.
    trusts_inherited: AtomicBool,
    with_login: OnceCell<OsString>,
}

impl SearchPath {
    pub(crate) fn new(own_program: PathBuf) -> Self {
        Self { own_program, trusts_inherited: AtomicBool::new(true), with_login: OnceCell::new() }
    }

    pub(crate) fn always_ask_login_shell(&self) {
        self.trusts_inherited.store(false, Ordering::Relaxed);
    }

    /// The program to run and the `PATH` to give it.
    pub(crate) async fn find(&self, command: &Command) -> Result<(PathBuf, OsString), String> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        if is_demo(command) {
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
        let path = self.with_login.get_or_init(merge_with_login).await;
        let program = find_in(path).ok_or_else(|| not_found(&command.program))?;
        Ok((program, own_path.unwrap_or_else(|| path.clone())))
    }
}

/// `midcall demo` works whether or not the command line is installed.
fn is_demo(command: &Command) -> bool {
    command.program == "midcall" && command.args.first().is_some_and(|first| first == "demo")
}

/// Folders that only the inherited `PATH` has were put there on purpose, so they come first.
async fn merge_with_login() -> OsString {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let Ok(Some(login)) = tokio::time::timeout(LOGIN_SHELL_DEADLINE, os::login_path()).await else { return inherited };
    let login: Vec<PathBuf> = env::split_paths(&login).collect();
    let extra = env::split_paths(&inherited).filter(|folder| !login.contains(folder) && !folder.as_os_str().is_empty());
    env::join_paths(extra.chain(login.iter().cloned())).unwrap_or(inherited)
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
