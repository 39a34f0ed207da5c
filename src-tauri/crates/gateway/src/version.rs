//! The protocol versions that a client may speak, oldest first.

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    November2024,
    March2025,
    June2025,
    November2025,
    July2026,
}

impl Version {
    /// What `initialize` settles on: the version asked for, or else the last that has an `initialize`.
    pub(crate) fn agreed(requested: &Value) -> Self {
        let older = [Self::November2024, Self::March2025, Self::June2025];
        older.into_iter().find(|version| *requested == version.name()).unwrap_or(Self::November2025)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::November2024 => "2024-11-05",
            Self::March2025 => "2025-03-26",
            Self::June2025 => "2025-06-18",
            Self::November2025 => "2025-11-25",
            Self::July2026 => "2026-07-28",
        }
    }

    /// Whether it is of the 2026 era.
    pub(crate) fn is_modern(self) -> bool {
        self >= Self::July2026
    }

    /// Tasks that the client asks for. In 2026 they are an extension, and the server decides.
    pub(crate) fn has_requested_tasks(self) -> bool {
        self == Self::November2025
    }
}
