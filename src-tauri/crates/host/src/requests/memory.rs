//! The requests of Settings > Memory that reach beyond memory itself.

use crate::activity::ValuesOf;
use crate::api::Forget;
use crate::files::off_thread;
use crate::memory::set_switch;
use crate::{Host, Result};

impl Host {
    /// What is forgotten also leaves the waiting forms and Activity, even if one of the files fails.
    pub(super) async fn forget(&self, what: Forget) -> Result<()> {
        let (memory, questions, activity) = (self.memory.clone(), self.questions.clone(), self.activity.clone());
        off_thread(move || {
            let values = match &what {
                Forget::Everything => ValuesOf::Everything,
                Forget::Server { name, .. } => ValuesOf::Server(name.clone()),
                Forget::SetAside { id } => ValuesOf::Server(id.server.clone()),
                Forget::One { id } => ValuesOf::Answer(memory.content(*id)?),
            };
            let forgotten = memory.forget(&what);
            questions.forget_drafts(&what);
            questions.drop_forgotten();
            forgotten.and(activity.forget_values(&values))
        })
        .await
    }

    pub(super) async fn enable_memory(&self, server: String, enabled: bool) -> Result<()> {
        self.servers.change_entry(server, move |entry| set_switch(entry, enabled)).await
    }
}
