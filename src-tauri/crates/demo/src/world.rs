//! What the tools share and change, for the life of the process.

use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use serde::Serialize;

use crate::calendar::Calendar;

#[derive(Default)]
pub(crate) struct World {
    pub(crate) calendar: Calendar,
    pub(crate) counter: AtomicU64,
    pub(crate) files: Files,
    /// How many issues were created. The numbers show that a call runs exactly once.
    pub(crate) issues: AtomicU64,
}

#[derive(Clone, Serialize)]
pub(crate) struct File {
    pub(crate) path: &'static str,
    pub(crate) kilobytes: u32,
    pub(crate) age_days: u32,
}

pub(crate) struct Files(pub(crate) Mutex<Vec<File>>);

impl Default for Files {
    fn default() -> Self {
        let samples = [
            ("logs/build-0412.log", 840, 212),
            ("exports/contacts-old.csv", 96, 131),
            ("drafts/untitled-3.txt", 2, 45),
            ("photos/kyoto-station.jpg", 3120, 12),
            ("notes/packing.md", 4, 1),
        ];
        Self(Mutex::new(samples.map(|(path, kilobytes, age_days)| File { path, kilobytes, age_days }).into()))
    }
}
