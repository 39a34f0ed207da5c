//! Custom panels in the app: which pack serves a question, the frames that show it, and the preview of `pack dev`.
//!
//! The files of packs are `midcall-packs`' part. Messages to and from a frame pass through the window.

mod export;
mod file_dialog;
mod follow;
mod frames;
mod page;
mod preview;
mod settings;

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

pub use self::file_dialog::FileDialog;
use self::frames::Frames;
pub(crate) use self::frames::read_result;
pub use self::page::PanelPage;
use self::preview::Preview;
use crate::api::{PacksView, PreviewView};
use crate::config::Identity;
use crate::events::Events;
use crate::files::off_thread;
use crate::library::Library;
use crate::questions::Questions;
use crate::{ErrorCode, HostError, Profile, Result};

/// What panels need from the program around the host.
pub struct PanelShell {
    /// Where the shell serves [`Panels::page`], with a `/` at the end.
    pub base_url: String,
    pub file_dialog: FileDialog,
}

pub struct Panels {
    library: Arc<Library>,
    questions: Questions,
    events: Events,
    preview: Preview,
    shell: OnceLock<PanelShell>,
    frames: Mutex<Frames>,
    /// Held for as long as the file dialog is open.
    choosing: Arc<tokio::sync::Mutex<()>>,
}

impl Panels {
    pub(crate) fn new(profile: &Profile, library: Arc<Library>, questions: Questions, events: Events) -> Arc<Self> {
        let (shell, frames, choosing) = Default::default();
        let preview = Preview::new(profile, events.clone());
        Arc::new(Self { library, questions, events, preview, shell, frames, choosing })
    }

    /// Only the first call counts.
    pub fn show_in(&self, shell: PanelShell) {
        let _ = self.shell.set(shell);
    }

    pub(crate) fn snapshot(&self) -> (PacksView, Option<PreviewView>) {
        (self.library.view(), self.preview.view())
    }

    /// Lets a pack be allowed for a server that has no entry. Blocks.
    pub(crate) fn meet_wrapped(&self, name: String, identity: Identity) {
        if self.library.meet_wrapped(name, identity) {
            self.reload();
        }
    }

    /// Reads the packs again, and brings waiting questions in line. Blocks.
    fn reload(&self) {
        self.library.reload(&self.events);
        self.questions.reconsider_panels();
    }

    pub(crate) fn base_url(&self) -> Result<&str> {
        Ok(&self.shell()?.base_url)
    }

    fn shell(&self) -> Result<&PanelShell> {
        self.shell.get().ok_or_else(|| HostError::new(ErrorCode::System, "Panels need Midcall's window."))
    }
}
