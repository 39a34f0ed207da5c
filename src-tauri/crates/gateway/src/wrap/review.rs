//! Holds back a call that the person or the server has marked, until the person has seen it.

use midcall_host::api::{ItemKind, MarkedArgument};
use midcall_host::review::{declined, declined_sentence};
use midcall_host::wrapped::{End, Report, Serial, Verdict};

use super::client::INPUT_OVER;
use super::json::{self, Object, key_of};
use super::notes::{Note, protocol_meta};
use super::questions::{Question, Source};
use super::state::{Awaited, Side, State, request};

/// For Activity, which does not keep the person's note.
const DECLINED: &str = "The user declined this call in its review, so the tool did not run.";

impl State {
    /// The arguments to show first, or `None` for no review.
    pub(super) fn review_plan(&mut self, tool: &str) -> midcall_host::Result<Option<Vec<MarkedArgument>>> {
        // Only a tool with a mark is worth reading whole.
        let has_mark = self.preferences.has_mark(tool);
        let definition = if has_mark { self.tools.definition(tool) } else { serde_json::json!({ "name": tool }) };
        Ok(self.preferences.reviews()?.marked(&definition))
    }

    /// False when the call can go to the server now.
    pub(super) fn hold_for_review(&mut self, serial: Serial) -> bool {
        let Some(call) = self.calls.get(&serial).filter(|call| call.kind == ItemKind::Tool) else { return false };
        let name = call.name.clone();
        let is_unlisted = !self.tools.has(&name);
        match self.review_plan(&name) {
            Err(error) => self.block(serial, &error.message),
            Ok(Some(marked)) if !is_unlisted => self.ask_for_review(serial, marked),
            // The client has the list from an earlier run.
            Ok(plan) if is_unlisted && (plan.is_some() || self.preferences.has_mark(&name)) => {
                self.look_up_tool(serial, None)
            }
            Ok(_) => return false,
        }
        true
    }

    fn look_up_tool(&mut self, serial: Serial, cursor: Option<&str>) {
        let Some(call) = self.calls.get(&serial) else { return };
        let mut params = protocol_meta(&call.request);
        if let Some(cursor) = cursor {
            params = json::set(&params, &["cursor"], cursor);
        }
        let id = self.own_id();
        self.expect(&id, Awaited::ToolOf(serial));
        self.send(Side::Server, &request(&id, "tools/list", &params));
    }

    pub(super) fn tool_looked_up(&mut self, serial: Serial, frame: &Object<'_>) {
        let result = frame.object("result");
        let page = self.learn_tools(&result);
        let Some(name) = self.calls.get(&serial).map(|call| call.name.clone()) else { return };
        if let Some(cursor) = result.get("nextCursor")
            && !self.tools.has(&name)
            && !page.is_empty()
        {
            return self.look_up_tool(serial, Some(cursor));
        }
        match self.review_plan(&name) {
            Err(error) => self.block(serial, &error.message),
            Ok(Some(marked)) => self.ask_for_review(serial, marked),
            // It had a mark when it was last listed, and the server does not say otherwise.
            Ok(None) if !self.tools.has(&name) => self.ask_for_review(serial, Vec::new()),
            Ok(None) => self.release(serial),
        }
    }

    fn ask_for_review(&mut self, serial: Serial, marked: Vec<MarkedArgument>) {
        if self.is_input_over {
            return self.block(serial, INPUT_OVER);
        }
        let question = self.next_serial();
        self.report_all_calls();
        let Some(call) = self.calls.get_mut(&serial) else { return };
        call.has_asked = true;
        let schema = self.tools.definition(&call.name)["inputSchema"].to_string();
        self.outbox.push(Report::Review { question, call: serial, schema, arguments: call.proposed.clone(), marked });
        self.questions.insert(question, Question::new(Source::Review { call: serial }, &Object::default()));
    }

    pub(super) fn reviewed(&mut self, question: Serial, verdict: Verdict) {
        let Some(serial) = self.questions.remove(&question).and_then(|question| question.source.call()) else { return };
        let app = self.client_name();
        let Some(call) = self.calls.get_mut(&serial) else { return };
        match verdict {
            Verdict::Run { edits, .. } if edits.is_empty() => self.release(serial),
            Verdict::Run { arguments, edits } => {
                call.request = json::set(&call.request, &["params", "arguments"], &arguments);
                call.note = Some(Note { edits, output_schema: self.tools.output_schema(&call.name), app });
                call.edited = Some(arguments);
                self.release(serial);
            }
            Verdict::Declined { note } if call.takes_words => {
                let reply = call.own_reply(declined(note.as_deref(), &self.tools.output_schema(&call.name)));
                self.end(serial, End::Failed(DECLINED.to_owned()));
                self.deliver(serial, &reply);
            }
            Verdict::Declined { note } => {
                self.fail(serial, End::Failed(DECLINED.to_owned()), &declined_sentence(note.as_deref()));
            }
        }
    }

    /// The request keeps its id, unless the client has had a reply under that.
    fn release(&mut self, serial: Serial) {
        let Some(call) = self.calls.get(&serial) else { return };
        let id = Object::parse(&call.request).and_then(|request| request.get("id"));
        let id = id.filter(|id| call.is_awaited_by(&key_of(id))).map(str::to_owned).unwrap_or_else(|| self.own_id());
        self.send_request(serial, &id);
    }

    pub(super) fn block(&mut self, serial: Serial, cause: &str) {
        let message = format!("The tool did not run, because its review could not be shown. {cause}");
        self.fail(serial, End::Failed(message.clone()), &message);
    }
}
