//! Restarting a server when its files change.

use std::path::PathBuf;

use midcall_host::api::*;
use serde_json::{Value, json};

use crate::support::*;

/// Its `server.mjs` imports `lib/part.mjs` and the scripted server, and writes a log beside itself.
struct Project(PathBuf);

impl Project {
    fn of(app: &App) -> Self {
        let project = Self(app.path("project"));
        std::fs::create_dir_all(project.0.join("lib")).unwrap();
        let scripted = url::Url::from_file_path(repository().join("tests/servers/scripted.mjs")).unwrap();
        project.save("server.mjs", &format!("import './lib/part.mjs'; import '{scripted}';"));
        project.save("lib/part.mjs", "process.env.PART = 'first';");
        project
    }

    fn entry(&self, era: &str, watch: bool) -> Value {
        let args = ["server.mjs", "--log", "frames.log"];
        json!({ "command": "node", "args": args, "cwd": self.0, "protocol": era, "watch": watch })
    }

    /// By rename, as many editors do.
    fn save(&self, name: &str, text: &str) {
        std::fs::write(self.0.join("saving.tmp"), text).unwrap();
        std::fs::rename(self.0.join("saving.tmp"), self.0.join(name)).unwrap();
    }
}

impl App {
    async fn part(&mut self, server: &str) -> Value {
        self.echoed(self.call_on(server, "environment", json!({ "name": "PART" }))).await["value"].take()
    }

    async fn watch_view(&mut self, wanted: impl Fn(&WatchView) -> bool) -> WatchView {
        self.next("what is watched", |event| servers_in(event).first()?.watch.clone().filter(&wanted)).await
    }

    async fn restarts(&self) -> usize {
        self.logged(ServerLogKind::Status).await.iter().filter(|line| line.contains("was restarted, because")).count()
    }
}

#[tokio::test]
async fn a_syntax_error_and_its_fix_are_picked_up_only_by_the_server_that_watches() {
    let mut app = App::stopped();
    let project = Project::of(&app);
    app.start(json!({ "s": project.entry(ERAS[0], false), "other": project.entry(ERAS[0], false) }));
    assert_eq!([app.part("s").await, app.part("other").await], ["first"; 2]);

    app.send(Request::Author { request: AuthorRequest::WatchServer { server: "s".into(), enabled: true } }).await;
    let view = app.watch_view(|_| true).await;
    assert!(view.watched.len() == 1 && view.watched[0].ends_with("project and its subfolders"), "{view:?}");
    assert_eq!(app.part("s").await, "first");
    assert_eq!(app.logged(ServerLogKind::Status).await.len(), 2, "the switch alone restarts nothing");

    project.save("lib/part.mjs", "process.env.PART = ;");
    let (_, stderr, retry_at) = app.failed("s").await;
    assert!(stderr.iter().any(|line| line.starts_with("SyntaxError")) && retry_at.is_none(), "{stderr:?}");
    app.forget_events();
    project.save("lib/part.mjs", "process.env.PART = 'second';");
    app.connected("s").await;
    assert_eq!([app.part("s").await, app.part("other").await], ["second", "first"]);
    assert_eq!(app.restarts().await, 2);
    app.until_logged(ServerLogKind::Status, "The server was restarted, because part.mjs changed.").await;
}

#[tokio::test]
async fn a_draft_is_there_when_the_new_process_asks_again() {
    let draft_returns = async |era| {
        let mut app = App::stopped();
        let project = Project::of(&app);
        app.start(json!({ "s": project.entry(era, true) }));
        let (call, question) = app.ask(&name_question("Who?")).await;
        app.type_into(question.id, 0, "Half a nam").await;
        project.save("lib/new.mjs", "");
        assert!(app.withdrawal(question.id).await.contains("because new.mjs changed"));
        failure_of(&app.ended(call).await);
        app.forget_events();
        let (_, again) = app.ask(&name_question("Who?")).await;
        assert_eq!(*draft_of(&again), typed("Half a nam"), "{era}");
        let calls = app.logged(ServerLogKind::Sent).await.iter().filter(|frame| frame.contains("tools/call")).count();
        assert_eq!(calls, 2);
    };
    tokio::join!(draft_returns(ERAS[0]), draft_returns(ERAS[1]));
}

#[tokio::test]
async fn a_server_that_writes_its_own_source_is_not_restarted_for_ever() {
    let mut app = App::stopped();
    let project = Project::of(&app);
    project.save("lib/part.mjs", "import fs from 'node:fs'; fs.writeFileSync('made.js', `// ${Date.now()}`);");
    app.start(json!({ "s": project.entry(ERAS[0], true) }));
    let view = app.watch_view(|view| view.warning.is_some()).await;
    assert!(view.warning.unwrap().contains("made.js is ignored while the server starts"));
    assert_eq!(app.restarts().await, 4);
}

#[tokio::test]
async fn listed_paths_replace_the_rule_and_a_bad_setting_stops_no_server() {
    let mut app = App::stopped();
    let project = Project::of(&app);
    let mut entry = project.entry(ERAS[0], true);
    entry["watchPaths"] = json!("settings.yaml");
    app.start(json!({ "s": entry }));
    assert!(app.watch_view(|_| true).await.warning.unwrap().contains("\"watchPaths\" must be a list of strings"));
    assert_eq!(app.part("s").await, "first");

    entry["watchPaths"] = json!(["settings.yaml"]);
    app.write_config(&json!({ "mcpServers": { "s": entry } }).to_string());
    let view = app.watch_view(|view| !view.watched.is_empty()).await;
    assert_eq!(view.watched, [project.0.join("settings.yaml").display().to_string()]);
    assert!(view.warning.unwrap().ends_with("settings.yaml does not exist."));
    project.save("settings.yaml", "a: 1");
    app.until_logged(ServerLogKind::Status, "because settings.yaml changed").await;
}
