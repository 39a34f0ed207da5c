//! Importing from other apps.

use midcall_host::HostError;
use midcall_host::api::*;
use serde_json::json;

use crate::computer::*;
use crate::support::typed;

impl Computer {
    async fn save(
        &self,
        id: ImportId,
        picked: &[usize],
        answer: Option<&str>,
        approved: &[Approval],
    ) -> Result<Vec<Approval>, HostError> {
        let draft = answer.map(typed).unwrap_or_default();
        let request = Request::SaveImport {
            id,
            picked: picked.to_vec(),
            draft,
            switches: Switches::new(),
            approved: tokens(approved),
        };
        let Reply::SaveImport(approvals) = self.host.dispatch(request).await? else { unreachable!() };
        Ok(approvals)
    }
}

fn tokens(approvals: &[Approval]) -> Vec<String> {
    approvals.iter().map(|approval| approval.token.clone()).collect()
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
    let view = computer.host.imports().read(ImportSource::Apps).await.unwrap();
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
    let view = computer.host.imports().read(ImportSource::Apps).await.unwrap();
    assert_eq!(computer.save(view.id, &[0, 1], None, &[]).await.unwrap_err().fields[0].field, "pin: pin");
    let approvals = computer.save(view.id, &[0, 1], Some("made-up-pin"), &[]).await.unwrap();
    assert_eq!(approvals[0].missing, None);
    assert!(computer.save(view.id, &[0, 1], Some("made-up-pin"), &approvals).await.unwrap().is_empty());

    for text in [format!("{view:?}"), format!("{approvals:?}"), computer.text("profile/mcp.json")] {
        assert!(!text.contains(TOKEN) && !text.contains("made-up") && !text.contains("app:app"), "{text}");
        assert!(["postgres://app:", "@db.example/app", "basic"].iter().all(|part| text.contains(part)), "{text}");
    }
    let again = computer.host.imports().read(ImportSource::Apps).await.unwrap();
    assert_eq!((again.sources[0].servers.len(), again.sources[0].skipped.len()), (0, 2), "{again:#?}");
}

#[tokio::test]
async fn the_same_server_with_another_token_is_another_account() {
    let github = |token: &str| settings(json!({ "github": { "command": "x", "args": ["--token", token] } }));
    let computer = Computer::with(&[]);
    for (token, expected) in [("work", Some("github")), ("home", Some("github-2")), ("work", None), ("home", None)] {
        computer.write(CURSOR, &github(token));
        let view = computer.host.imports().read(ImportSource::Apps).await.unwrap();
        assert_eq!(view.sources[0].servers.first().map(|server| server.name.as_str()), expected, "{token}");
        if expected.is_some() {
            let approvals = computer.save(view.id, &[0], None, &[]).await.unwrap();
            computer.save(view.id, &[0], None, &approvals).await.unwrap();
        }
    }
    assert_eq!(names(&computer.saved()), ["github", "github-2"]);
}

#[tokio::test]
async fn a_secret_under_a_key_that_midcall_does_not_use_is_left_out_with_a_note() {
    let extra = json!({ "headers": { "Authorization": format!("Bearer {TOKEN}") } });
    let text = settings(json!({ "a": { "url": "http://127.0.0.1:1/mcp", "requestInit": extra, "colour": "blue" } }));
    let computer = Computer::with(&[]);
    let view = computer.host.imports().read(ImportSource::Text { text }).await.unwrap();
    assert!(!view.plain && view.sources[0].servers[0].notes[0].contains("requestInit"), "{view:?}");
    computer.save(view.id, &[0], None, &[]).await.unwrap();
    assert_eq!(computer.saved(), json!({ "a": { "url": "http://127.0.0.1:1/mcp", "colour": "blue" } }));
}
