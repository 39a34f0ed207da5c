//! "Always use this answer", and where it never applies.

use super::*;

async fn unasked(app: &mut App, params: &Value) -> Value {
    app.forget_events();
    let call = app.call("ask", arguments(params, json!({})));
    let ended = app.next("the call's end", |event| match event {
        Event::Question { .. } => panic!("the question was shown"),
        Event::Call { call: view } => (view.id == call && view.ended_at.is_some()).then(|| view.clone()),
        _ => None,
    });
    serde_json::from_str(text_of(&ended.await)).unwrap()
}

#[tokio::test]
async fn a_standing_answer_is_given_unseen_and_shows_in_activity() {
    for era in ERAS {
        let mut app = App::with(json!({ "s": scripted(era, &[]) }));
        let (brief, lasting) = (name_question("Who now?"), name_question("Who always?"));
        app.tell(&brief, json!({ "name": "Ada" }), UNTIL_QUIT).await;
        app.tell(&lasting, json!({ "name": "Bo" }), FOR_GOOD).await;
        assert_eq!(unasked(&mut app, &brief).await, accepted("Ada"));

        let timeline = app.latest().await;
        let Happened::Question { answered_by, answer, .. } = &timeline.steps[1].what else { panic!("{timeline:?}") };
        assert_eq!((*answered_by, timeline.call.standing_answers), (Some(AnsweredBy::Standing), 1));
        assert!(answer.as_ref().unwrap().contains("Ada"));

        let mut app = app.relaunch().await;
        assert_eq!(unasked(&mut app, &lasting).await, accepted("Bo"));
        app.glimpse(&brief).await;
        let id = app.search_memory("always").await.entries[0].id;
        app.send(Request::Forget { what: Forget::One { id } }).await;
        app.glimpse(&lasting).await;
    }
}

#[tokio::test]
async fn each_use_moves_its_date() {
    let (mut app, params) = (app(), name_question("Who?"));
    app.tell(&params, json!({ "name": "Ada" }), FOR_GOOD).await;
    let made = app.search_memory("").await.entries[0].used_at;
    app.host.shutdown().await;
    rusqlite::Connection::open(app.path("memory.db")).unwrap().execute("UPDATE entries SET used_at = 1", []).unwrap();

    let mut app = app.relaunch().await;
    unasked(&mut app, &params).await;
    let entry = app.relaunch().await.search_memory("").await.entries.remove(0);
    assert!(entry.uses == 2 && entry.used_at >= made, "{entry:?}");
}

#[tokio::test]
async fn it_applies_only_to_the_identical_question() {
    let (mut app, params) = (app(), name_question("Who?"));
    app.tell(&params, json!({ "name": "Ada" }), UNTIL_QUIT).await;
    let mut other_schema = params.clone();
    other_schema["requestedSchema"]["properties"]["name"]["title"] = json!("Who pays");
    app.glimpse(&other_schema).await;
    app.glimpse(&name_question("Who else?")).await;
    app.glimpse_with("s", "ask.with/schema", arguments(&params, json!({}))).await;
    assert_eq!(unasked(&mut app, &params).await, accepted("Ada"));
}

#[tokio::test]
async fn declining_can_stand_and_cancelling_cannot() {
    let (mut app, params) = (app(), name_question("Who?"));
    let (call, question) = app.ask(&params).await;
    assert!(app.keep(question.id, Answer::Cancel, UNTIL_QUIT).await.is_err());
    app.keep(question.id, Answer::Decline, UNTIL_QUIT).await.unwrap();
    app.ended(call).await;
    assert_eq!(unasked(&mut app, &params).await, json!({ "action": "decline" }));
}

#[tokio::test]
async fn it_answers_the_identical_questions_that_wait_unless_they_were_typed_in() {
    let mut app = app();
    app.call("ask_many", arguments(&name_question("Who?"), json!({ "count": 3 })));
    let [first, _, third] = [app.question().await, app.question().await, app.question().await];
    app.type_into(third.id, 0, "B").await;
    app.keep(first.id, Answer::Submit { draft: typed("Ada") }, UNTIL_QUIT).await.unwrap();
    app.outcome(first.id).await;
    assert_eq!(app.waiting().iter().map(|question| question.id).collect::<Vec<_>>(), [third.id]);
}

#[tokio::test]
async fn a_call_that_keeps_asking_reaches_the_person_after_100_uses() {
    let mut app = app();
    let call = app.call("ask_many", arguments(&name_question("Who?"), json!({ "count": 1 })));
    let first = app.question().await;
    app.keep(first.id, Answer::Submit { draft: typed("Ada") }, UNTIL_QUIT).await.unwrap();
    app.ended(call).await;
    app.call("ask_many", arguments(&name_question("Who?"), json!({ "count": 101 })));
    app.question().await;
    assert_eq!((app.latest().await.call.standing_answers, app.waiting().len()), (100, 1));
}

