//! What becomes of memory when an entry changes.

use super::*;

/// The same server under another command.
fn version(number: u32) -> Value {
    scripted(ERAS[0], &["--page-size", &(100 + number).to_string()])
}

impl App {
    async fn edit_by_hand(&mut self, entry: Value) {
        self.connected("s").await;
        self.forget_events();
        self.write_config(&json!({ "mcpServers": { "s": entry } }).to_string());
        self.state("s", |state| *state == ServerState::Connecting).await;
    }

    async fn set_aside(&self) -> Vec<SetAside> {
        let Reply::ListSetAside(all) = self.send(Request::ListSetAside).await else { unreachable!() };
        all
    }

    async fn decide(&self, choice: SetAsideChoice) {
        self.send(Request::DecideOnSetAside { id: self.set_aside().await.remove(0).id, choice }).await;
    }

    async fn save_as(&self, name: &str, change: impl FnOnce(String) -> String) {
        let Reply::OpenServer(opened) = self.send(Request::OpenServer { name: "s".into() }).await else {
            unreachable!()
        };
        let edited = serde_json::from_str(&change(json!(opened).to_string())).unwrap();
        let mut approved = Vec::new();
        for _ in 0..2 {
            let servers =
                vec![ServerDraft { name: name.into(), opened: opened.opened.clone(), ..ServerDraft::clone(&edited) }];
            let saving = Request::SaveServers { servers, replaces: Some("s".into()), approved: approved.clone() };
            let Reply::SaveServers(approvals) = self.send(saving).await else { unreachable!() };
            if approvals.is_empty() {
                return;
            }
            approved = approvals.into_iter().map(|approval| approval.token).collect();
        }
        panic!("the entry was not saved");
    }
}

#[tokio::test]
async fn another_command_sets_it_aside_and_the_old_one_brings_it_back() {
    let (mut app, params) = (App::with(json!({ "s": version(1) })), texts(&["city"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    let mut with_variable = version(1);
    with_variable["env"] = json!({ "LEVEL": "2" });
    app.edit_by_hand(with_variable).await;
    assert_eq!((known(&app.glimpse(&params).await), app.set_aside().await), (json!({ "city": "Kyoto" }), vec![]));

    app.edit_by_hand(version(2)).await;
    let question = app.glimpse(&params).await;
    assert_eq!((known(&question), offered(&question)), (json!({}), vec![]));
    assert!(app.search_memory("Kyoto").await.entries[0].set_aside && !app.set_aside().await[0].dismissed);
    app.decide(SetAsideChoice::Dismiss).await;

    let mut app = app.relaunch().await;
    let all = app.set_aside().await;
    assert!(matches!(all[..], [SetAside { answers: 1, dismissed: true, .. }]), "{all:?}");
    app.edit_by_hand(version(3)).await;
    assert!(!app.set_aside().await[0].dismissed);
    app.edit_by_hand(version(1)).await;
    assert_eq!((known(&app.glimpse(&params).await), app.set_aside().await), (json!({ "city": "Kyoto" }), vec![]));
}

#[tokio::test]
async fn carrying_over_brings_answers_and_standing_answers_and_the_newer_ones_win() {
    let (mut app, params) = (App::with(json!({ "s": version(1) })), texts(&["city", "seat", "meal"]));
    let (both, only_old) = (name_question("Who?"), name_question("Who else?"));
    app.tell(&params, json!({ "city": "Kyoto", "seat": "4C", "meal": "Fish" }), REMEMBER).await;
    app.tell(&both, json!({ "name": "Ada" }), FOR_GOOD).await;
    app.tell(&only_old, json!({ "name": "Bo" }), FOR_GOOD).await;
    app.edit_by_hand(version(2)).await;
    app.tell(&params, json!({ "city": "Nara", "meal": "Fish" }), REMEMBER).await;
    app.tell(&both, json!({ "name": "Cy" }), FOR_GOOD).await;

    app.decide(SetAsideChoice::CarryOver).await;
    let question = app.glimpse(&params).await;
    assert_eq!(known(&question), json!({ "city": "Nara", "seat": "4C", "meal": "Fish" }));
    assert_eq!((offered(&question), app.set_aside().await), (vec!["Kyoto"], vec![]));
    assert_eq!(app.search_memory("Fish").await.total, 1);
    for (params, name) in [(both, "Cy"), (only_old, "Bo")] {
        assert_eq!(app.echoed(app.call("ask", arguments(&params, json!({})))).await, accepted(name));
    }
}

#[tokio::test]
async fn what_is_set_aside_can_be_forgotten_by_itself() {
    let (mut app, params) = (App::with(json!({ "s": version(1) })), texts(&["city"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    app.edit_by_hand(version(2)).await;
    app.tell(&params, json!({ "city": "Nara" }), REMEMBER).await;
    app.send(Request::Forget { what: Forget::SetAside { id: app.set_aside().await.remove(0).id } }).await;
    assert!(app.remembered().await == ["Nara"] && !app.files_hold("kyoto"));
}

#[tokio::test]
async fn it_follows_a_rename_and_goes_with_a_removal() {
    let (mut app, params) = (app(), texts(&["city"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    app.save_as("t", |same| same).await;
    assert_eq!(known(&app.glimpse_with("t", "ask", arguments(&params, json!({}))).await), json!({ "city": "Kyoto" }));
    app.send(Request::RemoveServer { name: "t".into() }).await;
    assert!(app.remembered().await.is_empty() && !app.files_hold("kyoto"));
}

#[tokio::test]
async fn a_new_name_and_command_in_one_edit_set_it_aside_under_the_new_name() {
    let (mut app, params) = (App::with(json!({ "s": version(1) })), texts(&["city"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    app.save_as("t", |draft| draft.replace("101", "102")).await;
    assert_eq!(app.set_aside().await[0].id.server, "t");
    app.decide(SetAsideChoice::CarryOver).await;
    assert_eq!(known(&app.glimpse_with("t", "ask", arguments(&params, json!({}))).await), json!({ "city": "Kyoto" }));
}
