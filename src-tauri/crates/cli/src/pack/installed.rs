//! `midcall pack install`, `list` and `remove`. A running app notices each change by itself.

use std::io::{self, IsTerminal};
use std::path::Path;

use midcall_host::Profile;
use midcall_packs::{Installed, Manifest, Pack, Store, conflicts};
use serde_json::json;

use crate::exit::{Failure, Result};
use crate::output;

fn store() -> Result<Store> {
    Ok(Store::at(Profile::from_env()?.data_dir()))
}

pub(super) fn install(path: &Path, servers: &[String], yes: bool) -> Result<()> {
    if servers.iter().any(|server| server.trim().is_empty()) {
        return Err(Failure::usage("--server needs a server's name from mcp.json."));
    }
    let (pack, store) = (Pack::read(path)?, store()?);
    let Manifest { id, version, .. } = &pack.manifest;
    let before = store.list().into_iter().find(|installed| installed.manifest.id == *id);
    if !yes {
        confirm(&pack.manifest, before.as_ref(), servers)?;
    }
    let installed = store.install(&pack)?;
    for server in servers {
        midcall_host::allow_pack(&Profile::from_env()?, id, server)?;
    }
    output::text(&format!("{} {id} {version}.", if before.is_some() { "Updated to" } else { "Installed" }))?;
    if !installed.enabled {
        output::note("It is disabled. Enable it in Settings > Panels.");
    } else if installed.consents.allowed.is_empty() && servers.is_empty() {
        output::note("No server may use it yet. Midcall asks you when one wants to.");
    }
    note_conflicts(&store.list());
    Ok(())
}

fn confirm(manifest: &Manifest, before: Option<&Installed>, servers: &[String]) -> Result<()> {
    let Manifest { id, name, version, handlers, .. } = manifest;
    output::note(&format!("{name} ({id} {version}) has panels for {}.", handlers.join(", ")));
    if let Some(before) = before {
        output::note(&format!("It replaces {} {}.", before.manifest.name, before.manifest.version));
    }
    let kept = before.iter().flat_map(|before| &before.consents.allowed).filter(|server| !servers.contains(server));
    let servers: Vec<_> = kept.chain(servers).map(String::as_str).collect();
    if !servers.is_empty() {
        output::note(&format!("It will see and answer those questions from: {}.", servers.join(", ")));
    }
    if !io::stdin().is_terminal() {
        return Err(Failure::usage("There is no terminal to ask at. Add --yes to install it."));
    }
    output::note("Install it? [y/N]");
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    match reply.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::failed("Nothing was installed.")),
    }
}

pub(super) fn list(as_json: bool) -> Result<()> {
    let packs = store()?.list();
    if as_json {
        let object = |Installed { manifest, enabled, bundled, consents, problem, .. }: &Installed| {
            json!({
                "id": manifest.id, "name": manifest.name, "version": manifest.version, "handlers": manifest.handlers,
                "enabled": enabled, "bundled": bundled, "allowed": consents.allowed, "problem": problem,
            })
        };
        output::json(&packs.iter().map(object).collect())?;
    } else {
        output::text(&packs.iter().map(describe).collect::<Vec<_>>().join("\n"))?;
    }
    note_conflicts(&packs);
    Ok(())
}

fn describe(pack: &Installed) -> String {
    let Manifest { id, name, version, handlers, .. } = &pack.manifest;
    if let Some(problem) = &pack.problem {
        return format!("{id}\n  problem: {problem}");
    }
    let bundled = if pack.bundled { ", bundled" } else { "" };
    let disabled = if pack.enabled { "" } else { ", disabled" };
    let by_default = if pack.bundled { "the demo, by default" } else { "none yet" };
    let servers =
        if pack.consents.allowed.is_empty() { by_default.to_owned() } else { pack.consents.allowed.join(", ") };
    format!("{id} {version}: {name}{bundled}{disabled}\n  panels: {}\n  servers: {servers}", handlers.join(", "))
}

pub(super) fn remove(id: &str) -> Result<()> {
    store()?.remove(id)?;
    Ok(output::text(&format!("Removed {id}."))?)
}

fn note_conflicts(packs: &[Installed]) {
    for conflict in conflicts(packs) {
        output::note(&format!("Conflict: {conflict}"));
    }
}
