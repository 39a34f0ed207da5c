//! The questions that a preview asks: a project's `samples/*.json`.

use std::path::Path;

use midcall_packs::Manifest;
use serde_json::{Value, json};

use crate::exit::{Failure, Result};
use crate::files;

/// Each `{"name", "params"}`, by name, and what is wrong with the files that were left out.
pub(super) fn read(project: &Path, manifest: Option<&Manifest>) -> (Vec<Value>, Vec<Failure>) {
    let folder = std::fs::read_dir(project.join("samples"));
    let mut paths: Vec<_> = folder.into_iter().flatten().flatten().map(|item| item.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json") && !name(path).starts_with('.'));
    paths.sort_by_key(|path| name(path));
    let (mut samples, mut faults) = (Vec::new(), Vec::new());
    for path in &paths {
        match params(path) {
            Ok(params) => samples.push(json!({ "name": name(path), "params": params })),
            Err(fault) => faults.push(fault),
        }
    }
    if paths.is_empty() {
        let message = "Put your own questions in samples/*.json.";
        samples.extend(manifest.iter().flat_map(|manifest| &manifest.handlers).map(
            |handler| json!({ "name": handler, "params": { "message": message, "_meta": { "handlerType": handler } } }),
        ));
    }
    (samples, faults)
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn params(path: &Path) -> Result<Value> {
    let document = files::read_json(path)?;
    match midcall_form::params_in(&document) {
        Ok(params) if params["_meta"]["handlerType"].is_string() || params["handlerType"].is_string() => {
            Ok(params.clone())
        }
        _ => Err(Failure::usage(format!(
            "{} must hold the params of an elicitation/create, with _meta.handlerType.",
            path.display()
        ))),
    }
}
