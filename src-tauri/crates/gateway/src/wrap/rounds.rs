//! Questions that a server returns in place of a result: an `input_required` round, or the links of error -32042.

use midcall_host::wrapped::{End, Origin, Report, Serial};

use super::calls::{Incoming, Stage};
use super::json::{self, Object};
use super::questions::{Progress, Question, Source};
use super::state::{Fate, Side, State};
use super::waiting::Waiter;

pub(super) const MOST_ROUNDS: usize = 100;
pub(super) const TOO_MANY_ROUNDS: &str =
    "The server still wanted more after 100 rounds, which is the limit for one call.";
const NOT_OPENED: &str = "The tool needs a page to be opened first, and it was not.";

/// The key and params of each question among `inputRequests`. Roots and sampling stay the client's.
pub(super) fn questions_in<'a>(holder: &Object<'a>) -> Vec<(String, &'a str)> {
    let mut questions = Vec::new();
    for (key, request) in holder.object("inputRequests").members() {
        if let Some(request) = Object::parse(request).filter(|request| request.has("method", "elicitation/create")) {
            questions.push((key.into_owned(), request.get("params").unwrap_or("null")));
        }
    }
    questions
}

/// The `inputRequests` that are no questions, if there are any.
pub(super) fn other_requests(holder: &Object<'_>) -> Option<String> {
    let questions = questions_in(holder);
    let keys: Vec<&str> = questions.iter().map(|(key, _)| key.as_str()).collect();
    Some(holder.object("inputRequests").without(&keys)).filter(|others| others != "{}")
}

/// The retry of `request`, with nothing left of an earlier round.
pub(super) fn with_round(request: &str, responses: &str, state: Option<&str>) -> String {
    let request = Object::parse(request).unwrap_or_default();
    let mut params = request.object("params").without(&["inputResponses", "requestState"]);
    if responses != "{}" {
        params = json::set(&params, &["inputResponses"], responses);
    }
    if let Some(state) = state {
        params = json::set(&params, &["requestState"], state);
    }
    request.with(&["params"], &params)
}

impl State {
    pub(super) fn ask_round(&mut self, serial: Serial, frame: &Object<'_>, result: &Object<'_>) -> Fate {
        let requests = questions_in(result);
        if requests.is_empty() || self.is_input_over {
            return self.leave_round(serial, frame);
        }
        let mut questions = Vec::new();
        for (key, params) in requests {
            let mut question = self.question_of(serial, Source::Round { call: serial, key }, params);
            if question.is_on_page {
                question.repeats = self.questions_where(serial, |earlier| earlier.url == question.url).pop();
                question.repeats.and_then(|earlier| self.questions.remove(&earlier));
            }
            questions.push((question, params));
        }
        self.begin_asking(serial, frame, Origin::Round(serial), questions)
    }

    pub(super) fn ask_to_visit(&mut self, serial: Serial, frame: &Object<'_>, links: &[&str]) -> Fate {
        let questions: Vec<_> = links
            .iter()
            .map(|params| (self.question_of(serial, Source::Visit { call: serial }, params), *params))
            .collect();
        if questions.iter().any(|(question, _)| question.url.is_none()) {
            return self.conclude(serial, frame, &Object::default());
        }
        self.begin_asking(serial, frame, Origin::Links(serial), questions);
        self.close_completed_links();
        Fate::Taken
    }

    pub(super) fn question_of(&self, serial: Serial, source: Source, params: &str) -> Question {
        let mut question = Question::new(source, &Object::parse(params).unwrap_or_default());
        let opened = self.calls.get(&serial).map_or(&[][..], |call| &call.opened);
        question.is_on_page = question.url.as_ref().is_some_and(|url| opened.contains(url));
        question
    }

    fn begin_asking(
        &mut self,
        serial: Serial,
        frame: &Object<'_>,
        origin: Origin,
        questions: Vec<(Question, &str)>,
    ) -> Fate {
        self.close_earlier_links(serial);
        let Some(call) = self.calls.get_mut(&serial) else { return Fate::Passes };
        (call.stage, call.rounds) = (Stage::Asking(frame.text.to_owned()), call.rounds + 1);
        if call.rounds > MOST_ROUNDS {
            self.fail(serial, End::Failed(TOO_MANY_ROUNDS.to_owned()), TOO_MANY_ROUNDS);
        } else {
            self.ask(origin, questions);
        }
        Fate::Taken
    }

