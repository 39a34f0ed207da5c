//! Calls through faults, with the test as the other end and a paused clock.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::task::JoinHandle;

use super::Failure;
use super::driver::see_through;
use super::job::Job;
use crate::api::{Action, Answer, Offer, Outcome, QuestionId, RELATED_TASK, Returned};
use crate::connection::Connection;
use crate::connection::scripted::{FarEnd, Outgoing, Way};
use crate::net::Fault;
use crate::questions::tests::{Desk, draft_of, form, typed};
use crate::runs::{Run, RunEnd};
use crate::wire::Listener;

const PATIENCE: Duration = Duration::from_secs(120);

struct Lab {
    desk: Desk,
    server: FarEnd,
    connection: Arc<Connection>,
}

struct Call {
    run: Arc<Run>,
    request: Option<Outgoing>,
    frame: Value,
    outcome: JoinHandle<Result<Value, Failure>>,
}

#[derive(PartialEq)]
enum Tool {
    Reads,
    Writes,
}

/// A paused clock moves only once every task has come to rest.
async fn settle() {
    tokio::time::sleep(Duration::from_millis(1)).await;
}

fn status(status: u16) -> Fault {
    Fault::Status { status, detail: String::new(), retry_after: None }
}

fn round(messages: &[&str]) -> Value {
    let ask =
        |message: &&str| (message.to_string(), json!({ "method": "elicitation/create", "params": form(message) }));
    json!({ "resultType": "input_required", "inputRequests": messages.iter().map(ask).collect::<Value>() })
}

fn accepted(text: &str) -> Value {
    json!({ "action": "accept", "content": { "text": text } })
}

impl Lab {
    async fn new(way: Way) -> Self {
        let desk = Desk::new();
        let (server, connection) = FarEnd::connect(&desk, way).await;
        Self { desk, server, connection }
    }

    async fn calling(way: Way, tool: Tool) -> (Self, Call) {
        let mut lab = Self::new(way).await;
        let call = lab.call(tool).await;
        (lab, call)
    }

    async fn call(&mut self, tool: Tool) -> Call {
        let (run, connection) = (self.desk.run("t", Value::Null), self.connection.clone());
        let job = Job { method: "tools/call", params: json!({ "name": "t" }), repeatable: tool == Tool::Reads };
        let (own, questions) = (run.clone(), self.desk.questions.clone());
        let outcome =
            tokio::spawn(async move { see_through(&job, &connection, &questions, &own, PATIENCE, drop).await });
        let request = self.server.next().await;
        Call { run, frame: request.frame.clone(), request: Some(request), outcome }
    }

    /// Gives the id of the newest question.
    async fn push(&self, id: u32, message: &str) -> QuestionId {
        self.server.say(json!({ "id": id, "method": "elicitation/create", "params": form(message) }));
        settle().await;
        self.desk.waiting().last().unwrap().id
    }

    async fn ask_round(&self, call: &Call, messages: &[&str]) -> Vec<QuestionId> {
        self.server.reply(&call.frame, round(messages));
        settle().await;
        self.desk.waiting().iter().map(|view| view.id).collect()
    }

