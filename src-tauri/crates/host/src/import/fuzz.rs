//! Pasted or imported text, up to the draft that would be saved.

use midcall_files::decode;
use midcall_form::visible;
use midcall_import::{Origin, Os, Places, read, split_command};
use serde_json::{Map, Value};

use super::entry::Found;
use crate::api::AddressDraft;
use crate::config::{Address, Entry, draft};
use crate::review::Reviews;

pub(crate) fn check(input: &[u8]) -> bool {
    // That key would have it read this computer's files.
    let Ok(text) = decode(input).map(|text| text.replace("envFile", "unused")) else { return false };
    let places = Places::under(Os::Linux, "/nonexistent");
    let reading = read(&text, Origin { places: &places, app: None, file: None });
    let Ok(reading) = reading.inspect_err(assert_sentence) else { return false };
    reading.skipped.iter().for_each(|skipped| assert_sentence(&skipped.reason));
    let mut is_offered = false;
    for server in reading.servers {
        survives_the_editor(&Value::Object(server.entry.clone()), &places);
        let Ok(found) = Found::new(server).inspect_err(assert_sentence) else { continue };
        let view = found.view(0);
        for shown in view.notes.iter().chain([&view.name, &view.address]) {
            assert_eq!(visible(shown), *shown, "it has an invisible character");
        }
        let answers: Map<String, Value> = found.server.inputs.iter().map(|it| (it.id.clone(), "a".into())).collect();
        found.has_secrets(&answers);
        assert!(found.prepare(&answers).is_ok(), "an offered server cannot be prepared");
        is_offered = true;
    }
    is_offered
}

/// Every entry is saved by way of one command line.
fn survives_the_editor(entry: &Value, places: &Places) {
    let _ = Reviews::of(entry);
    let Ok(Entry { address: Address::Command(command), .. }) = Entry::parse(entry) else { return };
    let Ok(AddressDraft::Command { command_line, .. }) = draft::from_entry("", entry).map(|draft| draft.address) else {
        panic!("{entry} cannot be edited");
    };
    if !command.program.contains('=') {
        let split = split_command(&command_line, Some(&places.home)).map(|line| (line.program, line.args));
        assert_eq!(split, Ok((command.program, command.args)), "{command_line}");
    }
}

#[track_caller]
pub(crate) fn assert_sentence(message: &impl ToString) {
    let message = message.to_string();
    assert!(message.len() > 1 && message.ends_with('.'), "{message:?} is no sentence");
}
