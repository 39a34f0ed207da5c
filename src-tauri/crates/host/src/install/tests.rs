use std::path::Path;

use serde_json::{Map, Value, json};

use super::Way;
use super::inputs::Inputs;
use super::launch::{Embedded, Launch};
use super::manifest::Manifest;
use crate::api::AddressDraft;

fn manifest(args: Value, setting: Value) -> crate::Result<Manifest> {
    let server = json!({ "mcp_config": { "command": "x", "args": args } });
    Manifest::parse(json!({ "name": "a", "server": server, "user_config": { "k": setting } }).to_string().as_bytes())
}

#[test]
fn what_the_form_masks_for_its_title_goes_to_the_keyring() {
    for (setting, answer) in [
        (json!({ "title": "Access key" }), json!("1234")),
        (json!({ "title": "Access key", "multiple": true }), json!(["1234"])),
        (json!({ "title": "PIN", "type": "number" }), json!(1234)),
    ] {
        let answers = Map::from_iter([("k".to_owned(), answer)]);
        let manifest = manifest(json!(["${user_config.k}"]), setting).unwrap();
        let launch = Launch::Command(manifest.launch(Path::new("/b"), &mut Inputs::new(&answers)).unwrap());
        let mut embedded = Embedded { seed: "", server: "a", secrets: Vec::new() };
        let AddressDraft::Command { command_line, .. } = launch.draft(&mut embedded).unwrap().address else { panic!() };
        let [(name, value)] = &embedded.secrets[..] else { panic!("it is in {command_line}") };
        assert_eq!((command_line, value.as_str()), (format!("x '${{secret:{name}}}'"), "1234"));
    }
}

#[test]
fn placeholders_cannot_multiply_a_value_without_end() {
    let long = "a".repeat(100_000);
    let remote = Way::Remote(json!({ "url": "{a}".repeat(30_000), "variables": { "a": { "value": long } } }));
    assert_eq!(remote.view().obstacle.unwrap(), "Its description has more than 500 placeholders.");
    let bundle = manifest(json!(["${user_config.k}".repeat(5_000)]), json!({ "default": long }));
    assert!(bundle.is_err_and(|error| error.message.contains("more than 500 placeholders")));
}

#[test]
fn utf_16_with_no_mark_is_refused_with_advice() {
    let (bytes, file) = (b"{\0}\0", tempfile::NamedTempFile::with_suffix("server.json").unwrap());
    std::fs::write(&file, bytes).unwrap();
    let by_path = super::source::read(crate::api::ImportSource::Text { text: file.path().display().to_string() });
    for refusal in [Manifest::parse(bytes).err(), by_path.err()] {
        assert!(refusal.unwrap().message.ends_with("save the file as UTF-8."));
    }
}
