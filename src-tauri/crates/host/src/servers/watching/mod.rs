//! Restarts a server whose entry has `"watch": true` when its files change.

mod files;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use self::files::{Files, Stamps, anchored, working_folder};
use super::{Server, Servers};
use crate::api::WatchView;
use crate::config::variables::{expand, expand_home, expand_text};
use crate::config::{Address, Command, Starter};
use crate::files::off_thread;
use crate::{ErrorCode, HostError, Result};

pub(crate) const SWITCH: &str = "watch";
pub(crate) const PATHS: &str = "watchPaths";
/// Files also have to stay as they are for this long, since a save or a build takes several steps.
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);
/// The rest after a look lasts at least this many times as long, so that a large project costs little.
const REST_FACTOR: u32 = 20;
/// Files that go on changing are not waited for beyond this.
const LONGEST_SETTLING: Duration = Duration::from_secs(10);
/// A file that changes during this many starts in a row may be saved as someone types. The restart waits for a pause.
const STARTS_BEFORE_PAUSE: u32 = 3;
const PAUSE: Duration = Duration::from_secs(2);
/// One that still changes during this many is written by the server.
const STARTS_BEFORE_IGNORING: u32 = 5;

/// What a server hands on to the one that replaces it.
#[derive(Clone, Default)]
pub(super) struct Watched {
    pub(super) view: Option<WatchView>,
    /// For each file, during how many starts in a row it has changed.
    pub(super) streaks: HashMap<PathBuf, u32>,
    /// `None` while it starts.
    pub(super) start_ended: Option<SystemTime>,
}

/// The two keys, as they are written.
type Setting = [Value; 2];

pub(super) struct Watcher {
    servers: Arc<Servers>,
    server: Arc<Server>,
    setting: Setting,
    /// `None` while the switch is off, or the setting cannot be used.
    plan: Option<Plan>,
    files: Files,
    stamps: Stamps,
    rest: Duration,
    started: SystemTime,
    /// The files that the server has written during this start.
    own_writes: BTreeSet<PathBuf>,
}

#[derive(Clone)]
enum Plan {
    Command(Command),
    Paths(Vec<PathBuf>),
}

impl Watcher {
    /// Call it before the process starts, so that no change falls between the two.
    pub(super) async fn begin(servers: Arc<Servers>, server: Arc<Server>) -> Self {
        server.watched.lock().start_ended = None;
        let (setting, plan, files, stamps, own_writes) = Default::default();
        let (rest, started) = (BETWEEN_LOOKS, SystemTime::now());
        let mut watcher = Self { servers, server, setting, plan, files, stamps, rest, started, own_writes };
        watcher.follow_setting().await;
        watcher
    }

    /// Ends with its server.
    pub(super) async fn run(mut self) {
        let (servers, server) = (self.servers.clone(), self.server.clone());
        let changed = tokio::select! {
            _ = server.stop.wait() => return,
            changed = self.next_change() => changed,
        };
        let more = if changed.len() > 1 { format!(" and {} more", changed.len() - 1) } else { String::new() };
        let name = changed.first().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        servers.replace(&server, &format!("The server was restarted, because {name}{more} changed."));
    }

    async fn next_change(&mut self) -> BTreeSet<PathBuf> {
        let mut edits = self.servers.edits.subscribe();
        loop {
            let changed = if self.follow_setting().await {
                // What runs may be older than the files that are now watched.
                let newer = self.stamps.iter().filter(|(_, (modified, _))| *modified > Some(self.started));
                newer.map(|(path, _)| path.clone()).collect()
            } else if self.plan.is_some() {
                self.changes_by_others().await
            } else {
                let _ = edits.changed().await;
                continue;
            };
            // The switch may have been turned off meanwhile.
            if !changed.is_empty() && self.setting == self.written_setting() {
                return changed;
            }
        }
    }

    /// What changes until the files have stayed as they are for `quiet`, or for one look.
    async fn changes_until(&mut self, quiet: Duration) -> BTreeSet<PathBuf> {
        let (mut changed, began, mut last_change) = (BTreeSet::new(), Instant::now(), Instant::now());
        while began.elapsed() < LONGEST_SETTLING {
            tokio::time::sleep(self.rest).await;
            let latest = self.look().await;
            if !latest.is_empty() {
                last_change = Instant::now();
            } else if last_change.elapsed() >= quiet {
                break;
            }
            changed.extend(latest);
        }
        changed
    }

    /// A server that writes a watched file as it starts would otherwise be restarted for ever.
    async fn changes_by_others(&mut self) -> BTreeSet<PathBuf> {
        let mut changed = self.changes_until(Duration::ZERO).await;
        if changed.is_empty() {
            return changed;
        }
        let Watched { streaks: before, start_ended, .. } = self.server.watched.lock().clone();
        // No server writes the script that its command names.
        let is_script = |path: &PathBuf| matches!(self.plan, Some(Plan::Command(_))) && self.files.named.contains(path);
        let is_during_start = |path: &&PathBuf| {
            let modified = self.stamps.get(*path).and_then(|(modified, _)| *modified);
            !is_script(path) && modified.is_some_and(|time| start_ended.is_none_or(|end| time < end))
        };
        let streak = |path: &PathBuf| (path.clone(), before.get(path).unwrap_or(&0) + 1);
        let mut streaks: HashMap<_, _> = changed.iter().filter(is_during_start).map(streak).collect();
        for (path, _) in streaks.extract_if(|_, starts| *starts >= STARTS_BEFORE_IGNORING) {
            changed.remove(&path);
            if self.own_writes.insert(path) {
                self.show_files();
            }
        }
        if changed.is_empty() {
            return changed;
        }
        if streaks.values().any(|starts| *starts >= STARTS_BEFORE_PAUSE) {
            changed.extend(self.changes_until(PAUSE).await);
        }
        streaks.extend(self.own_writes.iter().map(|path| (path.clone(), STARTS_BEFORE_IGNORING)));
        self.server.watched.lock().streaks = streaks;
        changed
    }

