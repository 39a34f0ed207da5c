//! The `.rpm`, the `.dmg` and the Windows installers, made by Tauri's bundler from the programs that are already built.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use super::{host_tuple, output, program, write_completions};
use crate::paths::{clear, copy};
use crate::process::{Run, npm};
use crate::{Result, paths, stamp};

const BUNDLER: &str = "@tauri-apps/cli@2.13.1";

/// Apart from `tauri.conf.json`, because every build would then need the files that it names.
const CONFIG: &str = "packaging/bundle.json";

pub(super) fn make(format: &str) -> Result<PathBuf> {
    let parts = output().join("parts");
    let target = host_tuple()?;
    // The bundler takes the target's name off again, and puts the program beside the app.
    copy(&program("midcall"), &parts.join(format!("midcall-{target}{EXE_SUFFIX}")))?;
    for shell in ["bash", "fish", "zsh"] {
        write_completions(shell, &parts.join(format!("midcall.{shell}")))?;
    }

    let folder = paths::target().join("release/bundle").join(format);
    clear(&folder)?;
    let bundle = ["exec", "--yes", "--", BUNDLER, "bundle", "--bundles", format, "--config", CONFIG];
    npm(&paths::root().join("src-tauri"), &bundle).run()?;

    let extension = if format == "nsis" { "exe" } else { format };
    let made = stamp::entries(&folder).into_iter().find(|file| file.extension().is_some_and(|own| own == extension));
    let made = made.ok_or(format!("The bundler left no .{extension} in {}.", folder.display()))?;
    let installer = output().join(made.file_name().unwrap_or_default());
    copy(&made, &installer)?;
    Ok(installer)
}
