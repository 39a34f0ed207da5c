//! Undo, also for what version 0.1 recorded.

use std::fs;

use super::*;
use crate::computer::*;
use crate::support::repository;

const FIRST_BACKUP: &str = ".codex/config.toml.midcall-1.bak";
const SECOND_BACKUP: &str = ".codex/config.toml.midcall-2.bak";

fn stored(path: &str) -> String {
    fs::read_to_string(repository().join("tests/stored/release-0.1/home").join(path)).unwrap()
}

/// Version 0.1 added its gateway to Codex and Cursor, and then moved Codex's servers behind it.
fn connected_by_the_first_version() -> Computer {
    let computer = Computer::with(&[CURSOR, CODEX, FIRST_BACKUP, SECOND_BACKUP].map(|path| (path, stored(path))));
    let home = computer.home.path().display().to_string().replace('\\', "/");
    for path in ["profile/connected-apps/codex.json", "profile/connected-apps/cursor.json"] {
        computer.write(path, &stored(path).replace("{{home}}", &home));
    }
    computer
}

#[tokio::test]
async fn the_first_versions_changes_are_undone_byte_for_byte_also_below_a_new_one() {
    let computer = connected_by_the_first_version();
    // The stored gateway entry starts a Midcall that was elsewhere.
    assert_eq!(computer.connect("Codex", &[]).await.len(), 1);
    for earlier in [CODEX, SECOND_BACKUP, FIRST_BACKUP] {
        assert!(computer.undo("Codex").await.starts_with("The settings are as they were."));
        assert_eq!(computer.text(CODEX), stored(earlier));
    }
    assert_eq!(
        (computer.app("Codex").await.can_undo, fs::read_dir(computer.path(".codex")).unwrap().count()),
        (false, 1)
    );
    computer.undo("Cursor").await;
    assert!(!computer.path(CURSOR).exists());
}

#[tokio::test]
async fn servers_that_the_first_version_moved_come_back_after_a_later_edit() {
    let computer = connected_by_the_first_version();
    computer.write(CODEX, &stored(CODEX).replace("some-model", "other-model"));
    assert!(computer.undo("Codex").await.contains("later edits are kept"));
    computer.undo("Codex").await;
    let parse = |text: String| midcall_import::AppFile::parse(midcall_import::App::Codex, text.into()).unwrap();
    let expected = parse(stored(FIRST_BACKUP).replace("some-model", "other-model"));
    assert_eq!(parse(computer.text(CODEX)).value(), expected.value());
    assert!(computer.text(CODEX).contains("# Commits for me."));
}

#[tokio::test]
async fn undo_after_a_restart_gives_the_same_bytes() {
    let original = "\u{feff}# mine\r\n[mcp_servers.a]\r\ncommand = 'x' # why\r\n";
    let computer = Computer::with(&[(CODEX, original.into())]);
    computer.connect("Codex", &[]).await;
    assert_ne!(computer.text(CODEX), original);
    let computer = Computer::in_home(computer.home);
    assert_eq!(computer.undo("Codex").await, "The settings are as they were.");
    assert_eq!((computer.text(CODEX).as_str(), fs::read_dir(computer.path(".codex")).unwrap().count()), (original, 1));
}

#[tokio::test]
async fn undo_keeps_later_edits_also_inside_a_connected_entry() {
    let mut servers = json!({
        "same": { "command": "uvx same --flag" },
        "edited": { "command": "x", "args": ["a"] },
        "replaced": { "command": "y" },
        "deleted": { "command": "z" },
        "remote": { "url": "http://127.0.0.1:1/mcp", "headers": { "X-Team": "blue" } },
    });
    let computer = Computer::with(&[(CURSOR, settings(servers.clone()))]);
    let backups = computer.connect("Cursor", &[("midcall", true)]).await;
    let mut edited = computer.servers(CURSOR);
    for servers in [&mut edited, &mut servers] {
        servers["edited"]["args"].as_array_mut().unwrap().push(json!("b"));
        servers["edited"]["env"]["LEVEL"] = json!("debug");
        servers["replaced"] = json!({ "command": "other" });
        servers["remote"]["disabled"] = json!(true);
        servers["later"] = json!({ "command": "midcall", "args": ["wrap", "--", "l"] });
        servers.as_object_mut().unwrap().shift_remove("deleted");
    }
    computer.write(CURSOR, &settings(edited));
    let delete = |path: &str| computer.host.dispatch(Request::DeleteBackup { app: "Cursor".into(), path: path.into() });
    assert!(delete(&backups[0]).await.is_err(), "an undo needs it");
    assert!(computer.undo("Cursor").await.contains("later edits are kept"));
    assert_eq!(computer.servers(CURSOR), servers);

    assert_eq!(computer.app("Cursor").await.spare_backups, backups);
    assert!(delete(computer.path(CURSOR).to_str().unwrap()).await.is_err());
    delete(&backups[0]).await.unwrap();
    assert_eq!(fs::read_dir(computer.path(".cursor")).unwrap().count(), 1);
}

#[tokio::test]
async fn without_its_backup_undo_unwraps_and_names_what_it_cannot_restore() {
    let servers = json!({ "local": { "command": "x" }, "remote": { "url": "http://127.0.0.1:1/mcp" } });
    let computer = Computer::with(&[(CURSOR, settings(servers.clone()))]);
    fs::remove_file(&computer.connect("Cursor", &[]).await[0]).unwrap();
    assert!(server(&computer.preview("Cursor", &[]).await, "remote").fixed);
    assert!(computer.undo("Cursor").await.contains("so remote could not be put back"));
    let remote = computer.starting(&["gateway", "--server", "remote"]);
    assert_eq!(computer.servers(CURSOR), json!({ "local": servers["local"], "remote": remote }));
}
