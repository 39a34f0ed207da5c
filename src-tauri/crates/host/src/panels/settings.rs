//! What the person changes about packs. Each change has reached the waiting questions by the time that it returns.

use std::path::PathBuf;
use std::sync::Arc;

use midcall_packs::{Consents, Pack, Store};

use super::{Panels, off_thread};
use crate::api::{Access, PackInstall};
use crate::{ErrorCode, HostError, Result};

impl Panels {
    /// An update keeps the servers that were allowed, so it happens only with `replace`.
    pub(crate) async fn install(self: &Arc<Self>, path: String, replace: bool) -> Result<PackInstall> {
        let install = move |panels: &Self| {
            let pack = Pack::read(typed_path(&path)?)?;
            let earlier = panels.store().list().into_iter().find(|other| other.manifest.id == pack.manifest.id);
            let replaces = earlier
                .filter(|earlier| !earlier.bundled)
                .map(|earlier| format!("{} {}", earlier.manifest.name, earlier.manifest.version));
            let installed = replace || replaces.is_none();
            if installed {
                panels.store().install(&pack)?;
            }
            Ok(PackInstall { name: pack.manifest.name, version: pack.manifest.version, replaces, installed })
        };
        self.change(install).await
    }

    pub(crate) async fn enable(self: &Arc<Self>, id: String, enabled: bool) -> Result<()> {
        self.change(move |panels| Ok(panels.store().set_enabled(&id, enabled)?)).await
    }

    pub(crate) async fn remove(self: &Arc<Self>, id: String) -> Result<()> {
        self.change(move |panels| Ok(panels.store().remove(&id)?)).await
    }

    pub(crate) async fn set_access(
        self: &Arc<Self>,
        pack: String,
        server: String,
        identity: String,
        access: Access,
    ) -> Result<()> {
        if access != Access::Ask && !self.library.knows(&server, &identity) {
            return Err(HostError::new(ErrorCode::Gone, format!("\"{server}\" has just changed. Look at it again.")));
        }
        let decide = move |consents: &mut Consents| match access {
            Access::Allowed => consents.allow(&server, Some(&identity)),
            Access::Refused => consents.refuse(&server, &identity),
            Access::Ask => consents.forget(&server),
        };
        self.change(move |panels| panels.library.change_consents(&pack, decide)).await
    }

    pub(super) fn store(&self) -> &Store {
        &self.library.store
    }

    async fn change<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let panels = self.clone();
        off_thread(move || change(&panels).inspect(|_| panels.reload())).await
    }
}

/// Paths get pasted with quotes around them, and typed with a `~`.
fn typed_path(text: &str) -> Result<PathBuf> {
    let text = text.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let path = PathBuf::from(unquoted.unwrap_or(text));
    let path = match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    };
    // An app has no working folder that the person knows of.
    if path.is_absolute() {
        Ok(path)
    } else {
        Err(HostError::new(ErrorCode::Invalid, "Give the full path of a pack's folder or zip."))
    }
}