    async fn next_with(&mut self, method: &str) -> Outgoing {
        loop {
            let sent = self.server.next().await;
            if sent.frame["method"] == method {
                return sent;
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_clock_stands_still_for_the_person_and_a_timeout_leaves_doubt() {
    let (mut lab, call) = Lab::calling(Way::Stdio2025, Tool::Writes).await;
    let id = lab.push(0, "Who?").await;
    tokio::time::sleep(PATIENCE * 100).await;
    lab.desk.submit(id, "Ada");
    assert_eq!(lab.server.next().await.frame["result"], accepted("Ada"));
    tokio::time::sleep(PATIENCE - Duration::from_secs(1)).await;
    assert_eq!(lab.desk.outcome(id), Outcome::Sent);

    let failure = call.outcome.await.unwrap().unwrap_err();
    assert!(failure.message.contains("timed out") && failure.message.ends_with("may or may not have run."));
    assert!(matches!(lab.desk.outcome(id), Outcome::Unsure { .. }));
}

#[tokio::test(start_paused = true)]
async fn a_call_says_that_it_may_have_run_unless_there_is_proof() {
    let unreachable = Fault::Unreachable("No route.".into());
    let faults = [
        (status(500), true),
        (status(504), true),
        (Fault::ReplyLost, true),
        (status(429), false),
        (unreachable, false),
    ];
    for (fault, may_have_run) in faults {
        let (mut lab, mut call) = Lab::calling(Way::Http2026, Tool::Writes).await;
        call.request.take().unwrap().fail(fault.clone());
        let failure = call.outcome.await.unwrap().unwrap_err();
        assert_eq!(failure.message.contains("may or may not have run"), may_have_run, "{fault}");
        assert_eq!((failure.offer == Some(Offer::RunAgain), lab.server.rest()), (may_have_run, vec![]), "{fault}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_round_that_fails_comes_back_whole_and_is_never_sent_again_unasked() {
    for (fault, is_unsure) in [(status(502), true), (Fault::ReplyLost, true), (status(429), false)] {
        let (mut lab, call) = Lab::calling(Way::Http2026, Tool::Writes).await;
        let ids = lab.ask_round(&call, &["a", "b"]).await;
        lab.desk.submit(ids[0], "Ada");
        lab.desk.answer(ids[1], Answer::Decline);
        lab.server.next().await.fail(fault.clone());
        tokio::time::sleep(PATIENCE * 2).await;
        assert!(lab.server.rest().is_empty());
        for (id, action) in ids.iter().zip([Action::Accept, Action::Decline]) {
            let reason = fault.to_string();
            let returned =
                if is_unsure { Returned::Unsure { reason, action } } else { Returned::NotSent { reason, action } };
            assert_eq!(lab.desk.view(*id).returned, Some(returned));
        }

        lab.desk.submit(ids[0], "Ada");
        lab.desk.submit(ids[1], "Bo");
        let retry = lab.server.next().await.frame;
        assert_eq!(retry["params"]["inputResponses"], json!({ "a": accepted("Ada"), "b": accepted("Bo") }));
        lab.server.reply(&retry, json!({ "content": [] }));
        call.outcome.await.unwrap().unwrap();
        assert_eq!(lab.desk.outcome(ids[0]), Outcome::Accepted);
        // Its Decline may have been acted on.
        assert_eq!(lab.desk.outcome(ids[1]) == Outcome::Accepted, !is_unsure);
    }
}

#[tokio::test(start_paused = true)]
async fn half_a_round_is_not_sent_when_the_call_is_stopped() {
    let (mut lab, call) = Lab::calling(Way::Http2026, Tool::Writes).await;
    let ids = lab.ask_round(&call, &["a", "b"]).await;
    lab.desk.submit(ids[0], "Ada");
    settle().await;
    lab.desk.questions.end_run(&call.run, RunEnd::Stopped);
    call.outcome.await.unwrap().unwrap_err();
    assert_eq!(lab.desk.outcome(ids[0]), Outcome::NotSent { reason: "You stopped the call.".into() });
    assert!(lab.server.rest().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_repeat_that_is_refused_does_not_hide_the_try_before_it() {
    let (mut lab, call) = Lab::calling(Way::Http2026, Tool::Reads).await;
    let id = lab.ask_round(&call, &["a"]).await[0];
    lab.desk.submit(id, "Ada");
    lab.server.next().await.fail(Fault::ReplyLost);
    lab.server.next().await.fail(status(429));
    settle().await;
    assert!(matches!(lab.desk.view(id).returned, Some(Returned::Unsure { .. })));
}

#[tokio::test(start_paused = true)]
async fn a_form_stays_in_place_through_any_number_of_proxy_timeouts() {
    let (mut lab, mut call) = Lab::calling(Way::Http2025, Tool::Reads).await;
    let id = lab.push(0, "Who?").await;
    lab.desk.type_into(id, "half typed");
    let mut request = call.request.take().unwrap();
    for (asked, fault) in (1..=6).zip([Fault::ReplyLost, status(504)].iter().cycle()) {
        tokio::time::sleep(Duration::from_secs(60)).await;
        request.fail(fault.clone());
        request = lab.next_with("tools/call").await;
        assert_eq!(lab.push(asked, "Who?").await, id);
        assert_eq!((lab.desk.waiting().len(), draft_of(&lab.desk.view(id))), (1, typed("half typed")));
    }
    lab.server.rest();
    lab.desk.submit(id, "whole");
    assert_eq!(lab.server.next().await.frame, json!({ "jsonrpc": "2.0", "id": 6, "result": accepted("whole") }));
}

#[tokio::test(start_paused = true)]
async fn an_answer_given_between_two_streams_waits_for_the_second() {
    let (mut lab, mut call) = Lab::calling(Way::Http2025, Tool::Reads).await;
    let id = lab.push(0, "Who?").await;
    call.request.take().unwrap().fail(Fault::ReplyLost);
    settle().await;
    lab.desk.submit(id, "Ada");
    settle().await;
    assert!(lab.server.rest().iter().all(|frame| frame.get("result").is_none()));
    assert_eq!(lab.desk.outcome(id), Outcome::Answered);

    lab.server.say(json!({ "id": 1, "method": "elicitation/create", "params": form("Who?") }));
    assert_eq!(lab.server.next().await.frame["id"], 1);
    settle().await;
    assert_eq!(lab.desk.outcome(id), Outcome::Accepted);
}

#[tokio::test(start_paused = true)]
async fn a_repeated_call_that_asks_something_else_gets_no_old_answer() {
    let (mut lab, mut call) = Lab::calling(Way::Http2025, Tool::Reads).await;
    let old = lab.push(0, "Who?").await;
    call.request.take().unwrap().fail(Fault::ReplyLost);
    settle().await;
    lab.desk.submit(old, "Ada");
    let new = lab.push(1, "Where?").await;
    assert!(new != old && draft_of(&lab.desk.view(new)).0.is_empty());
    assert!(matches!(lab.desk.outcome(old), Outcome::NotSent { .. }));
    assert!(lab.server.rest().iter().all(|frame| frame.get("result").is_none()));
}

#[tokio::test(start_paused = true)]
async fn a_cancellation_that_crosses_the_answer_leaves_doubt() {
    let (mut lab, call) = Lab::calling(Way::Stdio2025, Tool::Writes).await;
    let id = lab.push(0, "Who?").await;
    lab.desk.submit(id, "Ada");
    lab.server.next().await;
    lab.server.say(json!({ "method": "notifications/cancelled", "params": { "requestId": 0 } }));
    lab.server.reply(&call.frame, json!({ "content": [] }));
    call.outcome.await.unwrap().unwrap();
    assert!(matches!(lab.desk.outcome(id), Outcome::Unsure { .. }));
}

#[tokio::test(start_paused = true)]
async fn a_question_of_no_call_ends_with_the_reason_that_its_connection_closed() {
    let lab = Lab::new(Way::Stdio2025).await;
    let id = lab.push(0, "Who?").await;
    lab.connection.inbox.closed.end("It crashed.".into());
    settle().await;
    assert_eq!(lab.desk.outcome(id), Outcome::Withdrawn { reason: "It crashed.".into() });
}

#[tokio::test(start_paused = true)]
async fn a_question_that_is_handed_on_after_its_session_has_ended_is_never_asked() {
    let lab = Lab::new(Way::Http2025).await;
    let old = lab.connection.inbox.session();
    lab.connection.inbox.session_begins();
    for (session, message) in [(old, "Old?"), (old + 1, "New?")] {
        lab.server.say_in(Some(session), json!({ "id": 0, "method": "elicitation/create", "params": form(message) }));
    }
    settle().await;
    assert_eq!(lab.desk.waiting().iter().map(|view| &*view.message).collect::<Vec<_>>(), ["New?"]);
}

#[tokio::test(start_paused = true)]
async fn a_ping_proves_an_answer_when_several_calls_may_have_asked() {
    let mut lab = Lab::new(Way::Stdio2025).await;
    let _calls = [lab.call(Tool::Writes).await, lab.call(Tool::Writes).await];
    let id = lab.push(0, "Who?").await;
    lab.desk.submit(id, "Ada");
    let ping = lab.next_with("ping").await.frame;
    assert_eq!(lab.desk.outcome(id), Outcome::Sent);
    lab.server.say(json!({ "id": ping["id"], "error": { "code": -32601, "message": "Method not found" } }));
    settle().await;
    assert_eq!(lab.desk.outcome(id), Outcome::Accepted);
}

#[tokio::test(start_paused = true)]
async fn a_stop_waits_for_the_truth_about_an_answer_that_is_on_its_way() {
    for fault in [None, Some(status(429)), Some(status(502))] {
        let (mut lab, call) = Lab::calling(Way::Http2025, Tool::Writes).await;
        let id = lab.push(0, "Who?").await;
        lab.desk.submit(id, "Ada");
        let post = lab.server.next().await;
        lab.desk.questions.end_run(&call.run, RunEnd::Stopped);
        settle().await;
        assert_eq!(lab.desk.outcome(id), Outcome::Sent);
        let reason = fault.iter().map(Fault::to_string).collect();
        let outcome = match &fault {
            None => Outcome::Accepted,
            Some(Fault::Status { status: 429, .. }) => Outcome::NotSent { reason },
            Some(_) => Outcome::Unsure { reason },
        };
        fault.into_iter().zip([post]).for_each(|(fault, post)| post.fail(fault));
        settle().await;
        assert_eq!((lab.desk.outcome(id), lab.desk.waiting().len()), (outcome, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn a_ping_with_no_reply_leaves_doubt_once_the_calls_have_ended() {
    let mut lab = Lab::new(Way::Stdio2025).await;
    let calls = [lab.call(Tool::Writes).await, lab.call(Tool::Writes).await];
    let id = lab.push(0, "Who?").await;
    lab.desk.submit(id, "Ada");
    lab.next_with("ping").await;
    calls.iter().for_each(|call| lab.desk.questions.end_run(&call.run, RunEnd::Stopped));
    tokio::time::sleep(Duration::from_secs(6)).await;
    assert!(matches!(lab.desk.outcome(id), Outcome::Unsure { .. }));
}

#[tokio::test(start_paused = true)]
async fn a_2025_task_and_its_question_outlive_failed_requests_for_the_result() {
    let (mut lab, call) = Lab::calling(Way::Http2025, Tool::Writes).await;
    lab.server.reply(&call.frame, json!({ "task": { "taskId": "t1", "status": "working" } }));
    let mut fetch = lab.next_with("tasks/result").await;
    let id = lab.push(0, "Who?").await;
    lab.desk.type_into(id, "half typed");
    let faults = [status(504), status(429), Fault::ReplyLost, Fault::Unreachable("No route.".into())];
    for fault in faults.iter().cycle().take(20) {
        fetch.fail(fault.clone());
        fetch = lab.next_with("tasks/result").await;
        assert_eq!((lab.push(0, "Who?").await, lab.desk.waiting().len()), (id, 1));
    }
    lab.desk.submit(id, "whole");
    settle().await;
    assert!(lab.server.rest().iter().any(|frame| frame["result"] == accepted("whole")));
    lab.server.reply(&fetch.frame, json!({ "content": [] }));
    call.outcome.await.unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn the_result_of_a_task_that_has_ended_is_not_asked_for_for_ever() {
    let (mut lab, call) = Lab::calling(Way::Http2025, Tool::Writes).await;
    lab.server.reply(&call.frame, json!({ "task": { "taskId": "t1", "status": "working" } }));
    let serve = async {
        for _ in 0..100 {
            let sent = lab.server.next().await;
            match sent.frame["method"].as_str() {
                Some("tasks/get") => lab.server.reply(&sent.frame, json!({ "status": "completed" })),
                Some("tasks/result") => sent.fail(status(500)),
                _ => {}
            }
        }
    };
    tokio::select! {
        outcome = call.outcome => assert!(outcome.unwrap().unwrap_err().message.contains("HTTP 500")),
        () = serve => panic!("it never gave up"),
    }
}

#[tokio::test(start_paused = true)]
async fn a_task_is_polled_no_sooner_than_it_asks_even_after_an_answer_or_beyond_the_timeout() {
    let (mut lab, call) = Lab::calling(Way::Http2026, Tool::Writes).await;
    let interval = PATIENCE * 2;
    let task =
        json!({ "resultType": "task", "taskId": "t1", "status": "working", "pollIntervalMs": interval.as_millis() });
    lab.server.reply(&call.frame, task);
    let poll = lab.next_with("tasks/get").await.frame;
    lab.server.reply(&poll, json!({ "status": "input_required", "inputRequests": round(&["a"])["inputRequests"] }));
    let polled = tokio::time::Instant::now();
    settle().await;
    lab.desk.submit(lab.desk.waiting()[0].id, "Ada");
    let update = lab.next_with("tasks/update").await.frame;
    lab.server.reply(&update, json!({}));

    let poll = lab.next_with("tasks/get").await.frame;
    assert_eq!(polled.elapsed().as_secs(), interval.as_secs());
    lab.server.reply(&poll, json!({ "status": "completed", "result": { "content": [] } }));
    call.outcome.await.unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_call_is_sent_again_at_the_time_that_is_named_unless_it_may_have_run() {
    let cases = [
        (429, 30, Tool::Writes, true),
        (503, 30, Tool::Reads, true),
        (503, 30, Tool::Writes, false),
        (429, 600, Tool::Reads, false),
    ];
    for (status, seconds, tool, is_repeated) in cases {
        let (mut lab, mut call) = Lab::calling(Way::Http2026, tool).await;
        let (retry_after, refused) = (Some(Duration::from_secs(seconds)), tokio::time::Instant::now());
        call.request.take().unwrap().fail(Fault::Status { status, detail: String::new(), retry_after });
        if is_repeated {
            let again = lab.next_with("tools/call").await.frame;
            assert_eq!(refused.elapsed().as_secs(), seconds);
            lab.server.reply(&again, json!({ "content": [] }));
            call.outcome.await.unwrap().unwrap();
        } else {
            assert!(call.outcome.await.unwrap().unwrap_err().message.contains(&format!("asks to wait {seconds} s")));
            assert_eq!(lab.server.rest(), [Value::Null; 0]);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_inside_a_2025_task_names_that_task() {
    let (mut lab, call) = Lab::calling(Way::Http2025, Tool::Writes).await;
    lab.server.reply(&call.frame, json!({ "task": { "taskId": "t1", "status": "working" } }));
    lab.next_with("tasks/result").await;
    let mut params = form("Who?");
    params["_meta"] = json!({ RELATED_TASK: { "taskId": "t1" } });
    lab.server.say(json!({ "id": 0, "method": "elicitation/create", "params": params }));
    settle().await;
    lab.desk.submit(lab.desk.waiting()[0].id, "Ada");
    assert_eq!(lab.server.next().await.frame["result"]["_meta"], params["_meta"]);
}

#[tokio::test(start_paused = true)]
async fn an_answer_inside_a_2026_task_comes_back_when_its_update_fails() {
    let (mut lab, call) = Lab::calling(Way::Http2026, Tool::Writes).await;
    lab.server.reply(&call.frame, json!({ "resultType": "task", "taskId": "t1", "status": "working" }));
    let asking = json!({ "status": "input_required", "inputRequests": round(&["a"])["inputRequests"] });
    let poll = lab.next_with("tasks/get").await.frame;
    lab.server.reply(&poll, asking.clone());
    settle().await;
    let id = lab.desk.waiting()[0].id;
    lab.desk.submit(id, "Ada");
    lab.next_with("tasks/update").await.fail(status(503));
    let poll = lab.next_with("tasks/get").await.frame;
    assert!(matches!(lab.desk.view(id).returned, Some(Returned::Unsure { .. })));

    lab.desk.submit(id, "Ada");
    lab.server.reply(&poll, asking);
    let update = lab.next_with("tasks/update").await.frame;
    assert_eq!(update["params"]["inputResponses"]["a"], accepted("Ada"));
    lab.server.reply(&update, json!({}));
    settle().await;
    assert_eq!(lab.desk.outcome(id), Outcome::Accepted);
}
