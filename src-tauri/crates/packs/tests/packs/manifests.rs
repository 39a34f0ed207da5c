use midcall_packs::{Manifest, Result};
use serde_json::{Value, json};

use crate::support::*;

fn with(key: &str, value: Value) -> Result<Manifest> {
    let mut manifest = manifest("a");
    manifest[key] = value;
    Manifest::parse(manifest.to_string().as_bytes())
}

#[test]
fn each_fault_names_its_key() {
    for key in ["id", "name", "version", "entry", "handlers"] {
        let mut without = manifest("a");
        without.as_object_mut().unwrap().remove(key);
        refused(Manifest::parse(without.to_string().as_bytes()), &format!("\"{key}\" is missing"));
        for value in [json!(null), json!(1), json!(" "), json!({}), json!([]), json!("a\u{202e}.html")] {
            refused(with(key, value), &format!("In pack.json, \"{key}\" "));
        }
    }
    for id in ["../a", "a/b", "A", ".a", "a b", "é", &"a".repeat(65)] {
        refused(with("id", json!(id)), "\"id\" must start");
    }
    refused(with("name", json!("n".repeat(201))), "\"name\" has more than 200");
    refused(with("entry", json!("panel.js")), "\"entry\" must name an HTML file");
    refused(with("handlers", json!(["a:b", 2])), "\"handlers\" item 2");
    refused(with("handlers", json!(["a:b", "a:b"])), "lists \"a:b\" twice");
}

#[test]
fn an_entry_stays_inside_on_every_system() {
    for entry in ["../p.html", "a/../../p.html", "/p.html", "..\\p.html", "C:\\p.html", "c:p.html", "\\\\h\\p.html"] {
        refused(with("entry", json!(entry)), "\"entry\" leaves the pack's folder");
    }
    assert_eq!(with("entry", json!(".\\ui//p.HTML")).unwrap().entry, "ui/p.HTML");
}

#[test]
fn what_is_no_manifest_is_refused() {
    refused(Manifest::parse(b"{\n\"id\": }"), "line 2");
    refused(Manifest::parse(b""), "not valid JSON");
    refused(Manifest::parse(b"[]"), "must be an object");
    refused(Manifest::parse(b"{\"name\": \"Caf\xe9\"}"), "Save it as UTF-8");
    refused(Manifest::parse("[".repeat(100_000).as_bytes()), "not valid JSON");
}

#[test]
fn editors_encodings_read_alike() {
    let text = format!("\u{feff}{:#}", manifest("a")).replace('\n', "\r\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(Manifest::parse(&bytes), Ok(pack("a").manifest));
    }
    refused(Manifest::parse(&utf16(u16::to_le_bytes)[2..]), "Save it as UTF-8");
}

#[test]
fn unknown_keys_are_kept() {
    let written: Value = serde_json::from_str(&with("author", json!({ "a": [1] })).unwrap().to_json()).unwrap();
    assert_eq!(written["author"], json!({ "a": [1] }));
}
