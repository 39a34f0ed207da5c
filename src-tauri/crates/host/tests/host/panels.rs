use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use midcall_host::api::*;
use midcall_host::{ErrorCode, HostError, PanelShell, Profile, allow_pack};
use midcall_packs::{Pack, Store};
use serde_json::{Value, json};

use crate::support::*;

fn with_panel(mut params: Value) -> Value {
    params["_meta"] = json!({ "handlerType": "p:ask" });
    params
}

fn app_with(servers: Value) -> App {
    let app = App::with(servers);
    app.host.panels().show_in(PanelShell { base_url: "pack://x/".into(), file_dialog: Arc::new(|_| Vec::new()) });
    app
}

fn one_server() -> Value {
    json!({ "s": scripted(ERAS[0], &[]) })
}

fn write_pack(app: &App, id: &str, html: &str) -> String {
    let folder = app.path(&format!("source-{id}"));
    let manifest =
        json!({ "id": id, "name": id.to_uppercase(), "version": "1", "entry": "a.html", "handlers": ["p:ask"] });
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("pack.json"), manifest.to_string()).unwrap();
    fs::write(folder.join("a.html"), html).unwrap();
    folder.display().to_string()
}

/// As the command line does it, behind the app's back.
fn install(app: &App, id: &str, html: &str, servers: &[&str]) {
    Store::at(app.path("")).install(&Pack::read(write_pack(app, id, html)).unwrap()).unwrap();
    servers.iter().for_each(|server| allow_pack(&Profile::at(app.path("")), id, server).unwrap());
}

async fn state(app: &App, id: QuestionId, wanted: &str) -> PanelState {
    let now = || app.waiting().into_iter().find(|question| question.id == id).unwrap().panel.unwrap();
    eventually(wanted, || format!("{:?}", now()).contains(wanted)).await;
    now()
}

async fn open(app: &App, id: QuestionId) -> PanelFrame {
    state(app, id, "Ready").await;
    match app.send(Request::OpenPanel { subject: PanelSubject::Question { id } }).await {
        Reply::OpenPanel(frame) => frame,
        other => panic!("{other:?}"),
    }
}

async fn reply(app: &App, frame: &PanelFrame, result: Value) -> Result<(), HostError> {
    app.host.dispatch(Request::AnswerPanel { frame: frame.frame.clone(), result: result.to_string() }).await.map(drop)
}

async fn decide(app: &App, id: QuestionId, access: Access) -> PackServer {
    let PanelState::Consent { pack_id, server, .. } = state(app, id, "Consent").await else { unreachable!() };
    let (name, identity) = (server.name.clone(), server.identity.clone());
    app.send(Request::SetPackAccess { pack: pack_id, server: name, identity, access }).await;
    server
}

#[tokio::test]
async fn an_answer_is_checked_and_then_sent_unchanged() {
    for era in ERAS {
        let mut app = app_with(json!({ "s": scripted(era, &[]) }));
        install(&app, "p", "<p>one", &["s"]);
        let fields = json!({ "name": { "type": "string" }, "size": { "type": "integer", "default": 3 } });
        let meta = json!({ "handlerType": "p:ask", "midcall/server": "bank", "midcall/errors": [], "mine": 1 });
        let params = json!({ "message": "m", "requestedSchema": { "properties": fields }, "_meta": meta });
        let (call, question) = app.ask(&params).await;
        let frame = open(&app, question.id).await;
        assert_eq!(frame.params["_meta"], json!({ "handlerType": "p:ask", "mine": 1, "midcall/server": "s" }));
        assert_eq!(frame.params["requestedSchema"], params["requestedSchema"]);

        let invalid = reply(&app, &frame, json!({ "action": "accept", "content": { "name": 1 } })).await.unwrap_err();
        assert_eq!(invalid.fields[0].field, "name");
        for malformed in [json!(null), json!([1]), json!({ "action": "yes" })] {
            let error = reply(&app, &frame, malformed).await.unwrap_err();
            assert_eq!((error.code, error.fields.len()), (ErrorCode::Invalid, 0));
        }
        reply(&app, &frame, accepted(" Ada ")).await.unwrap();
        assert_eq!(app.echoed(call).await, accepted(" Ada "), "no default is added, and nothing is trimmed");
    }
}

