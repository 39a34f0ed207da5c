//! `midcall pack build`.

use std::path::Path;

use midcall_packs::{Manifest, Pack, replace_file};

use super::{npm, warnings};
use crate::exit::Result;
use crate::output;

pub(super) async fn run(project: &Path) -> Result<()> {
    let pack = build(project).await?;
    let Manifest { id, version, .. } = &pack.manifest;
    let zip = project.join(format!("{id}.zip"));
    replace_file(&zip, &pack.to_zip()?)?;
    Ok(output::text(&format!("Built {id} {version} ({} KiB): {}", pack.html.len().div_ceil(1024), zip.display()))?)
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
