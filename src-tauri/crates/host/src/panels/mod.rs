//! Custom panels in the app: which pack serves a question, the frames that show it, and the preview of `pack dev`.
//!
//! The files of packs are `midcall-packs`' part. Messages to and from a frame pass through the window.

mod consents;
mod file_dialog;
mod follow;
mod frames;
mod library;
mod page;
mod preview;
mod settings;

use std::sync::{Arc, OnceLock};

use midcall_packs::PackError;
use parking_lot::Mutex;

pub use self::consents::allow_pack;
pub use self::file_dialog::FileDialog;
use self::frames::Frames;
pub(crate) use self::library::{Identity, Library};
pub use self::page::PanelPage;
use self::preview::Preview;
use crate::api::{PacksView, PreviewView};
use crate::events::Events;
use crate::files::off_thread;
use crate::questions::Questions;
use crate::{ErrorCode, Host, HostError, Profile, Result};

/// What panels need from the program around the host.
pub struct PanelShell {
    /// Where the shell serves [`Host::panel_page`], with a `/` at the end.
    pub base_url: String,
    pub file_dialog: FileDialog,
}

pub(crate) struct Panels {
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

    pub(crate) fn snapshot(&self) -> (PacksView, Option<PreviewView>) {
        (self.library.view(), self.preview.view())
    }

    /// Lets a pack be allowed for a server that has no entry. Blocks.
    pub(crate) fn meet_wrapped(&self, name: String, identity: Identity) {
        if !self.library.knows(&name, &identity.digest) {
            self.library.wrapped.lock().push((name, identity));
            self.reload();
        }
    }

    /// Reads the packs again, and brings waiting questions in line. Blocks.
    fn reload(&self) {
        self.library.reload(&self.events);
        self.questions.reconsider_panels();
    }

    fn shell(&self) -> Result<&PanelShell> {
        self.shell.get().ok_or_else(|| HostError::new(ErrorCode::System, "Panels need Midcall's window."))
    }
}

impl Host {
    /// Lets this host show panels. Only the first call counts.
    pub fn show_panels_in(&self, shell: PanelShell) {
        let _ = self.panels.shell.set(shell);
    }

    /// Whether `url` is that of a frame which has yet to load.
    pub fn expects_panel_at(&self, url: &str) -> bool {
        self.panels.expects(url)
    }

    /// The response for a frame's URL, once. Blocks.
    pub fn panel_page(&self, url: &str) -> Option<PanelPage> {
        self.panels.page(url)
    }

    /// For when the window hangs. Sets the open panels aside, and says whether there were any to blame.
    pub fn abandon_panels(&self) -> bool {
        self.panels.abandon()
    }
}

impl From<PackError> for HostError {
    fn from(error: PackError) -> Self {
        let code = match error {
            PackError::NotInstalled(_) => ErrorCode::Gone,
            PackError::Storage(_) => ErrorCode::System,
            _ => ErrorCode::Invalid,
        };
        Self::new(code, error.to_string())
    }
}