#[tokio::test]
async fn with_no_schema_the_content_is_any_object() {
    for era in ERAS {
        let mut app = app_with(json!({ "s": scripted(era, &[]) }));
        install(&app, "p", "<p>one", &["s"]);
        let (call, question) = app.ask(&with_panel(json!({ "message": "m" }))).await;
        let frame = open(&app, question.id).await;
        for content in [json!([1]), json!("text"), Value::Null] {
            let error = reply(&app, &frame, json!({ "action": "accept", "content": content })).await.unwrap_err();
            assert_eq!(error.fields[0].message, "The answer must be an object.");
        }
        assert_eq!(app.answer(question.id, Answer::Continue).await.unwrap_err().code, ErrorCode::Invalid);
        let answer = json!({ "action": "accept", "content": { "z": [{ "deep": null }], "a": 0.1 } });
        reply(&app, &frame, answer.clone()).await.unwrap();
        assert_eq!(app.echoed(call).await["content"].to_string(), answer["content"].to_string());

        let (call, question) = app.ask(&with_panel(json!({ "message": "m" }))).await;
        reply(&app, &open(&app, question.id).await, json!({ "action": "accept" })).await.unwrap();
        assert_eq!(app.echoed(call).await, json!({ "action": "accept", "content": {} }));
    }
}

#[tokio::test]
async fn a_frame_loads_once_and_answers_only_its_own_question() {
    let mut app = app_with(one_server());
    install(&app, "p", "<p>one", &["s"]);
    let (first_call, first) = app.ask(&with_panel(name_question("first"))).await;
    let (_, second) = app.ask(&with_panel(name_question("second"))).await;
    let parked = open(&app, second.id).await;
    let replaced = open(&app, first.id).await;
    let frame = open(&app, first.id).await;
    assert!(app.host.panels().expects(&parked.url));
    assert!(app.host.panels().page(&replaced.url).is_none());
    assert_eq!(reply(&app, &replaced, accepted("x")).await.unwrap_err().code, ErrorCode::Gone);

    assert!(app.host.panels().expects(&frame.url));
    assert!(app.host.panels().page(&frame.url).unwrap().body.ends_with("</script><p>one"));
    assert!(!app.host.panels().expects(&frame.url) && app.host.panels().page(&frame.url).is_none());
    reply(&app, &frame, accepted("Ada")).await.unwrap();
    assert_eq!(app.echoed(first_call).await, accepted("Ada"));
    assert_eq!(reply(&app, &frame, accepted("again")).await.unwrap_err().code, ErrorCode::Gone);
    assert_eq!(app.waiting()[0].id, second.id);
}

#[tokio::test]
async fn consent_comes_first_and_both_decisions_are_remembered() {
    for (access, remembered) in [(Access::Allowed, "Ready"), (Access::Refused, "You did not allow")] {
        let mut app = app_with(one_server());
        install(&app, "p", "<p>one", &[]);
        let (_, QuestionView { id, .. }) = app.ask(&with_panel(name_question("m"))).await;
        state(&app, id, "Consent").await;
        assert!(app.host.dispatch(Request::OpenPanel { subject: PanelSubject::Question { id } }).await.is_err());
        assert!(!decide(&app, id, access).await.changed);
        let mut app = app.relaunch().await;
        let (_, question) = app.ask(&with_panel(name_question("m"))).await;
        state(&app, question.id, remembered).await;
    }
}

#[tokio::test]
async fn a_grant_does_not_pass_to_another_server_of_that_name() {
    let app = app_with(one_server());
    install(&app, "p", "<p>one", &["s"]);
    app.host.shutdown().await;
    app.write_config(&json!({ "mcpServers": { "s": scripted(ERAS[0], &["--extra-tools", "1"]) } }).to_string());
    let mut app = app.relaunch().await;
    let (_, question) = app.ask(&with_panel(name_question("m"))).await;
    let (pack, server, identity) = ("p".into(), "s".into(), "what was on screen before".into());
    let stale = app.host.dispatch(Request::SetPackAccess { pack, server, identity, access: Access::Allowed }).await;
    assert_eq!(stale.unwrap_err().code, ErrorCode::Gone);
    let shown = decide(&app, question.id, Access::Allowed).await;
    assert!(shown.changed && shown.address.unwrap().ends_with("--extra-tools 1"));
    state(&app, question.id, "Ready").await;
}

#[tokio::test]
async fn the_bundled_pack_knows_the_demo_by_its_command() {
    let demo = json!({ "command": "midcall", "args": ["demo"], "enabled": false });
    let mut app = app_with(json!({ "tour": demo, "demo": scripted(ERAS[0], &[]) }));
    let access = |event: &Event| match event {
        Event::Packs { packs } => Some(packs.packs[0].servers.iter().map(|server| server.access).collect::<Vec<_>>()),
        _ => None,
    };
    assert_eq!(app.next("the packs", access).await, [Access::Allowed, Access::Ask]);
}

