//! The one place that opens a page.

use std::process::Stdio;
use std::sync::Arc;

use url::Url;

use crate::{ErrorCode, HostError, Result};

type Opened = std::result::Result<(), Box<dyn std::error::Error>>;

/// Opens a URL in the system browser.
pub type SystemBrowser = Arc<dyn Fn(&str) -> Opened + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Browser(pub(crate) Option<SystemBrowser>);

impl Browser {
    pub(crate) fn open(&self, url: &Url) -> Result<()> {
        let opened: Opened = if !matches!(url.scheme(), "http" | "https") {
            Err("only http and https links are opened".into())
        } else if let Some(program) = std::env::var_os("BROWSER").filter(|program| !program.is_empty()) {
            let mut command = tokio::process::Command::new(&program);
            command.arg(url.as_str()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            command.spawn().map(drop).map_err(|error| format!("BROWSER is {}: {error}", program.display()).into())
        } else if let Some(system_browser) = &self.0 {
            system_browser(url.as_str())
        } else {
            open::that_detached(url.as_str()).map_err(Into::into)
        };
        opened.map_err(|cause| {
            HostError::new(ErrorCode::System, format!("The browser did not open ({cause}). Copy the link instead."))
        })
    }
}
