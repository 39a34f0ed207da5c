//! `midcall pack new`: a project from the template. It gets its own copy of the SDK, so no registry has to have one.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::exit::{Failure, Result};
use crate::output;

/// Each file's path from `folder` in ui/sdk, and its text.
macro_rules! embed {
    ($folder:literal: $($path:literal),+) => {
        &[$(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/sdk/", $folder, "/", $path)))),+]
    };
}

type Files = &'static [(&'static str, &'static str)];

const SDK: Files = embed!(".":
    "package.json", "README.md", "src/assets.d.ts", "src/bundle.mjs", "src/channel.ts", "src/data.ts", "src/forms.ts",
    "src/kept.ts", "src/midcall-bundle.mjs", "src/page.ts", "src/plain.ts", "src/react.tsx", "src/session.ts",
    "src/size.ts", "src/style.css", "src/types.ts", "src/variables.ts"
);
const COMMON: Files = embed!("template/common":
    "pack.json", "README.md", "gitignore", "tsconfig.json", "samples/feedback.json", "samples/without-schema.json"
);
const REACT: Files = embed!("template/react": "package.json", "src/panel.tsx");
const PLAIN: Files = embed!("template/plain": "package.json", "src/panel.ts");

/// What the template calls its pack.
const ID: &str = "my-pack";
const NAME: &str = "My pack";

pub(super) fn run(dir: &Path, react: bool) -> Result<()> {
    let shown = dir.display().to_string();
    match fs::read_dir(dir).map(|mut items| items.next().is_some()) {
        Ok(true) => return Err(Failure::usage(format!("{shown} is not empty. Name a new or empty folder."))),
        Err(error) if error.kind() != ErrorKind::NotFound => {
            return Err(Failure::usage(format!("Cannot use {shown} as a folder: {error}.")));
        }
        _ => {}
    }
    let id = write_project(dir, if react { REACT } else { PLAIN })
        .map_err(|error| Failure::failed(format!("Cannot write in {shown}: {error}.")))?;
    let folder = if shown.starts_with('-') { format!("./{shown}") } else { shown.to_string() };
    let folder = if cfg!(windows) { format!("\"{folder}\"") } else { midcall_host::shell::quote(&folder) };
    Ok(output::text(&format!(
        "Made the pack {id}. To see its panel in Midcall:\n\n  cd {folder}\n  midcall pack dev\n\n\
         To let a server use it:\n\n  midcall pack build\n  midcall pack install . --server NAME"
    ))?)
}

/// Returns the pack's id.
fn write_project(dir: &Path, variant: Files) -> io::Result<String> {
    fs::create_dir_all(dir)?;
    let id = id_from(&dir.canonicalize()?.file_name().unwrap_or_default().to_string_lossy());
    let name = id[..1].to_uppercase() + &id[1..].replace('-', " ");
    for (path, text) in COMMON.iter().chain(variant) {
        // Under its real name it would take effect on the template itself.
        let path = if *path == "gitignore" { ".gitignore" } else { path };
        write(&dir.join(path), &text.replace(ID, &id).replace(NAME, &name))?;
    }
    for (path, text) in SDK {
        write(&dir.join("midcall-sdk").join(path), text)?;
    }
    Ok(id)
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}

fn id_from(folder: &str) -> String {
    let words = folder.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let id: String = words.collect::<Vec<_>>().join("-").to_ascii_lowercase().chars().take(50).collect();
    if id.is_empty() { ID.to_owned() } else { id }
}
