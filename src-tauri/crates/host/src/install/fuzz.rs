//! A bundle's `manifest.json` or a `server.json`, up to the draft that would be saved.

use std::path::Path;

use midcall_form::{Control, Draft, Input, visible};
use serde_json::Map;

use super::inputs::Inputs;
use super::json;
use super::launch::{Embedded, Launch};
use super::listing::{self, Way};
use super::manifest::Manifest;
use crate::Result;
use crate::api::{About, AddressDraft};
use crate::config::save;

/// Typed into every secret field. The mutator takes no text with a space for a word, so no input holds it.
const SECRET: &str = "typed unseen";

pub(crate) fn check(input: &[u8]) -> bool {
    if let Ok(manifest) = Manifest::parse(input) {
        assert_visible(&manifest.about());
        let _ = (manifest.check_platform(), manifest.runtimes());
        assert!(manifest.own_program().is_none_or(|path| !path.split('/').any(|part| part == "..")));
        return install(|inputs| manifest.launch(Path::new("/nonexistent"), inputs).map(Launch::Command)).is_some();
    }
    let Ok(Ok(document)) = midcall_files::decode(input).map(|text| json::parse(&text)) else { return false };
    assert_visible(&listing::about(&document));
    let ways = Way::all(&document);
    let open = ways.iter().filter(|way| way.view().obstacle.is_none());
    open.filter_map(|way| install(|inputs| way.launch(inputs))).count() > 0
}

fn assert_visible(about: &About) {
    for shown in [&about.title, &about.version, &about.publisher, &about.description] {
        assert_eq!(visible(shown), *shown, "it has an invisible character");
    }
}

fn install(launch: impl Fn(&mut Inputs) -> Result<Launch>) -> Option<()> {
    let unanswered = Map::new();
    let mut inputs = Inputs::new(&unanswered);
    launch(&mut inputs).ok()?;
    let form = inputs.into_form();
    let typed = form.model().fields.iter().map(|field| answer(&field.control));
    let answers = form.answer(&Draft(typed.enumerate().collect())).ok()?;
    let launch = launch(&mut Inputs::new(&answers)).ok()?;
    let draft = launch.draft(&mut Embedded { seed: "", server: "server", secrets: Vec::new() }).ok()?;

    let (AddressDraft::Command { command_line: address, env: rows, .. }
    | AddressDraft::Url { url: address, headers: rows }) = &draft.address;
    for in_file in rows.iter().filter(|row| !row.secret).map(|row| &row.value).chain([address]) {
        assert!(!in_file.contains(SECRET), "a secret would be saved in {in_file}");
        let foreign = in_file.replace("${secret:midcall.server.", "");
        assert!(!foreign.contains("${env:") && !foreign.contains("${secret:"), "{in_file} takes the user's values");
    }
    save::check(draft).ok()
}

fn answer(control: &Control) -> Input {
    match control {
        Control::Secret => Input::Text { text: SECRET.to_owned() },
        Control::Boolean => Input::Boolean { value: Some(true) },
        Control::Choice { .. } | Control::MultiChoice { .. } => Input::Choice { picked: vec![0] },
        Control::List { item } => Input::List { rows: vec![answer(item); 2] },
        _ => Input::Text { text: "1".to_owned() },
    }
}
