//! The life of a question, with no server and a paused clock.

use std::sync::Arc;
use std::time::Duration;

use midcall_form::{Draft, Input};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::Profile;
use crate::activity::Activity;
use crate::api::*;
use crate::runs::{Caller, Opening, Run, RunEnd, Runs};
use crate::secrets::Mask;
use crate::storage::Troubles;

/// The queue as the person meets it.
pub(crate) struct Desk {
    pub(crate) questions: Questions,
    pub(crate) activity: Arc<Activity>,
    memory: Arc<Memory>,
    runs: Runs,
    _home: TempDir,
}

pub(crate) fn form(message: &str) -> Value {
    json!({ "message": message, "requestedSchema": { "type": "object", "properties": { "text": { "type": "string" } } } })
}

pub(crate) fn typed(text: &str) -> Draft {
    Draft::from(vec![(0, Input::Text { text: text.into() })])
}

pub(crate) fn draft_of(view: &QuestionView) -> Draft {
    let QuestionBody::Form { draft, .. } = &view.body else { panic!("not a form: {view:?}") };
    draft.clone()
}

impl Desk {
    pub(crate) fn new() -> Self {
        let (home, events) = (TempDir::new().unwrap(), Events::default());
        let (profile, troubles) = (Profile::at(home.path()), Troubles::new(events.clone()));
        let memory = Memory::new(&profile, &troubles, Mask::default(), events.clone());
        memory.follow([("s", &json!({ "command": "server" }))]);
        let activity = Activity::new(&profile, &troubles, Mask::default(), events.clone());
        let questions =
            Questions::new(events, Browser(Some(Arc::new(|_| Ok(())))), Library::new(&profile), memory.clone());
        Self { questions, runs: Runs::new(activity.clone()), activity, memory, _home: home }
    }

    fn opening(tool: &str, arguments: Value) -> Opening {
        let target = Target { server: "s".into(), kind: ItemKind::Tool, name: tool.into() };
        Opening::new(target, arguments.as_object().cloned().unwrap_or_default())
    }

    pub(crate) fn run(&self, tool: &str, arguments: Value) -> Arc<Run> {
        self.runs.open(Self::opening(tool, arguments))
    }

    fn run_for(&self, app: &str, folder: &str) -> Arc<Run> {
        let caller = Caller::new(app, Some(folder.as_ref()), tokio::sync::mpsc::unbounded_channel().0);
        self.runs.open(Opening { caller: Some(Arc::new(caller)), ..Self::opening("t", Value::Null) })
    }

    fn ask(&self, asker: &Asker, params: &Value) -> Pending {
        self.questions.ask(asker, self.questions.read(asker, params).unwrap()).unwrap()
    }

    fn ask_among(&self, candidates: &Candidates, runs: &[&Arc<Run>], params: &Value) -> Pending {
        let runs = runs.iter().map(|run| Arc::clone(run)).collect();
        self.ask(&candidates.credit(&self.questions, "s", params, runs), params)
    }

    pub(crate) fn waiting(&self) -> Vec<QuestionView> {
        self.questions.snapshot().0
    }

    pub(crate) fn view(&self, id: QuestionId) -> QuestionView {
        self.waiting().into_iter().find(|view| view.id == id).expect("the question does not wait")
    }

    pub(crate) fn outcome(&self, id: QuestionId) -> Outcome {
        self.questions.snapshot().1.into_iter().find(|ended| ended.id == id).expect("it has not ended").outcome
    }

    pub(crate) fn answer(&self, id: QuestionId, answer: Answer) {
        self.questions.answer(id, self.view(id).attempt, answer, Keep::default()).unwrap();
    }

    pub(crate) fn submit(&self, id: QuestionId, text: &str) {
        self.answer(id, Answer::Submit { draft: typed(text) });
    }

    pub(crate) fn type_into(&self, id: QuestionId, text: &str) {
        self.questions.edit(id, 0, Input::Text { text: text.into() }).unwrap();
    }

    fn send(&self, pending: &Pending, text: &str, proof: Proof) {
        self.submit(pending.id(), text);
        assert!(pending.sending(proof));
    }

