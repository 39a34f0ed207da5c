//! Importing from other apps, and connecting them to the gateway.

use std::fs;
use std::path::PathBuf;

use midcall_host::api::*;
use midcall_host::{ErrorCode, Host, HostError, Options, Profile};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::typed;

const TOKEN: &str = "ghp_madeUp0123456789";
const CURSOR: &str = ".cursor/mcp.json";
const CODEX: &str = ".codex/config.toml";

/// A home folder with other apps in it, and a Midcall that starts no server.
struct Computer {
    home: TempDir,
    host: Host,
}

impl Computer {
    fn with(files: &[(&str, String)]) -> Self {
        let computer = Self::in_home(TempDir::new().unwrap());
        computer.write("bin/midcall", "");
        computer.write("bin/midcall.exe", "");
        files.iter().for_each(|(path, text)| computer.write(path, text));
        computer
    }

    fn in_home(home: TempDir) -> Self {
        let profile = Profile::at(home.path().join("profile")).without_keyring();
        let options = Options { profile, own_program: home.path().join("bin/midcall"), system_browser: None };
        Self { host: Host::new(options).with_apps_in(home.path()), home }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.home.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    fn servers(&self, path: &str) -> Value {
        serde_json::from_str::<Value>(&self.text(path)).unwrap_or_default()["mcpServers"].clone()
    }

    fn saved(&self) -> Value {
        self.servers("profile/mcp.json")
    }

    async fn save(
        &self,
        id: ImportId,
        picked: &[usize],
        answer: Option<&str>,
        approved: &[Approval],
    ) -> Result<Vec<Approval>, HostError> {
        let draft = answer.map(typed).unwrap_or_default();
        let request = Request::SaveImport { id, picked: picked.to_vec(), draft, approved: tokens(approved) };
        let Reply::SaveImport(approvals) = self.host.dispatch(request).await? else { unreachable!() };
        Ok(approvals)
    }

    async fn preview(&self, app: &str, move_servers: bool) -> ConnectPreview {
        let reply = self.host.dispatch(Request::PreviewConnect { app: app.into(), move_servers }).await;
        let Reply::PreviewConnect(preview) = reply.unwrap() else { unreachable!() };
        preview
    }

    async fn connect(&self, preview: &ConnectPreview) -> Result<Option<String>, HostError> {
        let request = Request::ConnectApp { id: preview.id, approved: tokens(&preview.approvals) };
        let Reply::ConnectApp(backup) = self.host.dispatch(request).await? else { unreachable!() };
        Ok(backup)
    }

    async fn undo(&self, app: &str) -> String {
        let reply = self.host.dispatch(Request::UndoConnect { app: app.into() }).await;
        let Reply::UndoConnect(report) = reply.unwrap() else { unreachable!() };
        report
    }

    async fn apps(&self) -> Vec<AppView> {
        let Reply::ListApps(apps) = self.host.dispatch(Request::ListApps).await.unwrap() else { unreachable!() };
        apps
    }
}

fn tokens(approvals: &[Approval]) -> Vec<String> {
    approvals.iter().map(|approval| approval.token.clone()).collect()
}

fn settings(servers: Value) -> String {
    format!("{:#}", json!({ "mcpServers": servers }))
}

fn names(servers: &Value) -> Vec<&str> {
    servers.as_object().unwrap().keys().map(String::as_str).collect()
}

#[tokio::test]
async fn apps_are_listed_with_duplicates_skipped_and_a_broken_one_fails_alone() {
    let computer = Computer::with(&[
        ("profile/mcp.json", settings(json!({ "mine": { "command": "m" } }))),
        (".claude.json", "{\n\"a\" 1}".into()),
        (
            CURSOR,
            settings(
                json!({ "a": { "command": "x" }, "old": { "command": "m" }, "bad": { "url": "http://localhost:1", "headers": { "a b": "c" } } }),
            ),
        ),
        (CODEX, "[mcp_servers.a]\ncommand = 'y'\n[mcp_servers.b]\ncommand = 'x'".into()),
    ]);
    let view = computer.host.read_import(ImportSource::Apps).await.unwrap();
    let [claude, cursor, codex] = &view.sources[..] else { panic!("{view:#?}") };
    assert!(claude.error.as_ref().unwrap().contains("line 2"));
    assert_eq!(cursor.skipped[0].reason, "Midcall already has it, as \"mine\".");
    assert!(cursor.skipped[1].reason.contains("not allowed"));
    assert_eq!((codex.app.as_deref(), codex.servers[0].name.as_str()), (Some("Codex"), "a-2"));
    assert_eq!(codex.skipped[0].reason, "It is a duplicate of \"a\" above.");

    let picked = [codex.servers[0].key];
    let approvals = computer.save(view.id, &picked, None, &[]).await.unwrap();
    assert_eq!((approvals[0].command.as_str(), names(&computer.saved())), ("y", vec!["mine"]));
    assert!(approvals[0].missing.as_ref().unwrap().contains("y was not found"));
    assert!(computer.save(view.id, &picked, None, &approvals).await.unwrap().is_empty());
    assert_eq!(computer.saved(), json!({ "mine": { "command": "m" }, "a-2": { "command": "y" } }));
}

#[tokio::test]
async fn no_secret_reaches_the_window_or_the_file_and_a_second_import_adds_nothing() {
    let args = json!([
        "--api-key",
        "made-up-key-0001",
        "postgres://app:app@db.example/app",
        "--header",
        format!("Authorization: Bearer {TOKEN}"),
        "--auth",
        "basic"
    ]);
    let servers = json!({
        "local": { "command": "sh", "args": args, "env": { "GITHUB_TOKEN": TOKEN, "PIN": "${input:pin}" } },
        "remote": { "url": "https://r.example/mcp?apiKey=made-up-key-0002&v=2", "headers": { "Authorization": TOKEN } },
    });
    let computer = Computer::with(&[(CURSOR, settings(servers))]);
    let view = computer.host.read_import(ImportSource::Apps).await.unwrap();
    assert_eq!(computer.save(view.id, &[0, 1], None, &[]).await.unwrap_err().fields[0].field, "pin: pin");
    let approvals = computer.save(view.id, &[0, 1], Some("made-up-pin"), &[]).await.unwrap();
    assert_eq!(approvals[0].missing, None);
    assert!(computer.save(view.id, &[0, 1], Some("made-up-pin"), &approvals).await.unwrap().is_empty());

    for text in [format!("{view:?}"), format!("{approvals:?}"), computer.text("profile/mcp.json")] {
        assert!(!text.contains(TOKEN) && !text.contains("made-up") && !text.contains("app:app"), "{text}");
        assert!(
            text.contains("postgres://app:${secret:") && text.contains("}@db.example/app") && text.contains("basic"),
            "{text}"
        );
    }
    let again = computer.host.read_import(ImportSource::Apps).await.unwrap();
    assert_eq!((again.sources[0].servers.len(), again.sources[0].skipped.len()), (0, 2), "{again:#?}");
}

#[tokio::test]
async fn connecting_makes_a_backup_and_undoing_after_a_restart_gives_the_same_bytes() {
    let original = "# mine\r\n[mcp_servers.a]\r\ncommand = 'x' # why\r\n";
    let computer = Computer::with(&[(CODEX, original.into())]);
    let preview = computer.preview("Codex", false).await;
    assert!(preview.diff.iter().any(|line| line.sign == DiffSign::Added && line.text == "[mcp_servers.midcall]"));
    assert_eq!(computer.text(CODEX), original);
    let backup = computer.connect(&preview).await.unwrap().unwrap();
    assert_eq!(fs::read_to_string(backup).unwrap(), original);
    assert!(computer.text(CODEX).starts_with(original) && computer.text(CODEX).contains("MIDCALL_HOME"));
    assert!(computer.preview("Codex", false).await.diff.is_empty());
    computer.connect(&computer.preview("Codex", true).await).await.unwrap();
    assert!(!computer.text(CODEX).contains("mcp_servers.a"));

    let computer = Computer::in_home(computer.home);
    let states = |apps: Vec<AppView>| {
        apps.into_iter()
            .filter(|app| app.installed)
            .map(|app| (app.name, app.connected, app.can_undo))
            .collect::<Vec<_>>()
    };
    computer.undo("Codex").await;
    assert_eq!(states(computer.apps().await), [("Codex".to_owned(), true, true)]);
    computer.undo("Codex").await;
    assert_eq!(states(computer.apps().await), [("Codex".to_owned(), false, false)]);
    assert_eq!((computer.text(CODEX).as_str(), fs::read_dir(computer.path(".codex")).unwrap().count()), (original, 1));
}

#[tokio::test]
async fn every_app_can_be_connected_from_nothing_and_undone() {
    let computer = Computer::with(&[]);
    for app in computer.apps().await {
        assert_eq!(computer.connect(&computer.preview(&app.name, true).await).await, Ok(None));
    }
    let apps = computer.apps().await;
    assert_eq!(apps.iter().filter(|app| app.connected).count(), 9);
    for app in apps {
        computer.undo(&app.name).await;
        assert!(!PathBuf::from(app.file).exists());
    }
}

#[tokio::test]
async fn servers_leave_only_once_they_are_saved_and_undo_keeps_later_edits() {
    let servers = json!({
        "new": { "command": "x" },
        "known": { "command": "m" },
        "secret": { "command": "y", "env": { "KEY": TOKEN } },
        "filtered": { "command": "z", "disabledTools": ["wipe"] },
        "unset": { "command": "u", "args": ["${env:MIDCALL_NEVER_SET}"] },
    });
    let computer = Computer::with(&[
        ("profile/mcp.json", settings(json!({ "mine": { "command": "m" } }))),
        (CURSOR, settings(servers.clone())),
    ]);
    let preview = computer.preview("Cursor", true).await;
    assert!(
        preview.staying[0].reason.contains("keyring") && preview.staying[1].reason.contains("hides some"),
        "{preview:#?}"
    );
    assert!(computer.connect(&ConnectPreview { approvals: Vec::new(), ..preview.clone() }).await.is_err());
    assert_eq!((computer.servers(CURSOR), names(&computer.saved())), (servers.clone(), vec!["mine"]));

    computer.connect(&preview).await.unwrap();
    assert_eq!(
        computer.saved(),
        json!({ "mine": { "command": "m", "gateway": true }, "new": { "command": "x", "gateway": true } })
    );
    let mut edited = computer.servers(CURSOR);
    assert_eq!(names(&edited), ["secret", "filtered", "unset", "midcall"]);

    edited["later"] = json!({ "command": "l" });
    computer.write(CURSOR, &settings(edited));
    assert!(computer.undo("Cursor").await.contains("later edits are kept"));
    let mut expected = servers;
    expected["later"] = json!({ "command": "l" });
    assert_eq!(computer.servers(CURSOR), expected);
}

#[tokio::test]
async fn the_diff_masks_secrets_and_a_changed_or_read_only_file_is_left_alone() {
    let one_line = json!({ "apiKey": "made-up-key", "mcpServers": { "a": { "command": "x", "args": [TOKEN] }, "b": { "command": "y" } } });
    let computer = Computer::with(&[(CURSOR, one_line.to_string())]);
    let preview = computer.preview("Cursor", true).await;
    let diff = format!("{:?}", preview.diff);
    assert!(diff.contains("apiKey") && !diff.contains("made-up") && !diff.contains(TOKEN), "{diff}");

    computer.write(CURSOR, "{}");
    assert_eq!(computer.connect(&preview).await.unwrap_err().code, ErrorCode::Gone);
    let mut permissions = fs::metadata(computer.path(CURSOR)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(computer.path(CURSOR), permissions).unwrap();
    assert!(
        computer.connect(&computer.preview("Cursor", false).await).await.unwrap_err().message.contains("read-only")
    );
    assert_eq!((computer.text(CURSOR).as_str(), computer.saved()), ("{}", Value::Null));
}