    fn close_earlier_links(&mut self, serial: Serial) {
        for question in self.questions_where(serial, |question| question.progress == Progress::Received) {
            self.close(question, None);
        }
    }

    pub(super) fn questions_where(&self, call: Serial, fits: impl Fn(&Question) -> bool) -> Vec<Serial> {
        let found = self.questions.iter().filter(|(_, question)| question.source.is_part_of(call) && fits(question));
        found.map(|(serial, _)| *serial).collect()
    }

    /// Once the person has answered every question, the client gets what else the round asks for, or it is retried.
    pub(super) fn finish_round(&mut self, serial: Serial) {
        if !self.questions_where(serial, |question| question.progress == Progress::Open).is_empty() {
            return;
        }
        let Some(Stage::Asking(reply)) = self.calls.get(&serial).map(|call| &call.stage) else { return };
        let reply = reply.clone();
        let frame = Object::parse(&reply).unwrap_or_default();
        let result = frame.object("result");
        if let Some(others) = other_requests(&result) {
            self.set_stage(serial, Stage::WithClient(result.value("requestState")));
            self.deliver(serial, &frame.with(&["result", "inputRequests"], &others));
            return;
        }
        let responses = self.take_answers(serial, "{}");
        let Some(call) = self.calls.get_mut(&serial) else { return };
        call.request = with_round(&call.request, &responses, result.get("requestState"));
        let id = self.own_id();
        self.send_request(serial, &id);
    }

    /// Adds the person's answers to `responses`, for a request that is about to be sent.
    fn take_answers(&mut self, call: Serial, responses: &str) -> String {
        let mut responses = responses.to_owned();
        for question in self.questions.values_mut().filter(|question| question.source.is_part_of(call)) {
            if let (Source::Round { key, .. }, Progress::Answered(result)) = (&question.source, &question.progress) {
                responses = json::set(&responses, &[key], result);
                question.progress = Progress::Sent;
            }
        }
        responses
    }

    /// The server has replied to the request that carried them.
    pub(super) fn answers_arrived(&mut self, call: Serial) {
        for serial in self.questions_where(call, |question| question.progress == Progress::Sent) {
            self.received(serial);
        }
    }

    pub(super) fn received(&mut self, serial: Serial) {
        let Some(question) = self.questions.get_mut(&serial) else { return };
        question.progress = Progress::Received;
        self.outbox.push(Report::Received { question: serial });
        if !question.is_on_page {
            self.questions.remove(&serial);
        }
    }

    /// The round passes as it is. The call goes on when the client retries it.
    pub(super) fn leave_round(&mut self, serial: Serial, frame: &Object<'_>) -> Fate {
        self.set_stage(serial, Stage::WithClient(frame.object("result").value("requestState")));
        self.hand_over(serial, frame)
    }

    pub(super) fn resume_round(
        &mut self,
        serial: Serial,
        waiter: Waiter,
        frame: &Object<'_>,
        incoming: &Incoming<'_>,
    ) -> Fate {
        self.attach(serial, waiter);
        let given = incoming.params.object("inputResponses").text;
        let responses = self.take_answers(serial, given);
        let Some(call) = self.calls.get_mut(&serial) else { return Fate::Passes };
        let mut request = incoming.request.to_owned();
        if responses != given {
            request = json::set(&request, &["params", "inputResponses"], &responses);
        }
        if let Some(edited) = &call.edited {
            request = json::set(&request, &["params", "arguments"], edited);
        }
        call.request.clone_from(&request);
        self.running(serial, incoming.id);
        self.send_instead(Side::Server, frame, &request)
    }

    /// The call is retried once the person is done on each of its pages.
    pub(super) fn visited(&mut self, call: Serial, question: Serial, result: &str) {
        if !Object::parse(result).is_some_and(|result| result.has("action", "accept")) {
            return self.fail(call, End::Failed(NOT_OPENED.to_owned()), NOT_OPENED);
        }
        self.close(question, None);
        if self.questions_where(call, |question| question.progress == Progress::Open).is_empty() {
            let id = self.own_id();
            self.send_request(call, &id);
        }
    }

    pub(super) fn set_stage(&mut self, serial: Serial, stage: Stage) {
        if let Some(call) = self.calls.get_mut(&serial) {
            call.stage = stage;
        }
    }
}
