//! The app's log: a line for whatever is dropped, or fails where nobody is told. Any of Midcall's crates writes to it
//! with `log::warn!`, and none may put there an answer, an argument or a server's words, which could quote those.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use log::{LevelFilter, Log, Metadata, Record};
use midcall_form::visible;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::api::LogView;
use crate::text::shorten;
use crate::{ErrorCode, HostError, Profile, Result};

/// A fuller file takes the place of the one older file that is kept.
const LARGEST_FILE: u64 = 1024 * 1024;
const LONGEST_LINE: usize = 1000;
/// A line is written at most twice in this time, so that one server's flood does not push out all the rest.
const QUIET: Duration = Duration::from_secs(60);

/// For a failure that there is nobody to tell about.
pub trait OrLog<T> {
    fn or_log(self, what: impl Display) -> Option<T>;
}

impl<T, E: Display> OrLog<T> for std::result::Result<T, E> {
    fn or_log(self, what: impl Display) -> Option<T> {
        self.inspect_err(|cause| log::warn!("{what}: {cause}")).ok()
    }
}

pub(crate) struct LogFile {
    path: PathBuf,
    older: PathBuf,
}

impl LogFile {
    pub(crate) fn of(profile: &Profile) -> Self {
        Self { path: profile.data_dir().join("midcall.log"), older: profile.data_dir().join("midcall.log.1") }
    }

    /// Takes this process's lines from now on. `mask` hides their secrets.
    pub(crate) fn keep(self, mask: impl Fn(&str) -> String + Send + Sync + 'static) {
        if log::set_boxed_logger(Box::new(Logger::new(self, mask))).is_ok() {
            log::set_max_level(LevelFilter::Warn);
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                report(panic);
                // Its message may quote what was being worked on.
                log::error!(
                    "Midcall met an internal error at {}.",
                    panic.location().map(ToString::to_string).unwrap_or_default()
                );
            }));
        }
    }

    /// The oldest line comes first. Blocks.
    pub(crate) fn read(&self) -> Result<LogView> {
        let mut text = String::new();
        for path in [&self.older, &self.path] {
            match fs::read(path) {
                Ok(bytes) => text += &String::from_utf8_lossy(&bytes),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    return Err(HostError::new(
                        ErrorCode::System,
                        format!("{} cannot be read: {error}.", path.display()),
                    ));
                }
            }
        }
        Ok(LogView { path: self.path.display().to_string(), text })
    }

    /// Opens the file for each line, so that the person may delete it at any time.
    fn append(&self, line: &str) -> io::Result<()> {
        if fs::metadata(&self.path).is_ok_and(|file| file.len() + line.len() as u64 > LARGEST_FILE) {
            fs::rename(&self.path, &self.older)?;
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).append(true).open(&self.path)?.write_all(line.as_bytes())
    }
}

struct Logger<M> {
    file: Mutex<LogFile>,
    mask: M,
    /// How often each text has come, and since when.
    counts: Mutex<(HashMap<String, usize>, Instant)>,
}

impl<M> Logger<M> {
    fn new(file: LogFile, mask: M) -> Self {
        Self { file: Mutex::new(file), mask, counts: Mutex::new((HashMap::new(), Instant::now())) }
    }

    fn count(&self, text: &str) -> usize {
        let mut counts = self.counts.lock();
        if counts.1.elapsed() > QUIET {
            *counts = (HashMap::new(), Instant::now());
        }
        *counts.0.entry(text.to_owned()).and_modify(|count| *count += 1).or_insert(1)
    }
}

impl<M: Fn(&str) -> String + Send + Sync> Log for Logger<M> {
    /// Libraries log whole frames and tokens.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("midcall")
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        // Masked before it is cut, since half a secret would not be found.
        let text = shorten(&(self.mask)(&record.args().to_string()), LONGEST_LINE);
        let again = match self.count(&text) {
            1 => "",
            2 => " (Again. Further repeats are left out for up to a minute.)",
            _ => return,
        };
        let line = format!("{} {}{again}\n", chrono::Local::now().format("%F %T"), visible(&text));
        // There is nowhere left to tell of this failure.
        let _ = self.file.lock().append(&line);
    }

    fn flush(&self) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_two_files_of_masked_single_lines_from_midcall_alone() {
        let home = tempfile::tempdir().unwrap();
        let file = || LogFile::of(&Profile::at(home.path()));
        let logger = Logger::new(file(), |text: &str| text.replace("hunter2", "***"));
        let write = |target: &str, text: &str| {
            logger.log(&Record::builder().target(target).args(format_args!("{text}")).build())
        };
        write("rmcp::service", "a frame");
        assert_eq!(file().read().unwrap().text, "");

        let padding = "é".repeat(LONGEST_LINE - 8);
        for number in 0..2000 {
            write("midcall_host", &format!("{number:04} {padding}hunter2"));
        }
        write("midcall_gateway", "forged\n2026-01-01 line");
        let text = file().read().unwrap().text;
        assert!(text.ends_with(" forged\\n2026-01-01 line\n") && !text.contains("hun"));
        assert!((LARGEST_FILE..=2 * LARGEST_FILE).contains(&(text.len() as u64)), "{}", text.len());
        assert_eq!(fs::read_dir(home.path()).unwrap().count(), 2);
    }

    #[tokio::test(start_paused = true)]
    async fn a_flood_gets_two_lines_a_minute() {
        let home = tempfile::tempdir().unwrap();
        let file = || LogFile::of(&Profile::at(home.path()));
        let logger = Logger::new(file(), str::to_owned);
        for lines in [2, 4] {
            (0..100).for_each(|_| logger.log(&Record::builder().target("midcall").args(format_args!("Bad.")).build()));
            assert_eq!(file().read().unwrap().text.lines().count(), lines);
            tokio::time::sleep(QUIET * 2).await;
        }
    }
}