#[tokio::test]
async fn a_waiting_question_follows_every_change_to_the_packs() {
    let mut app = app_with(one_server());
    let (_, QuestionView { id, .. }) = app.ask(&with_panel(name_question("m"))).await;
    state(&app, id, "needs the pack “p”, which is not installed").await;
    install(&app, "p", "<p>one", &["s"]);
    let old = open(&app, id).await;
    app.send(Request::ClosePanel { frame: old.frame.clone(), fault: Some("It broke.".into()) }).await;
    state(&app, id, "It broke.").await;

    install(&app, "p", "<p>two", &[]);
    let frame = open(&app, id).await;
    assert!(app.host.panels().page(&frame.url).unwrap().body.ends_with("<p>two"));
    install(&app, "q", "<p>rival", &["s"]);
    state(&app, id, "P (p) and Q (q) each claim").await;
    assert_eq!(reply(&app, &frame, accepted("x")).await.unwrap_err().code, ErrorCode::Gone);

    app.send(Request::RemovePack { id: "q".into() }).await;
    let frame = open(&app, id).await;
    assert_eq!(app.host.panels().abandon(), 0, "a frame that has not loaded cannot be what hangs");
    app.host.panels().page(&frame.url).unwrap();
    assert_eq!(app.host.panels().abandon(), 1);
    state(&app, id, "stopped responding").await;
    app.send(Request::EnablePack { id: "p".into(), enabled: false }).await;
    state(&app, id, "is disabled").await;
    Store::at(app.path("")).remove("p").unwrap();
    state(&app, id, "not installed").await;
    install(&app, "p", "<p>three", &[]);
    state(&app, id, "Consent").await;
    app.submit(id, "by form").await.unwrap();
}

#[tokio::test]
async fn damaged_consents_allow_nothing_and_are_not_overwritten() {
    let mut app = app_with(one_server());
    install(&app, "p", "<p>one", &["s"]);
    let (_, question) = app.ask(&with_panel(name_question("m"))).await;
    state(&app, question.id, "Ready").await;
    fs::write(app.path("packs/settings.json"), "{ half").unwrap();
    state(&app, question.id, "settings.json is damaged").await;
    assert_eq!(fs::read_to_string(app.path("packs/settings.json")).unwrap(), "{ half");
}

#[tokio::test]
async fn a_link_never_gets_a_panel() {
    let mut app = app_with(one_server());
    let (_, link) = app.ask(&with_panel(json!({ "mode": "url", "message": "m", "url": "https://a.example" }))).await;
    assert_eq!(link.panel, None);
}

#[tokio::test]
async fn an_answer_that_did_not_arrive_can_be_sent_again() {
    let (entry, _server) = scripted_http(ERAS[1], &["--fail-answers", "1"]).await;
    let mut app = app_with(json!({ "s": entry }));
    install(&app, "p", "<p>one", &["s"]);
    let (call, question) = app.ask(&with_panel(json!({ "message": "m" }))).await;
    let frame = open(&app, question.id).await;
    reply(&app, &frame, accepted("Ada")).await.unwrap();
    let again = |event: &Event| match event {
        Event::Question { question } if question.returned.is_some() => Some(question.clone()),
        _ => None,
    };
    let again = app.next("the question again", again).await;
    assert!(matches!(again.body, QuestionBody::MissingPanel { .. }));
    assert!(reply(&app, &frame, accepted("late")).await.is_err());
    app.answer(again.id, Answer::Continue).await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("Ada"));
    assert_eq!(app.outcome(again.id).await, Outcome::Accepted);
}

#[tokio::test]
async fn there_is_one_file_dialog_at_a_time_and_it_names_the_pack() {
    let mut app = App::with(one_server());
    let (choose, chosen) = mpsc::channel::<Vec<PathBuf>>();
    let (asked, chosen) = (Arc::new(Mutex::new(None)), Mutex::new(chosen));
    let record = asked.clone();
    let file_dialog = Arc::new(move |choice| {
        *record.lock().unwrap() = Some(choice);
        chosen.lock().unwrap().recv().unwrap_or_default()
    });
    app.host.panels().show_in(PanelShell { base_url: "pack://x/".into(), file_dialog });
    install(&app, "p", "<p>one", &["s"]);
    let (_, question) = app.ask(&with_panel(name_question("m"))).await;
    let filters = vec![FileFilter { name: "Text".into(), extensions: vec!["*.txt".into(), "a\0".into()] }];
    let choice = FileChoice { title: "Notes".into(), filters, ..FileChoice::default() };
    let request = Request::PickFiles { frame: open(&app, question.id).await.frame, choice };

    let (first, second) = tokio::join!(app.host.dispatch(request.clone()), async {
        eventually("the dialog", || asked.lock().unwrap().is_some()).await;
        let second = app.host.dispatch(request.clone()).await;
        choose.send(vec!["/a.txt".into()]).unwrap();
        second
    });
    assert!(matches!(first.unwrap(), Reply::PickFiles(paths) if paths == ["/a.txt"]));
    assert_eq!(second.unwrap_err().message, "A file dialog is already open.");
    let FileChoice { title, filters, .. } = asked.lock().unwrap().take().unwrap();
    assert_eq!((title.as_str(), filters[0].extensions[0].as_str()), ("P: Notes", "txt"));
    assert!(!filters[0].extensions[1].contains('\0'));
}

