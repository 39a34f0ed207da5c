//! A field that one call asks twice: a second item, or a rejected answer.

use super::*;

pub(super) fn app(era: &str) -> App {
    let tools = repository().join("tests/servers/scripted/in-turn.mjs");
    App::with(json!({ "s": scripted(era, &["--tools", tools.to_str().unwrap()]) }))
}

impl App {
    /// One call that asks each of `steps`, and gets its answer. Gives the questions as they were shown.
    pub(super) async fn converse(&mut self, steps: &[(&Value, Value, Keep)]) -> Vec<QuestionView> {
        let requests: Value = steps.iter().map(|(params, ..)| (*params).clone()).collect();
        let file = self.path("requests.json");
        std::fs::write(&file, requests.to_string()).unwrap();
        let call = self.call("ask_in_turn", json!({ "file": file }));
        let mut shown = Vec::new();
        for (params, content, keep) in steps {
            let question = self.question().await;
            self.keep(question.id, Answer::Submit { draft: draft(params, content) }, *keep).await.unwrap();
            shown.push(question);
        }
        self.ended(call).await;
        shown
    }
}

#[tokio::test]
async fn rejected_dates_are_not_filled_in_again_and_the_corrected_ones_are_the_best_offer() {
    let date = json!({ "type": "string", "format": "date" });
    let trip = form("Your trip", json!({ "end": date, "city": { "type": "string" } }));
    let again = form("Your trip would end before it starts", json!({ "end": date }));
    for era in ERAS {
        let mut app = app(era);
        let rejected = (&trip, json!({ "end": "2027-04-01", "city": "Kyoto" }), REMEMBER);
        app.converse(&[rejected, (&again, json!({ "end": "2027-04-09" }), REMEMBER)]).await;

        let mut app = app.relaunch().await;
        let shown = app.converse(&[(&trip, json!({ "end": "2027-05-01" }), REMEMBER)]).await;
        assert_eq!((known(&shown[0]), best(&shown[0])), (json!({ "city": "Kyoto" }), vec!["2027-04-09"]));
        // This time the call asked once.
        assert_eq!(known(&app.converse(&[(&trip, json!({}), ONCE)]).await[0]), json!({ "end": "2027-05-01" }));
        assert_eq!(known(&app.converse(&[(&again, json!({}), ONCE)]).await[0]), json!({}));
    }
}

#[tokio::test]
async fn a_remembered_value_that_the_server_asks_for_again_stops_filling() {
    for era in ERAS {
        let (mut app, who) = (app(era), name_question("Who?"));
        let says = |name: &str, keep| (&who, json!({ "name": name }), keep);
        app.converse(&[says("Ada", REMEMBER)]).await;
        let shown = app.converse(&[says("Ada", ONCE), says("Bo", ONCE)]).await;
        assert_eq!((known(&shown[0]), known(&shown[1])), (json!({ "name": "Ada" }), json!({})));
        let shown = app.relaunch().await.converse(&[says("Cy", ONCE)]).await;
        assert_eq!((known(&shown[0]), best(&shown[0])), (json!({}), vec!["Ada"]));
    }
}

#[tokio::test]
async fn items_that_one_call_asks_for_at_once_are_only_offered() {
    for era in ERAS {
        let mut app = app(era);
        for names in [["Ada", "Bo"], ["Cy", "Di"]] {
            let call = app.call("ask_many", arguments(&name_question("Who is {n}?"), json!({ "count": 2 })));
            for (question, name) in [app.question().await, app.question().await].iter().zip(names) {
                assert_eq!(known(question), json!({}));
                app.keep(question.id, Answer::Submit { draft: typed(name) }, REMEMBER).await.unwrap();
            }
            app.ended(call).await;
        }
        let entries = app.search_memory("").await.entries;
        assert!(entries.len() == 4 && entries.iter().all(|entry| entry.offered), "{entries:?}");
    }
}