    fn candidates_of(&self, pending: &Pending) -> Vec<(CallId, bool)> {
        self.view(pending.id()).candidates.iter().map(|candidate| (candidate.call, candidate.stopped)).collect()
    }
}

fn lost() -> RunEnd {
    RunEnd::Failed("Gone.".into())
}

#[tokio::test(start_paused = true)]
async fn an_answer_goes_through_each_state() {
    let desk = Desk::new();
    let pending = desk.ask(&Asker::of(&desk.run("t", Value::Null)), &form("Who?"));
    desk.submit(pending.id(), "Ada");
    assert_eq!((desk.outcome(pending.id()), desk.waiting().len()), (Outcome::Answered, 0));
    assert!(pending.sending(Proof::Reply));
    assert_eq!(desk.outcome(pending.id()), Outcome::Sent);
    pending.received();
    assert_eq!(desk.outcome(pending.id()), Outcome::Accepted);
    assert!(pending.closed().is_cancelled());
}

#[tokio::test(start_paused = true)]
async fn a_run_that_ends_leaves_the_state_that_was_reached() {
    let reason = || "Gone.".to_owned();
    let ends = [
        Outcome::Withdrawn { reason: reason() },
        Outcome::NotSent { reason: reason() },
        Outcome::Unsure { reason: reason() },
        Outcome::Accepted,
    ];
    for (steps, end) in ends.into_iter().enumerate() {
        let desk = Desk::new();
        let run = desk.run("t", Value::Null);
        let pending = desk.ask(&Asker::of(&run), &form("Who?"));
        desk.type_into(pending.id(), "Ada");
        let path: [&dyn Fn(); 3] =
            [&|| desk.submit(pending.id(), "Ada"), &|| assert!(pending.sending(Proof::Reply)), &|| pending.received()];
        path[..steps].iter().for_each(|step| step());
        desk.questions.end_run(&run, lost());
        assert_eq!(desk.outcome(pending.id()), end);
        assert!(!pending.sending(Proof::Reply));

        let again = desk.ask(&Asker::of(&desk.run("t", Value::Null)), &form("Who?"));
        let again = desk.view(again.id());
        let restored = (steps < 3).then_some(Returned::Restored { may_have_arrived: steps == 2 });
        assert_eq!((&again.returned, &again.restorable), (&restored, &None));
        assert_eq!(draft_of(&again), if steps < 3 { typed("Ada") } else { Draft::default() });
    }
}

