//! One SQLite file: opened when first needed, migrated, refused if its version is unknown, and set aside if damaged.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::types::Type;
use rusqlite::{Connection, Error, ErrorCode as Sqlite, Row, ToSql, Transaction, TransactionBehavior};
use serde::de::DeserializeOwned;

use super::Troubles;
use super::os::{FileId, create_private, file_id};
use crate::events::now;
use crate::{ErrorCode, HostError, Profile, Result, files};

/// "MDCL"
const APPLICATION_ID: i32 = 0x4d44_434c;
/// How long another process may hold the file.
const PATIENCE: Duration = Duration::from_secs(2);
/// The system caches the file too, and SQLite never gives this memory back.
const CACHE_KIB: usize = 256;
/// The main file comes last, so that a new one never meets the old log.
const PARTS: [&str; 3] = ["-wal", "-shm", ""];

pub struct Layout {
    pub file: &'static str,
    /// What it holds, as in "Midcall cannot save …".
    pub holds: &'static str,
    /// Sets up a new file, at today's version.
    pub tables: &'static str,
    /// The oldest version that was released.
    pub oldest: usize,
    /// Each takes the file one version further, from `oldest` on. Add to the end, and change none.
    pub migrations: &'static [&'static str],
    /// Each write reaches the disk before it counts.
    pub durable: bool,
}

impl Layout {
    fn version(&self) -> usize {
        self.oldest + self.migrations.len()
    }
}

/// Every method blocks.
pub struct Database {
    layout: &'static Layout,
    /// Without a folder it lives in memory.
    folder: Option<PathBuf>,
    main: Slot,
    /// A file has a second connection, so that a look-up never waits for a write or a search.
    quick: Slot,
    troubles: Troubles,
}

type Slot = Mutex<Option<Opened>>;

struct Opened {
    connection: Connection,
    /// The file that it is to. Another connection may set that aside.
    file: Option<FileId>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Sqlite(#[from] Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it was written by a newer version of Midcall")]
    Newer,
    #[error("it was written by a version of Midcall that was never released")]
    Unreleased,
    #[error("it is not Midcall's")]
    Foreign,
}

impl Fault {
    fn is_damage(&self) -> bool {
        match self {
            Self::Sqlite(Error::FromSqlConversionFailure(..) | Error::InvalidColumnType(..) | Error::Utf8Error(..)) => {
                true
            }
            Self::Sqlite(error) => {
                matches!(error.sqlite_error_code(), Some(Sqlite::DatabaseCorrupt | Sqlite::NotADatabase))
            }
            other => matches!(other, Self::Foreign),
        }
    }

    fn advice(&self) -> &'static str {
        match self {
            Self::Newer => "It is left untouched. Update Midcall to use it.",
            Self::Unreleased => "It is left untouched. Move it out of that folder, and Midcall begins a new one.",
            Self::Sqlite(error) if error.sqlite_error_code() == Some(Sqlite::DatabaseBusy) => {
                "Another program is holding it."
            }
            _ => "Check that the disk has free space and that the folder is writable. What was saved before is safe.",
        }
    }
}