    fn written_setting(&self) -> Setting {
        let entry = self.server.raw_entry();
        [SWITCH, PATHS].map(|key| entry[key].clone())
    }

    /// True if the entry's keys had changed.
    async fn follow_setting(&mut self) -> bool {
        let setting = self.written_setting();
        if setting == self.setting {
            if setting[0].is_null() {
                self.show(None);
            }
            return false;
        }
        (self.setting, self.plan, self.files, self.stamps) = (setting, None, Files::default(), Stamps::new());
        match self.read_plan().await {
            Ok(None) => self.show(None),
            Ok(plan) => {
                self.plan = plan;
                self.look().await;
                self.show_files();
            }
            Err(error) => self.show(Some(WatchView { watched: Vec::new(), warning: Some(error.message) })),
        }
        true
    }

    async fn read_plan(&self) -> Result<Option<Plan>> {
        let unfit = |cause: &str| HostError::new(ErrorCode::Config, format!("Nothing is watched. {cause}"));
        match self.setting[0] {
            Value::Null | Value::Bool(false) => return Ok(None),
            Value::Bool(true) => {}
            _ => return Err(unfit("\"watch\" must be true or false. A list of files goes in \"watchPaths\".")),
        }
        let address = match self.server.address() {
            Some(Address::Command(command)) => Address::Command(Command { env: Vec::new(), ..command }),
            _ => return Err(unfit("Only a server with a command can be restarted.")),
        };
        let secrets = self.servers.secrets();
        let Address::Command(command) = expand(&address, secrets, Starter::App).await? else { return Ok(None) };
        let written: Option<Vec<String>> = serde_json::from_value(self.setting[1].clone())
            .map_err(|_| unfit("\"watchPaths\" must be a list of strings."))?;
        let Some(written) = written.filter(|paths| !paths.is_empty()) else { return Ok(Some(Plan::Command(command))) };
        let (folder, mut paths) = (working_folder(&command, &home()), Vec::new());
        for path in written {
            let relative = || unfit(&format!("\"{path}\" is a relative path, and the server has no working folder."));
            let filled = expand_home(&expand_text(&path, secrets).await?);
            paths.push(anchored(&filled, folder.as_deref()).ok_or_else(relative)?);
        }
        Ok(Some(Plan::Paths(paths)))
    }

    /// Gives the files that have changed, come or gone since the last look.
    async fn look(&mut self) -> Vec<PathBuf> {
        let Some(plan) = self.plan.clone() else { return Vec::new() };
        let (before, started) = (self.files.clone(), Instant::now());
        let looked = off_thread(move || {
            let mut files = match plan {
                _ if before != Files::default() && !before.named.iter().any(|path| path.is_dir()) => before,
                Plan::Command(command) => Files::of_command(&command, &home()),
                Plan::Paths(paths) => Files::of_paths(&paths, &home()),
            };
            Ok((files.look(), files))
        });
        let Ok((stamps, files)) = looked.await else { return Vec::new() };
        self.rest = BETWEEN_LOOKS.max(started.elapsed().min(BETWEEN_LOOKS) * REST_FACTOR);
        let before = std::mem::replace(&mut self.stamps, stamps);
        let has_other_reach = std::mem::replace(&mut self.files, files) != self.files;
        if has_other_reach {
            self.show_files();
        }
        let changed = self.stamps.iter().filter(|(path, stamp)| before.get(*path) != Some(stamp)).map(|(path, _)| path);
        // A file that is no longer watched has not gone.
        let gone = before.keys().filter(|path| !has_other_reach && !self.stamps.contains_key(*path));
        changed.chain(gone).cloned().collect()
    }

    fn show_files(&self) {
        let ignored =
            |path: &PathBuf| format!("{} is ignored while the server starts, which writes it.", path.display());
        let warning = self.own_writes.first().map(ignored).or_else(|| self.files.warning());
        self.show(Some(WatchView { watched: self.files.described(), warning }));
    }

    fn show(&self, mut view: Option<WatchView>) {
        if let Some(WatchView { watched, warning }) = &mut view {
            let redactor = self.servers.connector.activity.for_failures();
            watched.iter_mut().chain(warning).for_each(|text| *text = redactor.hide(text));
        }
        let before = std::mem::replace(&mut self.server.watched.lock().view, view.clone());
        if before != view {
            self.servers.publish(&self.server);
        }
    }
}

/// As the system names it, for comparing with paths whose links have been followed.
fn home() -> PathBuf {
    let home = etcetera::home_dir().unwrap_or_default();
    home.canonicalize().unwrap_or(home)
}
