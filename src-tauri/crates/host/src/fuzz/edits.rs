//! Changing the servers in `mcp.json` and in other apps' settings.

use std::path::Path;

use midcall_import::jsonc::Document;
use midcall_import::{App, AppFile, Entry, Launcher, Route};
use serde_json::{Value, json};

use crate::import::fuzz::assert_sentence;

const KEY: &str = "mcpServers";

pub(super) fn check(input: &[u8]) -> bool {
    let edited = [App::Cursor, App::Codex, App::Goose].map(|app| connect(app, input));
    edit_own_file(input).is_some() || edited.contains(&true)
}

fn connect(app: App, input: &[u8]) -> bool {
    let Ok(file) = AppFile::parse(app, input.to_vec()).inspect_err(assert_sentence) else {
        return false;
    };
    let profile = [("MIDCALL_HOME".to_owned(), "/profile".to_owned())];
    let launcher = Launcher::new("/opt/midcall".into(), profile, Path::new("/nonexistent"));
    let slot = file.gateway_slot();
    let mut changes = vec![(slot.clone(), Some(launcher.gateway(app, &slot.name)))];
    for (slot, entry) in file.entries() {
        let connected = match Route::of(entry) {
            Route::Command => launcher.wrap(app, &slot.name, entry, None),
            Route::Url => launcher.forward(app, "remote", entry, None),
            _ => continue,
        };
        changes.push((slot, connected.inspect_err(assert_sentence).ok()));
    }
    let Ok(connected) = file.with_changes(&changes).inspect_err(assert_sentence) else { return false };
    let saved = AppFile::parse(app, connected.bytes().to_vec()).unwrap_or_else(|cause| panic!("{cause}"));
    for (slot, entry) in &changes {
        assert_eq!(saved.entry(slot), entry.as_ref());
    }
    assert!(connected.value() == file.value() || !file.diff(&connected).is_empty(), "the change is not shown");
    true
}

/// Unlike an edit of another app's file, this one is never to be refused.
fn edit_own_file(input: &[u8]) -> Option<()> {
    let document = Document::parse(&midcall_files::decode(input).ok()?).ok()?;
    let mut root = document.value().filter(|root| root.is_object() && document.repeated_keys().is_empty())?;
    let mut entries: Entry = root[KEY].as_object()?.clone().into_iter().skip(1).collect();
    for entry in entries.values_mut().filter_map(Value::as_object_mut) {
        let mut args = entry.get("args").and_then(Value::as_array).cloned().unwrap_or_default();
        args.reverse();
        args.push(json!("\"new\"\n"));
        entry.insert("args".to_owned(), args.into());
        entry.shift_remove("env");
    }
    entries.insert("new \\ \"server\"".to_owned(), root.clone());
    let text = document.with_object(KEY, &entries).unwrap_or_else(|cause| panic!("{cause}"));
    root[KEY] = entries.into();
    let saved = Document::parse(&text).unwrap_or_else(|cause| panic!("the edit broke the file {cause}:\n{text}"));
    assert_eq!(saved.value(), Some(root), "{text}");
    Some(())
}