/// A column of JSON text. Text that does not parse counts as damage.
pub fn json_column<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?)
        .map_err(|error| Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

impl Database {
    pub(crate) fn of(profile: &Profile, layout: &'static Layout, troubles: Troubles) -> Self {
        Self { folder: profile.storage().map(Path::to_owned), ..Self::in_memory(layout, troubles) }
    }

    pub(crate) fn in_memory(layout: &'static Layout, troubles: Troubles) -> Self {
        Self { layout, folder: None, main: Slot::default(), quick: Slot::default(), troubles }
    }

    /// Gives the default while there is no file, and makes none.
    pub fn read<T: Default>(&self, read: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        if self.is_absent() { Ok(T::default()) } else { self.run(&self.main, "read", |connection| read(connection)) }
    }

    /// A short read that a person is waiting for.
    pub(crate) fn look_up<T: Default>(&self, read: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let slot = if self.folder.is_some() { &self.quick } else { &self.main };
        if self.is_absent() { Ok(T::default()) } else { self.run(slot, "read", |connection| read(connection)) }
    }

    /// All of it or none.
    pub fn write<T>(&self, write: impl Fn(&Transaction<'_>) -> rusqlite::Result<T>) -> Result<T> {
        let written = self.run(&self.main, "save", |connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let written = write(&transaction)?;
            transaction.commit().map(|()| written)
        })?;
        if self.folder.is_some() {
            self.troubles.written(self.layout.file);
        }
        Ok(written)
    }

    /// Deletes, and leaves no trace of it in the files.
    pub fn erase(&self, delete: &str, values: &[&dyn ToSql]) -> Result<()> {
        if self.is_absent() {
            return Ok(());
        }
        self.run(&self.main, "erase", |connection| connection.execute(delete, values))?;
        self.leave_no_trace()
    }

    /// Takes what was deleted out of the files.
    pub(crate) fn leave_no_trace(&self) -> Result<()> {
        if self.is_absent() {
            return Ok(());
        }
        self.run(&self.main, "erase", |connection| {
            // Zeroing what is deleted misses the copies that were left behind when pages split.
            connection.execute_batch("VACUUM")?;
            match connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
                false => Ok(()),
                true => Err(Error::SqliteFailure(
                    rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_BUSY),
                    Some("its log could not be emptied".to_owned()),
                )),
            }
        })
    }

    /// Folds the log into the file. A later use opens it again.
    pub fn close(&self) {
        self.quick.lock().take();
        if self.folder.is_some()
            && let Some(Opened { connection, .. }) = self.main.lock().take().filter(|it| it.file == self.file_id())
        {
            let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        }
    }

    fn path(&self) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(self.layout.file))
    }

    fn is_absent(&self) -> bool {
        self.path().map_or_else(|| self.main.lock().is_none(), |path| !path.exists())
    }

    fn file_id(&self) -> Option<FileId> {
        file_id(&self.path()?)
    }

    fn run<T>(&self, slot: &Slot, verb: &str, work: impl Fn(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut slot = slot.lock();
        let mut attempt = || -> std::result::Result<T, Fault> {
            let mut opened = slot.take().filter(|it| it.file == self.file_id()).map_or_else(|| self.open(), Ok)?;
            let outcome = work(&mut opened.connection).map_err(Fault::from);
            *slot = (!outcome.as_ref().is_err_and(Fault::is_damage)).then_some(opened);
            outcome
        };
        let outcome = match (attempt(), &self.folder) {
            (Err(fault), Some(folder)) if fault.is_damage() => self.recover(folder, attempt),
            (outcome, _) => outcome,
        };
        outcome.map_err(|fault| {
            let place = self.path().map(|path| format!(" in {}", path.display())).unwrap_or_default();
            let message = format!("Midcall cannot {verb} {}{place}: {fault}. {}", self.layout.holds, fault.advice());
            self.troubles.report(&message, Some(self.layout.file));
            HostError::new(ErrorCode::System, message)
        })
    }

    fn recover<T>(
        &self,
        folder: &Path,
        mut attempt: impl FnMut() -> std::result::Result<T, Fault>,
    ) -> std::result::Result<T, Fault> {
        let _lock = files::lock(&folder.join("locks").join(self.layout.file))?;
        // Another process may have set it aside already, and its new file must stay.
        match attempt() {
            Err(fault) if fault.is_damage() => {}
            outcome => return outcome,
        }
        // Windows renames no open file.
        [&self.main, &self.quick].into_iter().filter_map(Mutex::try_lock).for_each(|mut idle| *idle = None);
        let (file, holds) = (self.layout.file, self.layout.holds);
        let names = (now()..u64::MAX).map(|stamp| format!("{file}.damaged-{stamp}"));
        let aside = names.into_iter().find(|name| !folder.join(name).exists()).unwrap_or_default();
        for part in PARTS {
            match fs::rename(folder.join(format!("{file}{part}")), folder.join(format!("{aside}{part}"))) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
                _ => {}
            }
        }
        let aside = folder.join(aside);
        let message = format!(
            "The file with {holds} was damaged, so Midcall began a new one. The old one is {}.",
            aside.display()
        );
        self.troubles.report(&message, None);
        attempt()
    }

    fn open(&self) -> std::result::Result<Opened, Fault> {
        let mut connection = match self.path() {
            Some(path) => {
                create_private(&path)?;
                Connection::open(path)?
            }
            None => Connection::open_in_memory()?,
        };
        // Closing a damaged or refused file must not write to it.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.busy_timeout(PATIENCE)?;
        let is_current = self.version(&connection)? == self.layout.version();
        let synchronous = if self.layout.durable { "FULL" } else { "NORMAL" };
        connection.execute_batch(&format!(
            "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA synchronous = {synchronous};
             PRAGMA journal_size_limit = 1048576; PRAGMA cache_size = -{CACHE_KIB}"
        ))?;
        if !is_current {
            self.migrate(&mut connection)?;
        }
        Ok(Opened { connection, file: self.file_id() })
    }

    fn migrate(&self, connection: &mut Connection) -> std::result::Result<(), Fault> {
        // SQLite does not wait for a busy file when it switches to WAL.
        let _lock = self.folder.as_ref().map(|it| files::lock(&it.join("locks").join("migration"))).transpose()?;
        connection.execute_batch("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL")?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let steps = match self.version(&transaction)? {
            0 => &[self.layout.tables],
            version => &self.layout.migrations[version - self.layout.oldest..],
        };
        for step in steps {
            transaction.execute_batch(step)?;
        }
        let version = self.layout.version();
        transaction
            .execute_batch(&format!("PRAGMA user_version = {version}; PRAGMA application_id = {APPLICATION_ID}"))?;
        Ok(transaction.commit()?)
    }

    fn version(&self, connection: &Connection) -> std::result::Result<usize, Fault> {
        let (application, version, tables): (i32, i32, i64) = connection.query_row(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
             FROM pragma_application_id, pragma_user_version",
            [],
            |row| row.try_into(),
        )?;
        match usize::try_from(version) {
            Ok(0) if tables == 0 => Ok(0),
            Ok(version) if version > self.layout.version() => Err(Fault::Newer),
            Ok(version) if application == APPLICATION_ID && version < self.layout.oldest => Err(Fault::Unreleased),
            Ok(version) if application == APPLICATION_ID => Ok(version),
            _ => Err(Fault::Foreign),
        }
    }
}
