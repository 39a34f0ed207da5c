//! Whose memory a question gets: by folder, and for wrapped servers.

use std::path::Path;
use std::sync::Arc;

use midcall_form::{Form, Nature, RequestKind};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Memory, Subject};
use crate::Profile;
use crate::api::{Forget, Keep, SetAsideChoice};
use crate::config::shared_memory::Setting;
use crate::events::Events;
use crate::runs::Repeats;
use crate::secrets::Mask;
use crate::storage::Troubles;

/// An identity, if the server is wrapped, and a folder.
type Scope = (Option<&'static str>, Option<&'static str>);

const WINDOW: Scope = (None, None);
const IN_ALPHA: Scope = (None, Some("/alpha"));
const IN_BETA: Scope = (None, Some("/beta"));
const WRAPPED_IN_ALPHA: Scope = (Some("1.0"), Some("/alpha"));
const WRAPPED_IN_BETA: Scope = (Some("1.0"), Some("/beta"));

struct Lab {
    memory: Arc<Memory>,
    schema: String,
    form: Form,
    natures: Vec<Nature>,
    _home: TempDir,
}

impl Lab {
    /// Its server "s" is the one in the stored files, and asks for one text.
    fn new(stored: &str, field: &str) -> Self {
        let (home, events) = (TempDir::new().unwrap(), Events::default());
        if !stored.is_empty() {
            rusqlite::Connection::open(home.path().join("memory.db")).unwrap().execute_batch(stored).unwrap();
        }
        let memory = Memory::new(&Profile::at(home.path()), &Troubles::new(events.clone()), Mask::default(), events);
        memory.follow([("s", &json!({ "command": "node", "args": ["-e", "import(process.env.SERVER)"] }))]);
        let schema = json!({ "type": "object", "properties": { field: { "type": "string" } }, "required": [field] });
        let request = midcall_form::read(&json!({ "requestedSchema": schema })).request.unwrap();
        let RequestKind::Form(form) = request.kind else { panic!("not a form") };
        Self { memory, schema: schema.to_string(), natures: form.natures("Who?"), form, _home: home }
    }

    fn subject(&self, (wrapped_identity, folder): Scope) -> Subject<'_> {
        Subject {
            server: "s",
            wrapped_identity,
            folder: folder.map(Path::new),
            tool: Some("ask"),
            message: "Who?",
            form: &self.form,
            natures: &self.natures,
            schema: &self.schema,
            arguments: None,
            telling_arguments: Some(Arc::default()),
            for_client: folder.is_some(),
            repeats: Repeats::among(&[]),
        }
    }

    fn remember(&self, scope: Scope, city: &str) {
        let keep = Keep { remember: true, standing: None };
        self.memory.learn(&self.subject(scope), json!({ "city": city }).as_object().unwrap(), keep);
    }

    /// What is filled in, and what is offered.
    fn recall(&self, scope: Scope) -> Value {
        let Some(recall) = self.memory.recall(&self.subject(scope)) else { return Value::Null };
        let known: Vec<_> = recall.known.iter().map(|known| &known.text).collect();
        json!([known, recall.offers.iter().map(|offer| &offer.text).collect::<Vec<_>>()])
    }
}

const RELEASED: &str = include_str!("../../../../../tests/stored/release-0.1/home/profile/memory.db.sql");

#[test]
fn an_entry_keeps_each_folder_apart_and_answers_from_before_folders_count_in_all() {
    let lab = Lab::new(RELEASED, "city");
    lab.remember(IN_ALPHA, "Nara");
    assert_eq!(lab.recall(IN_ALPHA), json!([["Nara"], ["Kyoto"]]));
    assert_eq!([IN_BETA, WINDOW].map(|scope| lab.recall(scope)), [json!([[], ["Kyoto"]]), json!([[], ["Kyoto"]])]);
    assert_eq!(lab.recall(WRAPPED_IN_ALPHA), json!([[], []]));
    assert_eq!(lab.memory.set_aside(), []);

    let lab = Lab::new(RELEASED, "name");
    let stands = |scope| lab.memory.standing_answer(&lab.subject(scope)).is_some();
    assert_eq!([WINDOW, IN_ALPHA, IN_BETA, WRAPPED_IN_ALPHA].map(stands), [true, true, true, false]);
}

