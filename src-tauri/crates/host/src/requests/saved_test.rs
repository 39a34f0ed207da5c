//! Saving a call from Activity as a test.

use crate::api::SavedTest;
use crate::files::off_thread;
use crate::{Host, Result, saved_test};

impl Host {
    /// A call that gives no test says why before any file is asked for.
    pub(super) async fn save_as_test(&self, id: String) -> Result<Option<SavedTest>> {
        let (activity, servers) = (self.activity.clone(), self.servers.clone());
        let write = move || -> Result<_> { Ok(saved_test::write(&activity.recording(&id)?, &servers.file)?) };
        let saved_test::Test { file_name, script, variables, checks_wording } = off_thread(write).await?;
        let path = self.panels.export("Save as test", &file_name, move || Ok(script)).await?;
        Ok(path.map(|path| SavedTest { command: crate::shell::line(["sh", &path]), variables, checks_wording }))
    }
}