#[tokio::test]
async fn links_and_forms_with_secrets_never_have_one() {
    let mut app = app();
    let link = json!({ "mode": "url", "message": "Open", "url": "https://example.com/", "elicitationId": "e" });
    for (params, answer) in [
        (link, Answer::Decline),
        (texts(&["password"]), Answer::Submit { draft: typed("hush") }),
        (texts(&["password"]), Answer::Decline),
        (texts(&["note"]), Answer::Submit { draft: typed(TOKEN) }),
    ] {
        let (call, question) = app.ask(&params).await;
        let is_offered = question.memory.is_some_and(|memory| memory.can_stand);
        assert_eq!(is_offered, params == texts(&["note"]));
        assert!(app.keep(question.id, answer, FOR_GOOD).await.is_err(), "{params}");
        app.answer(question.id, Answer::Cancel).await.unwrap();
        app.ended(call).await;
    }
    assert_eq!(app.remembered().await, [""; 0]);
}

#[tokio::test]
async fn a_review_never_has_one_and_none_applies_to_a_confirmation_in_a_gateway_call() {
    let mut entry = scripted(ERAS[0], &[]);
    entry["gateway"] = json!(true);
    // With a folder of its own, the server has one memory for the window and for every AI app.
    entry["cwd"] = json!(repository());
    let mut app = App::with(json!({ "s": entry }));
    let client = app.admit("Agent");
    let call = |tool, arguments: Value| client.call(target("s", tool), arguments.as_object().unwrap().clone());

    for (params, content) in [
        (form("Delete it?", json!({ "value": { "type": "boolean" } })), json!({ "value": true })),
        (form("Go on?", json!({})), json!({})),
        (
            form("Are you sure?", json!({ "days": { "type": "integer" }, "why": { "type": "string" } })),
            json!({ "days": 1 }),
        ),
        (form("Deploy?", json!({ "value": { "enum": ["yes", "no"] } })), json!({ "value": "yes" })),
    ] {
        app.tell(&params, content.clone(), UNTIL_QUIT).await;
        assert_eq!(unasked(&mut app, &params).await["content"], content);
        let (_call, mut updates) = call("ask", arguments(&params, json!({})));
        let question = app.question().await;
        assert!(!question.memory.unwrap().can_stand);
        assert!(app.keep(question.id, Answer::Submit { draft: draft(&params, &content) }, UNTIL_QUIT).await.is_err());
        app.answer(question.id, Answer::Cancel).await.unwrap();
        while !matches!(updates.recv().await.unwrap(), midcall_host::clients::Update::Ended(_)) {}
    }

    app.tell(&name_question("Who?"), json!({ "name": "Ada" }), UNTIL_QUIT).await;
    let (_call, mut updates) = call("ask", arguments(&name_question("Who?"), json!({})));
    while !matches!(updates.recv().await.unwrap(), midcall_host::clients::Update::Ended(_)) {}
    assert_eq!(app.latest().await.call.standing_answers, 1);

    let _call = call("file_issue", json!({ "title": "Bug" }));
    let review = app.question().await;
    assert!(matches!(review.body, QuestionBody::Review { .. }) && review.memory.is_none());
    assert!(app.keep(review.id, Answer::Submit { draft: Draft::default() }, UNTIL_QUIT).await.is_err());
}

#[tokio::test]
async fn a_sign_in_never_has_one() {
    let mut app = App::with(json!({}));
    let Reply::AddSignInDemo(name) = app.send(Request::AddSignInDemo).await else { unreachable!() };
    app.call_on(&name, "list_events", json!({}));
    let question = app.question().await;
    assert!(matches!(question.body, QuestionBody::SignIn { .. }) && question.memory.is_none());
    assert!(app.keep(question.id, Answer::Decline, FOR_GOOD).await.is_err());
}

#[tokio::test]
async fn a_script_gets_neither_standing_answers_nor_memory() {
    let (mut app, params) = (app(), name_question("Who?"));
    app.tell(&params, json!({ "name": "Ada" }), Keep { remember: true, ..FOR_GOOD }).await;
    app.host.set_answerer(AnsweredBy::Script);
    assert!(app.tell(&params, json!({ "name": "Bo" }), ONCE).await.memory.is_none());
    assert!(matches!(
        app.latest().await.steps[1].what,
        Happened::Question { answered_by: Some(AnsweredBy::Script), .. }
    ));
    assert_eq!(app.remembered().await, ["name: Ada", "Ada"]);
}

#[tokio::test]
async fn a_secret_in_the_schema_is_not_stored_with_it() {
    let mut app = app();
    let params = form("Which?", json!({ "database": { "type": "string", "default": "postgres://app:hush@db" } }));
    app.tell(&params, json!({ "database": "local" }), FOR_GOOD).await;
    assert!(app.files_hold("local") && !app.files_hold("hush"));
    assert_eq!(unasked(&mut app, &params).await["content"], json!({ "database": "local" }));
}