#[test]
fn a_wrapped_server_shares_nothing_with_another_folder_or_an_entry_of_its_name() {
    let lab = Lab::new("", "city");
    let cities = [(WRAPPED_IN_ALPHA, "Kyoto"), (WRAPPED_IN_BETA, "Nara"), (IN_ALPHA, "Osaka")];
    cities.into_iter().for_each(|(scope, city)| lab.remember(scope, city));
    for (scope, city) in cities {
        assert_eq!(lab.recall(scope), json!([[city], []]));
    }
    assert_eq!(lab.memory.set_aside(), []);

    lab.memory.follow_wrapped(&json!({ "s": { "memory": false } }));
    assert_eq!((lab.recall(WRAPPED_IN_ALPHA), lab.recall(IN_ALPHA)), (Value::Null, json!([["Osaka"], []])));
    lab.memory.follow_wrapped(&Value::Null);
    lab.memory.forget(&Forget::Server { name: "s".into(), wrapped: false }).unwrap();
    assert_eq!((lab.recall(WRAPPED_IN_ALPHA), lab.recall(IN_ALPHA)), (json!([["Kyoto"], []]), json!([[], []])));
}

#[test]
fn answers_from_a_project_or_to_a_wrapped_server_are_not_shared() {
    let lab = Lab::new("", "city");
    let account = json!({ "api": "agent-memory-server", "url": "http://127.0.0.1:9", "user": "ana" });
    lab.memory.follow_account(Some(&Setting::parse(account.as_object().unwrap()).unwrap().account));
    lab.memory.follow([("s", &json!({ "command": "node", "shareMemory": true }))]);
    for scope in [IN_ALPHA, WRAPPED_IN_ALPHA, (Some("1.0"), None), WINDOW] {
        assert_eq!(lab.memory.recall(&lab.subject(scope)).unwrap().is_shared, scope == WINDOW);
        lab.remember(scope, "Kyoto");
        lab.memory.send_earlier("s").unwrap();
        assert_eq!(lab.memory.sharing().status().unwrap().waiting_in_all, usize::from(scope == WINDOW));
    }
}

#[test]
fn a_wrapped_servers_new_command_sets_aside_the_answers_of_that_folder() {
    let (lab, updated) = (Lab::new("", "city"), (Some("2.0"), WRAPPED_IN_ALPHA.1));
    lab.remember(WRAPPED_IN_ALPHA, "Kyoto");
    lab.remember(WRAPPED_IN_BETA, "Nara");
    assert_eq!(lab.recall(updated), json!([[], []]));
    let all = lab.memory.set_aside();
    assert_eq!(all.iter().map(|one| (one.id.folder.as_deref(), one.answers)).collect::<Vec<_>>(), [(updated.1, 1)]);
    lab.memory.decide_on_set_aside(&all[0].id, SetAsideChoice::CarryOver).unwrap();
    assert_eq!((lab.recall(updated), lab.recall(WRAPPED_IN_BETA)), (json!([["Kyoto"], []]), json!([["Nara"], []])));
}

#[test]
fn answers_without_remember_make_way_for_newer_ones_and_kept_answers_do_not() {
    let lab = Lab::new("", "city");
    let answer = |scope, message: &str| {
        let subject = Subject { message, ..lab.subject(scope) };
        lab.memory.learn(&subject, json!({ "city": "Nara" }).as_object().unwrap(), Keep::default());
    };
    lab.remember(WINDOW, "Kyoto");
    answer(IN_ALPHA, "Who?");
    (1..1000).for_each(|count| answer(IN_BETA, &format!("Question {count}")));
    assert_eq!(lab.recall(IN_ALPHA), json!([[], ["Nara"]]));

    answer(IN_BETA, "One more");
    assert_eq!([IN_ALPHA, WINDOW].map(|scope| lab.recall(scope)), [json!([[], []]), json!([["Kyoto"], []])]);
}
