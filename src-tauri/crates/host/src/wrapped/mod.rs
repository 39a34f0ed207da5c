//! Servers that other apps run through `midcall wrap`. Midcall only shows their questions and records their calls.
//!
//! `messages`, `preferences` and `secret_values` serve the wrapper's own process, and need no host.

mod asking;
mod messages;
mod preferences;
mod secret_values;
mod seen;
mod session;

use std::sync::Arc;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

pub(crate) use self::messages::LEFT_OUT;
pub use self::messages::{Asked, End, Introduction, Order, Origin, Report, Serial, Verdict, copy_of, value_of};
pub use self::preferences::Preferences;
pub use self::secret_values::SecretValues;
use self::seen::Seen;
pub use self::session::Session;
use crate::activity::Activity;
pub use crate::calls::other_era;
use crate::config::{ConfigFile, Identity};
use crate::events::Events;
use crate::files::off_thread;
use crate::memory::Memory;
use crate::panels::Panels;
pub use crate::process::OwnChild;
use crate::questions::Questions;
use crate::runs::Runs;
use crate::secrets::Mask;

/// All that the gateway crate may do for a wrapper: give it a session.
#[derive(Clone)]
pub struct Wrappers {
    pub(crate) questions: Questions,
    pub(crate) runs: Runs,
    pub(crate) activity: Arc<Activity>,
    pub(crate) memory: Arc<Memory>,
    pub(crate) panels: Arc<Panels>,
    pub(crate) config: ConfigFile,
    pub(crate) mask: Mask,
    pub(crate) events: Events,
    pub(crate) seen: Arc<Seen>,
}

impl Wrappers {
    /// The orders are for this wrapper alone.
    pub async fn admit(&self, server: Introduction) -> (Session, UnboundedReceiver<Order>) {
        let identity = Identity {
            digest: server.command_identity.clone(),
            address: server.address.clone(),
            is_demo: server.is_demo,
        };
        let (panels, name, known) = (self.panels.clone(), server.name.clone(), identity.clone());
        let _ = tokio::task::spawn_blocking(move || panels.meet_wrapped(name, known)).await;
        let (sender, orders) = unbounded_channel();
        let _ = sender.send(Order::Welcome);
        (Session::new(self.clone(), server, identity, sender), orders)
    }

    /// Tells memory for which wrapped servers it is off. While the file cannot be read, the last word stands.
    pub(crate) async fn follow_memory_switches(&self) {
        let config = self.config.clone();
        if let Ok(wrapped) = off_thread(move || config.read_wrapped()).await {
            self.memory.follow_wrapped(&wrapped.into());
        }
    }
}
