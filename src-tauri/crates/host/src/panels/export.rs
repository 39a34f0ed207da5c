//! Asks where to save, and writes an export there.

use std::path::Path;

use super::Panels;
use crate::api::{FileChoice, FileFilter};
use crate::files::{off_thread, replace};
use crate::{ErrorCode, HostError, Result};

impl Panels {
    /// `name` is suggested, and its ending is the file's kind. Gives the path, unless the person backed out.
    pub(crate) async fn export(
        &self,
        title: &str,
        name: &str,
        text: impl FnOnce() -> Result<String> + Send + 'static,
    ) -> Result<Option<String>> {
        let ending = name.rsplit('.').next().unwrap_or_default();
        let filters = vec![FileFilter { name: ending.to_uppercase(), extensions: vec![ending.to_owned()] }];
        let choice = FileChoice { title: title.into(), filters, save_as: Some(name.into()), ..FileChoice::default() };
        let Some(path) = self.choose(choice).await?.pop() else { return Ok(None) };
        off_thread(move || match replace(Path::new(&path), text()?.as_bytes()) {
            Ok(()) => Ok(Some(path)),
            Err(error) => Err(HostError::new(ErrorCode::System, format!("{path} cannot be written: {error}."))),
        })
        .await
    }
}