#[tokio::test(start_paused = true)]
async fn a_question_comes_back_under_its_id_and_a_late_duplicate_sends_nothing() {
    let desk = Desk::new();
    let mut pending = desk.ask(&Asker::of(&desk.run("t", Value::Null)), &form("Who?"));
    let id = pending.id();
    desk.send(&pending, "Ada", Proof::Reply);
    pending.bring_back(&Miss::NotSent("Refused.".into()));
    let view = desk.view(id);
    assert_eq!(view.returned, Some(Returned::NotSent { reason: "Refused.".into(), action: Action::Accept }));
    assert_eq!((draft_of(&view), view.attempt), (typed("Ada"), Attempt::default().next()));
    assert!(desk.questions.snapshot().1.is_empty());

    let duplicate = desk.questions.answer(id, Attempt::default(), Answer::Decline, Keep::default());
    assert_eq!(duplicate.unwrap_err().code, ErrorCode::Gone);
    assert!(tokio::time::timeout(Duration::from_secs(3600), pending.response()).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn no_later_try_takes_a_doubt_back() {
    let desk = Desk::new();
    let mut pending = desk.ask(&Asker::of(&desk.run("t", Value::Null)), &form("Who?"));
    for miss in [Miss::Unsure("Cut.".into()), Miss::NotSent("Refused.".into())] {
        desk.send(&pending, "Ada", Proof::Status);
        pending.bring_back(&miss);
        assert!(matches!(desk.view(pending.id()).returned, Some(Returned::Unsure { .. })));
    }
    pending.withdraw("Gone.".into());
    assert!(matches!(desk.outcome(pending.id()), Outcome::Unsure { .. }));
}

#[tokio::test(start_paused = true)]
async fn of_two_different_answers_neither_is_known_to_count_or_is_learnt() {
    for (second, proof, is_sure) in
        [("Ada", Proof::Status, true), ("Bo", Proof::Reply, false), ("Bo", Proof::Status, false)]
    {
        let desk = Desk::new();
        let mut pending = desk.ask(&Asker::of(&desk.run("t", Value::Null)), &form("Who?"));
        desk.send(&pending, "Ada", proof);
        pending.bring_back(&Miss::Unsure("Cut.".into()));
        let (answer, keep) = (Answer::Submit { draft: typed(second) }, Keep { remember: true, standing: None });
        desk.questions.answer(pending.id(), Attempt::default().next(), answer, keep).unwrap();
        assert!(pending.sending(proof));
        pending.received();
        assert_eq!(desk.outcome(pending.id()) == Outcome::Accepted, is_sure, "{second} by {proof:?}");
        assert_eq!(desk.memory.list(&MemoryFilter::default(), 10).unwrap().total, usize::from(is_sure));
    }
}

#[tokio::test(start_paused = true)]
async fn over_stdio_only_the_calls_own_next_word_is_a_receipt() {
    let desk = Desk::new();
    let (run, other) = (desk.run("t", Value::Null), desk.run("t", Value::Null));
    let first = desk.ask(&Asker::of(&run), &form("First?"));
    desk.send(&first, "Ada", Proof::NextWord);
    let _others = desk.ask(&Asker::of(&other), &form("Other?"));
    desk.questions.end_run(&other, RunEnd::Done);
    assert_eq!(desk.outcome(first.id()), Outcome::Sent);

    let second = desk.ask(&Asker::of(&run), &form("Second?"));
    assert_eq!(desk.outcome(first.id()), Outcome::Accepted);
    desk.send(&second, "Bo", Proof::NextWord);
    desk.questions.end_run(&run, RunEnd::Rejected("No.".into()));
    assert_eq!(desk.outcome(second.id()), Outcome::Accepted);
}

#[tokio::test(start_paused = true)]
async fn memory_and_standing_answers_wait_for_the_receipt() {
    for is_received in [false, true] {
        let desk = Desk::new();
        let run = desk.run("t", Value::Null);
        let pending = desk.ask(&Asker::of(&run), &form("Who?"));
        let keep = Keep { remember: true, standing: Some(Lasting::ForGood) };
        desk.questions.answer(pending.id(), Attempt::default(), Answer::Submit { draft: typed("Ada") }, keep).unwrap();
        assert!(pending.sending(Proof::NextWord));
        let kept = || desk.memory.list(&MemoryFilter::default(), 10).unwrap().total;
        assert_eq!(kept(), 0);
        desk.questions.end_run(&run, if is_received { RunEnd::Done } else { lost() });
        assert_eq!(kept(), if is_received { 2 } else { 0 });
    }
}

#[tokio::test(start_paused = true)]
async fn a_draft_for_other_arguments_is_only_offered() {
    let desk = Desk::new();
    let rent = desk.run("pay", json!({ "to": "landlord" }));
    let first = desk.ask(&Asker::of(&rent), &form("Which account?"));
    desk.type_into(first.id(), "DE89");
    desk.questions.end_run(&rent, lost());
    assert_eq!(desk.questions.typed_text(first.id()).unwrap(), "DE89");

    let water = desk.ask(&Asker::of(&desk.run("pay", json!({ "to": "water" }))), &form("Which account?"));
    let view = desk.view(water.id());
    assert_eq!((draft_of(&view), view.restorable.map(|offer| offer.from)), (Draft::default(), Some(first.id())));
    desk.questions.restore_draft(water.id()).unwrap();
    assert_eq!(draft_of(&desk.view(water.id())), typed("DE89"));
    let unseen = desk.questions.answer(water.id(), Attempt::default(), Answer::Decline, Keep::default());
    assert_eq!(unseen.unwrap_err().code, ErrorCode::Gone);
}

#[tokio::test(start_paused = true)]
async fn the_drafts_of_two_equal_calls_are_only_offered() {
    let desk = Desk::new();
    let ask = |run: &Arc<Run>| desk.ask(&Asker::of(run), &form("Which account?"));
    let runs = [(); 2].map(|()| desk.run("pay", json!({})));
    let asked = runs.each_ref().map(ask);
    desk.type_into(asked[0].id(), "erste");
    desk.type_into(asked[1].id(), "zweite");
    runs.iter().for_each(|run| desk.questions.end_run(run, lost()));
    for _ in runs {
        let again = ask(&desk.run("pay", json!({})));
        assert_eq!(draft_of(&desk.view(again.id())), Draft::default());
        desk.questions.restore_draft(again.id()).unwrap();
        assert_ne!(draft_of(&desk.view(again.id())), Draft::default());
        desk.questions.answer(again.id(), desk.view(again.id()).attempt, Answer::Decline, Keep::default()).unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_draft_stays_in_its_project_and_brings_no_confirmation() {
    let desk = Desk::new();
    let fields = json!({ "text": { "type": "string" }, "sicher": { "type": "boolean" } });
    let params = json!({ "message": "Löschen?", "requestedSchema": { "properties": fields, "required": ["sicher"] } });
    let run = desk.run_for("Codex", "/alpha");
    let first = desk.ask(&Asker::of(&run), &params);
    desk.type_into(first.id(), "alt");
    desk.questions.edit(first.id(), 1, Input::Boolean { value: Some(true) }).unwrap();
    desk.questions.end_run(&run, lost());

    let [beta, alpha] = ["/beta", "/alpha"].map(|folder| desk.ask(&Asker::of(&desk.run_for("Codex", folder)), &params));
    assert_eq!(draft_of(&desk.view(beta.id())), Draft::default());
    assert_eq!(draft_of(&desk.view(alpha.id())), typed("alt"));
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_was_sent_before_a_stop_is_only_offered_and_forgetting_removes_it() {
    let desk = Desk::new();
    let run = desk.run("t", Value::Null);
    let first = desk.ask(&Asker::of(&run), &form("Who?"));
    desk.send(&first, "Ada", Proof::NextWord);
    desk.questions.end_run(&run, RunEnd::Stopped);
    let again = desk.ask(&Asker::of(&desk.run("t", Value::Null)), &form("Who?"));
    let view = desk.view(again.id());
    assert!(draft_of(&view).0.is_empty() && view.restorable.is_some());

    desk.questions.forget_drafts(&Forget::Everything);
    assert_eq!(desk.questions.restore_draft(again.id()).unwrap_err().code, ErrorCode::Gone);
    assert_eq!(desk.view(again.id()).restorable, None);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_already_waits_is_no_candidate() {
    let (desk, candidates) = (Desk::new(), Candidates::default());
    let [oldest, middle, newest] = [(); 3].map(|()| desk.run("t", Value::Null));
    let running = [&oldest, &middle, &newest];
    let asked = [1, 2, 3].map(|count| desk.ask_among(&candidates, &running[..count], &form("Who?")));
    assert_eq!(desk.waiting().iter().map(|view| view.call).collect::<Vec<_>>(), running.map(|run| Some(run.id)));

    desk.questions.end_run(&middle, RunEnd::Stopped);
    assert_eq!(desk.outcome(asked[1].id()), Outcome::Withdrawn { reason: "You stopped the call.".into() });
    assert_eq!(desk.waiting().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn several_candidates_are_listed_until_replies_rule_them_out() {
    let desk = Desk::new();
    let (own, codex, third) = (desk.run("t", Value::Null), desk.run_for("Codex", "/alpha"), desk.run("t", Value::Null));
    let pending = desk.ask_among(&Candidates::default(), &[&own, &codex, &third], &form("Who?"));
    let view = desk.view(pending.id());
    assert_eq!((view.call, view.client, view.may_be_stopped), (None, None, false));

    desk.questions.end_run(&third, RunEnd::Stopped);
    desk.questions.end_run(&own, RunEnd::Done);
    assert_eq!(desk.candidates_of(&pending), [(codex.id, false), (third.id, true)]);
    assert!(desk.view(pending.id()).may_be_stopped);
    desk.questions.end_run(&codex, RunEnd::Done);
    assert_eq!(desk.outcome(pending.id()), Outcome::Withdrawn { reason: "You stopped the call.".into() });
}

#[tokio::test(start_paused = true)]
async fn the_last_candidate_shows_its_arguments() {
    let desk = Desk::new();
    let [anne, marc] = ["Anne", "Marc"].map(|payee| {
        let run = desk.run("t", Value::Null);
        run.know_arguments(json!({ "payee": payee }).as_object().unwrap());
        run
    });
    let pending = desk.ask_among(&Candidates::default(), &[&anne, &marc], &form("How much?"));
    assert!(desk.view(pending.id()).arguments.is_empty());
    desk.questions.end_run(&anne, RunEnd::Done);
    assert_eq!(desk.view(pending.id()).arguments[0].value, "Marc");
}

#[tokio::test(start_paused = true)]
async fn a_reply_that_follows_the_answer_rules_no_call_out() {
    let desk = Desk::new();
    let (slow, quick) = (desk.run("slow", Value::Null), desk.run("quick", Value::Null));
    let pending = desk.ask_among(&Candidates::default(), &[&slow, &quick], &form("Who?"));
    desk.send(&pending, "Ada", Proof::NextWord);
    desk.questions.end_run(&quick, RunEnd::Done);
    assert_eq!(desk.outcome(pending.id()), Outcome::Sent);
    desk.questions.end_run(&slow, RunEnd::Done);
    let ended = desk.questions.snapshot().1.remove(0);
    assert_eq!((ended.outcome, ended.tool), (Outcome::Accepted, None));
}

#[tokio::test(start_paused = true)]
async fn a_stopped_call_may_ask_for_a_minute() {
    let (desk, candidates) = (Desk::new(), Candidates::default());
    let stopped = desk.run("t", Value::Null);
    desk.questions.end_run(&stopped, RunEnd::Stopped);
    let alone = desk.ask_among(&candidates, &[&stopped], &form("Who?"));
    assert!(matches!(desk.outcome(alone.id()), Outcome::Withdrawn { .. }));

    let stopped = desk.run("t", Value::Null);
    desk.questions.end_run(&stopped, RunEnd::Stopped);
    let running = desk.run("t", Value::Null);
    tokio::time::advance(Duration::from_secs(59)).await;
    let soon = desk.ask_among(&candidates, &[&stopped, &running], &form("Who?"));
    assert_eq!(desk.candidates_of(&soon), [(stopped.id, true), (running.id, false)]);
    tokio::time::advance(Duration::from_secs(1)).await;
    let late = desk.ask_among(&candidates, &[&stopped, &running], &form("Who?"));
    assert_eq!(desk.view(late.id()).call, Some(running.id));
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_asks_several_at_once_undoes_what_waiting_ruled_out() {
    let (desk, candidates) = (Desk::new(), Candidates::default());
    let (first, second) = (desk.run("t", Value::Null), desk.run("t", Value::Null));
    let _sure = desk.ask_among(&candidates, &[&first], &form("One"));
    let likely = desk.ask_among(&candidates, &[&first, &second], &form("Two"));
    assert_eq!(desk.view(likely.id()).call, Some(second.id));
    let third = desk.ask_among(&candidates, &[&first, &second], &form("Three"));
    for pending in [&likely, &third] {
        assert_eq!(desk.candidates_of(pending), [(first.id, false), (second.id, false)]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_replies_while_its_supposed_question_waits_does_not_take_it_along() {
    let (desk, candidates) = (Desk::new(), Candidates::default());
    let (asking, report) = (desk.run("t", Value::Null), desk.run("report", Value::Null));
    let _first = desk.ask_among(&candidates, &[&asking], &form("One"));
    let second = desk.ask_among(&candidates, &[&asking, &report], &form("Two"));
    desk.questions.end_run(&report, RunEnd::Done);
    assert_eq!(desk.candidates_of(&second), [(asking.id, false), (report.id, false)]);
    desk.questions.end_run(&asking, RunEnd::Done);
    assert!(matches!(desk.outcome(second.id()), Outcome::Withdrawn { .. }));
}

#[tokio::test(start_paused = true)]
async fn a_yes_in_any_language_is_reused_only_for_the_same_arguments_and_never_stands_for_an_ai_app() {
    let choice = json!({ "enum": ["Ja", "Nein"] });
    let forms = [
        (json!({ "antwort": choice }), json!({ "antwort": "Ja" })),
        (json!({ "grund": { "type": "string" }, "antwort": choice }), json!({ "antwort": "Ja" })),
        (json!({ "grund": { "type": "string" }, "sicher": { "type": "boolean" } }), json!({ "sicher": true })),
    ];
    for (fields, content) in forms {
        let desk = Desk::new();
        let params = json!({ "message": "Wirklich löschen?", "requestedSchema": { "properties": fields } });
        let ask = |run: Arc<Run>, table: &str| {
            run.know_arguments(json!({ "tabelle": table }).as_object().unwrap());
            desk.ask(&Asker::of(&run), &params)
        };
        let first = ask(desk.run("t", Value::Null), "tmp");
        let keep = Keep { remember: true, standing: None };
        desk.questions.answer(first.id(), Attempt::default(), Answer::Content(content), keep).unwrap();
        first.received();
        let memory = |run, table| desk.view(ask(run, table).id()).memory.unwrap();
        let filled = ["tmp", "kunden"].map(|table| memory(desk.run("t", Value::Null), table).known.len());
        assert_eq!(filled, [1, 0], "{fields}");
        assert!(!memory(desk.run_for("Codex", "/alpha"), "tmp").can_stand, "{fields}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_form_is_filled_in_only_if_every_call_that_may_ask_has_its_whole_arguments() {
    let (desk, params) = (Desk::new(), form("Which account?"));
    let paying = |payee: &str| desk.run("t", json!({ "payee": payee }));
    let first = desk.ask(&Asker::of(&paying("Anna")), &params);
    let (answer, keep) = (Answer::Submit { draft: typed("DE02") }, Keep { remember: true, standing: None });
    desk.questions.answer(first.id(), Attempt::default(), answer, keep).unwrap();
    first.received();

    let partial = paying("Anna");
    partial.lack_arguments(|name, _| name == "payee");
    let askers = [vec![paying("Anna"), paying("Anna")], vec![paying("Anna"), paying("Bo")], vec![partial]];
    let filled = |runs| desk.view(desk.ask(&Asker::among("s", runs), &params).id()).memory.unwrap().known.len();
    assert_eq!(askers.map(filled), [1, 0, 0]);
}

#[tokio::test(start_paused = true)]
async fn a_question_that_names_its_task_is_that_calls() {
    let desk = Desk::new();
    let (other, task) = (desk.run("t", Value::Null), desk.run("t", Value::Null));
    task.task.set("t1".into()).unwrap();
    let mut params = form("Who?");
    params["_meta"] = json!({ "io.modelcontextprotocol/related-task": { "taskId": "t1" } });
    let pending = desk.ask_among(&Candidates::default(), &[&other, &task], &params);
    assert_eq!(desk.view(pending.id()).call, Some(task.id));
}

#[tokio::test(start_paused = true)]
async fn cancel_on_an_opened_link_stops_its_call_or_says_that_it_cannot() {
    let desk = Desk::new();
    let link = json!({ "mode": "url", "message": "Connect.", "url": "https://example.com/" });
    let (run, other) = (desk.run("t", Value::Null), desk.run("t", Value::Null));
    let pending = desk.ask_among(&Candidates::default(), &[&run, &other], &link);
    desk.answer(pending.id(), Answer::Open);
    let refusal = desk.questions.answer(pending.id(), Attempt::default(), Answer::Cancel, Keep::default());
    assert!(refusal.unwrap_err().message.contains("did not say which call") && run.is_running() && other.is_running());

    desk.questions.end_run(&other, RunEnd::Done);
    desk.answer(pending.id(), Answer::Cancel);
    assert_eq!((desk.outcome(pending.id()), run.how_it_ended()), (Outcome::Cancelled, Some(RunEnd::Stopped)));
}

#[tokio::test(start_paused = true)]
async fn decline_all_leaves_a_question_that_came_later() {
    let desk = Desk::new();
    let asker = Asker::of(&desk.run("t", Value::Null));
    let [_first, seen, later] = ["One", "Two", "Three"].map(|message| desk.ask(&asker, &form(message)));
    desk.questions.decline_all("s", Some(seen.id()));
    assert_eq!(desk.waiting().iter().map(|view| view.id).collect::<Vec<_>>(), [later.id()]);
}
