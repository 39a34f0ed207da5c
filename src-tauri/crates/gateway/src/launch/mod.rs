//! Starts the app for a client, when it is not running. It starts as it would from a launcher, and outlives that client.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod variables;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use midcall_host::Profile;

pub(crate) use self::variables::remember_desktop;
use crate::{run_folder, socket};

const START_DEADLINE: Duration = Duration::from_secs(40);
const BETWEEN_LAUNCHES: Duration = Duration::from_secs(3);
const BETWEEN_TRIES: Duration = Duration::from_millis(25);

/// Each completes "Midcall is not running, and …".
#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("{0} is neither beside midcall nor on PATH")]
    NotInstalled(String),
    #[error("it did not start: {0}")]
    Refused(std::io::Error),
    #[error("it did not start{why} ({status}; see {log})")]
    Exited { why: &'static str, status: ExitStatus, log: PathBuf },
    #[error("it did not start within {} s", START_DEADLINE.as_secs())]
    Late,
    #[error("it closed again ({0})")]
    Closed(std::io::Error),
}

pub(crate) async fn connect(profile: &Profile) -> Result<socket::Stream, LaunchError> {
    if let Ok(stream) = socket::connect(profile).await {
        return Ok(stream);
    }
    let starting = async {
        loop {
            if let Some(stream) = start(profile).await? {
                return Ok(stream);
            }
        }
    };
    tokio::time::timeout(START_DEADLINE, starting).await.unwrap_or(Err(LaunchError::Late))
}

/// `None` if the launch gave way to another app that then did not listen, as when that one was on its way out.
async fn start(profile: &Profile) -> Result<Option<socket::Stream>, LaunchError> {
    let log = run_folder(profile).join("start.log");
    let stderr = socket::make_private(&run_folder(profile)).and_then(|()| File::create(&log));
    let variables = variables::for_app(profile).await;
    let home = etcetera::home_dir().ok().filter(|home| home.is_dir());
    let mut command = Command::new(desktop_program()?);
    command.arg("--background").env_clear().envs(&variables).current_dir(home.as_deref().unwrap_or(profile.data_dir()));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr.map_or_else(|_| Stdio::null(), Stdio::from));
    let mut app = os::spawn_detached(command).map_err(LaunchError::Refused)?;

    let started = Instant::now();
    loop {
        tokio::time::sleep(BETWEEN_TRIES).await;
        if let Ok(stream) = socket::connect(profile).await {
            return Ok(Some(stream));
        }
        match app.try_wait() {
            Ok(Some(status)) if !status.success() => {
                let why = if variables::lack_display(&variables) { ", because there is no display" } else { "" };
                return Err(LaunchError::Exited { why, status, log });
            }
            Ok(Some(_)) if started.elapsed() > BETWEEN_LAUNCHES => return Ok(None),
            _ => {}
        }
    }
}

/// Where `midcall-desktop` is.
pub fn desktop_program() -> Result<PathBuf, LaunchError> {
    let name = format!("midcall-desktop{}", std::env::consts::EXE_SUFFIX);
    let found = std::env::current_exe().ok().and_then(|own| beside(&own, &name));
    let found = found.or_else(|| which::which(&name).ok()).and_then(|found| std::path::absolute(found).ok());
    found.ok_or(LaunchError::NotInstalled(name))
}

/// On macOS a program that was started through a link, as from `PATH`, is told the link's path as its own.
fn beside(own: &Path, name: &str) -> Option<PathBuf> {
    let real = if own.is_symlink() { own.canonicalize().ok()? } else { own.to_owned() };
    Some(real.with_file_name(name)).filter(|beside| beside.is_file())
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, io};

    use super::*;

    #[test]
    fn a_link_on_path_leads_to_the_app_in_the_bundle() -> io::Result<()> {
        let scratch = tempfile::tempdir()?;
        let (bundle, link) = (scratch.path().join("Midcall.app/Contents/MacOS"), scratch.path().join("midcall"));
        fs::create_dir_all(&bundle)?;
        fs::write(bundle.join("midcall"), "")?;
        fs::write(bundle.join("midcall-desktop"), "")?;
        std::os::unix::fs::symlink("Midcall.app/Contents/MacOS/midcall", &link)?;
        assert_eq!(beside(&link, "midcall-desktop"), Some(bundle.canonicalize()?.join("midcall-desktop")));
        Ok(())
    }
}
