//! `midcall pack build`.

use std::path::Path;

use midcall_packs::{Manifest, Pack, replace_file};

use super::{npm, warnings};
use crate::exit::{Failure, Result};
use crate::output;

pub(super) async fn run(project: &Path, as_app: bool) -> Result<()> {
    let pack = build(project).await?;
    let Manifest { id, version, .. } = &pack.manifest;
    let zip = project.join(format!("{id}.zip"));
    replace_file(&zip, &pack.to_zip()?)?;
    output::text(&format!("Built {id} {version} ({} KiB): {}", pack.html.len().div_ceil(1024), zip.display()))?;
    if as_app {
        // The SDK speaks to either kind of host, so the pack's page is the app's page.
        let page = project.join(format!("{id}.app.html"));
        // Not `replace_file`, whose file only its owner can read. A server may run as another user.
        std::fs::write(&page, &pack.html)
            .map_err(|error| Failure::failed(format!("Cannot write {}: {error}.", page.display())))?;
        output::text(&format!("The page for a server to send: {}", page.display()))?;
        if let Some(warning) = warnings::as_app(&pack) {
            output::note(&format!("Warning: {warning}"));
        }
    }
    Ok(())
}

/// Prints any warnings. A folder with no `package.json` is a pack as it stands.
pub(super) async fn build(project: &Path) -> Result<Pack> {
    Manifest::read(project)?;
    if project.join("package.json").is_file() {
        let printed = npm::build(project).await?;
        if !printed.is_empty() {
            output::note(&printed);
        }
    }
    let pack = Pack::read(project)?;
    for warning in warnings::of(&pack) {
        output::note(&format!("Warning: {warning}"));
    }
    Ok(pack)
}