#[tokio::test]
async fn the_preview_lives_as_long_as_its_lock() {
    let mut app = app_with(json!({}));
    let lock = File::create(app.path("pack-dev/lock")).unwrap();
    lock.lock().unwrap();
    let samples = json!([
        { "name": "good", "params": with_panel(name_question("m")) },
        { "name": "other", "params": { "_meta": { "handlerType": "q:ask" } } },
    ]);
    let build = json!({ "project": "/p", "manifest": { "handlers": ["p:ask"] }, "html": "<p>dev", "samples": samples });
    midcall_packs::replace_file(&app.path("pack-dev/preview.json"), build.to_string().as_bytes()).unwrap();
    let preview = |event: &Event| if let Event::Preview { preview } = event { Some(preview.clone()) } else { None };
    assert_eq!(app.next("the preview", preview).await.unwrap().samples.len(), 2);

    let sample = |index| Request::OpenPanel { subject: PanelSubject::Sample { index } };
    assert!(app.host.dispatch(sample(1)).await.unwrap_err().message.contains("not among the handlers"));
    let Reply::OpenPanel(frame) = app.send(sample(0)).await else { panic!("no frame") };
    assert!(app.host.panels().page(&frame.url).unwrap().body.ends_with("<p>dev"));
    let invalid = reply(&app, &frame, json!({ "action": "accept", "content": {} })).await;
    assert_eq!(invalid.unwrap_err().fields[0].field, "name");
    reply(&app, &frame, accepted("Ada")).await.unwrap();

    drop(lock);
    assert_eq!(app.next("its end", preview).await, None);
}

async fn keep(app: &App, frame: &PanelFrame) {
    app.send(Request::KeepPanelState { frame: frame.frame.clone(), state: Some("{}".into()) }).await;
}

async fn has_state(app: &App, frame: &PanelFrame) -> bool {
    matches!(app.send(Request::ReadPanelState { frame: frame.frame.clone() }).await, Reply::ReadPanelState(Some(_)))
}

#[tokio::test]
async fn state_goes_back_only_to_the_code_that_kept_it_and_not_after_a_fault() {
    let mut app = app_with(one_server());
    install(&app, "p", "<p>one", &["s"]);
    let id = app.ask(&with_panel(name_question("m"))).await.1.id;
    keep(&app, &open(&app, id).await).await;
    let frame = open(&app, id).await;
    assert!(has_state(&app, &frame).await);

    app.send(Request::ClosePanel { frame: frame.frame, fault: Some("It broke.".into()) }).await;
    app.send(Request::ShowPanel { id, shown: true }).await;
    let frame = open(&app, id).await;
    assert!(!has_state(&app, &frame).await);

    keep(&app, &frame).await;
    app.send(Request::InstallPack { path: write_pack(&app, "p", "<p>two"), replace: true }).await;
    assert!(!has_state(&app, &open(&app, id).await).await);
}

#[tokio::test]
async fn a_pack_in_development_needs_its_own_consent_and_comes_before_an_installed_one() {
    for (access, served) in [(Access::Allowed, "<p>dev"), (Access::Refused, "<p>installed")] {
        let mut app = app_with(one_server());
        install(&app, "p", "<p>installed", &["s"]);
        let id = app.ask(&with_panel(name_question("m"))).await.1.id;
        state(&app, id, "Ready").await;
        let stored = || fs::read(app.path("packs/settings.json")).unwrap();
        let before = stored();

        let lock = File::create(app.path("pack-dev/lock")).unwrap();
        lock.lock().unwrap();
        let manifest = json!({ "id": "p", "name": "P", "version": "2", "entry": "a.html", "handlers": ["p:ask"] });
        let build = json!({ "project": "/p", "manifest": manifest, "html": "<p>dev" });
        midcall_packs::replace_file(&app.path("pack-dev/preview.json"), build.to_string().as_bytes()).unwrap();
        decide(&app, id, access).await;
        let page = app.host.panels().page(&open(&app, id).await.url).unwrap().body;
        assert!(page.ends_with(served), "{page}");
        assert_eq!(page.contains("midcall/console"), access == Access::Allowed);
        assert_eq!(stored(), before);
    }
}
