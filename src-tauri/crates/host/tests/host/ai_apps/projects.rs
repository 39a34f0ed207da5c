//! Servers that belong to one project.

use std::fs;
use std::process::Command;

use super::*;
use crate::computer::*;

fn one_server(name: &str) -> String {
    settings(json!({ name: { "command": "x" } }))
}

fn git(computer: &Computer, project: &str, args: &[&str]) {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", computer.home.path());
    assert!(git.current_dir(computer.path(project)).args(args).output().unwrap().status.success());
}

#[tokio::test]
async fn recorded_projects_are_connected_together_but_a_file_in_git_starts_unticked() {
    let computer = Computer::with(&[("alpha/.mcp.json", one_server("shared")), ("beta/.mcp.json", one_server("own"))]);
    let project = |folder: &str| computer.path(folder).display().to_string();
    let local = json!({ "allowedTools": ["mcp__local__read"], "mcpServers": { "local": { "command": "y" } } });
    let mut main = json!({ "projects": { project("alpha"): local, project("beta"): {}, project("gone"): {} } });
    computer.write(".claude.json", &format!("{main:#}"));
    git(&computer, "alpha", &["init"]);
    git(&computer, "alpha", &["add", ".mcp.json"]);
    git(&computer, "beta", &["init"]);
    let texts = || [".claude.json", "alpha/.mcp.json", "beta/.mcp.json"].map(|path| computer.text(path));
    let before = texts();

    let preview = computer.preview("Claude Code", &[]).await;
    assert_eq!(preview.files.iter().map(|file| file.tracked).collect::<Vec<_>>(), [false, true, false]);
    assert_eq!((ticked(&preview), &server(&preview, "local").project), (vec!["local", "own"], &Some(project("alpha"))));
    let backups = computer.apply(&preview).await.unwrap();
    main["projects"][project("alpha")]["mcpServers"]["local"] =
        computer.starting(&["wrap", "--name", "local", "--", "y"]);
    assert_eq!(serde_json::from_str::<Value>(&texts()[0]).unwrap(), main);
    assert_eq!(texts()[1], before[1]);
    assert_eq!(computer.servers("beta/.mcp.json")["own"], computer.starting(&["wrap", "--name", "own", "--", "x"]));
    // Nothing new is in the project for `git add` to pick up.
    assert_eq!((backups.len(), fs::read_dir(computer.path("beta")).unwrap().count()), (2, 2));

    computer.connect("Claude Code", &[("shared", true)]).await;
    assert_eq!(computer.app("Claude Code").await.connected, 3);
    computer.undo("Claude Code").await;
    assert_eq!(computer.app("Claude Code").await.connected, 2);
    computer.undo("Claude Code").await;
    assert_eq!((texts(), computer.app("Claude Code").await.can_undo), (before, false));
}

#[tokio::test]
async fn a_chosen_project_is_remembered_and_a_broken_one_fails_alone() {
    let zed = json!({ "context_servers": { "notes": { "command": "x", "args": [] } } }).to_string();
    let computer =
        Computer::with(&[("alpha/.zed/settings.json", zed), ("beta/.zed/settings.json", "{\n\"a\" 1}".into())]);
    assert_eq!(computer.preview("Zed", &[]).await.files.len(), 1);
    let folders = ["alpha", "beta", "empty"].map(|folder| computer.path(folder).display().to_string()).into();
    let preview = computer.try_preview("Zed", ConnectWishes { folders, ..ConnectWishes::default() }).await.unwrap();
    let [_, _, broken, empty] = &preview.files[..] else { panic!("{preview:#?}") };
    assert!(broken.error.as_ref().unwrap().contains("line 2") && empty.servers.is_empty());
    computer.apply(&preview).await.unwrap();
    assert!(!computer.path("empty").exists());

    let computer = Computer::in_home(computer.home);
    assert!(server(&computer.preview("Zed", &[]).await, "notes").connected);
}

#[tokio::test]
async fn entries_that_codex_merges_are_changed_only_where_they_cannot_mix() {
    let own = "[mcp_servers]\nwhole = { command = 'p', args = [] }\nargs = { args = ['p'] }\nswitch = { enabled = false }\n\
        remote = { url = 'http://127.0.0.1:1/p' }\n";
    let computer = Computer::with(&[("alpha/.codex/config.toml", own.into())]);
    let user = "[mcp_servers]\nwhole.command = 'u'\nargs.command = 'u'\nswitch.command = 'u'\n\
        remote.url = 'http://127.0.0.1:1/u'\n";
    let projects =
        [computer.path("alpha"), computer.home.path().into()].map(|it| format!("[projects.{}]\n", json!(it)));
    computer.write(CODEX, &format!("{user}{}", projects.concat()));
    let preview = computer.preview("Codex", &[]).await;
    assert_eq!((ticked(&preview), preview.files.len()), (vec!["whole", "switch", "whole"], 2));
    assert!(server(&preview, "args").notes[0].contains("merges it with"));
}
