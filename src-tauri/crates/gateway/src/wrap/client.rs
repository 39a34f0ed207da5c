//! Sorts the frames that the AI app sends.

use midcall_host::ai_app::everyday_name;
use midcall_host::api::ItemKind;
use midcall_host::wrapped::{End, Report};
use serde_json::Value;

use super::calls::Incoming;
use super::capability::{self, Abilities, CAPABILITIES_2026};
use super::json::{Object, key_of, replace_part, set};
use super::state::{Awaited, Client, Fate, Side, State};

pub(super) const VERSION_2026: &str = "io.modelcontextprotocol/protocolVersion";
pub(super) const CLIENT_INFO_2026: &str = "io.modelcontextprotocol/clientInfo";
pub(super) const INPUT_OVER: &str = "The AI app closed its connection to the server.";

impl State {
    pub(super) fn client_sent(&mut self, frame: &Object<'_>) -> Fate {
        let Some(method) = frame.string("method") else { return Fate::Passes };
        let params = frame.object("params");
        let Some(id) = frame.get("id") else {
            return match (&*method, params.get("requestId")) {
                ("notifications/cancelled", Some(id)) => self.cancel(frame, id),
                _ => Fate::Passes,
            };
        };
        if method == "initialize" {
            return self.initialize(frame, id, &params);
        }

        let meta = params.object("_meta");
        let declared = meta.get(CAPABILITIES_2026).and_then(Object::parse);
        let with_capability = declared.as_ref().map(|declared| {
            if self.client.is_none() {
                self.meet(meta.value(CLIENT_INFO_2026), declared);
            }
            replace_part(frame.text, declared.text, &capability::with_both_modes(declared))
        });
        let request = with_capability.as_deref().unwrap_or(frame.text);
        let kind = match &*method {
            "tools/call" => ItemKind::Tool,
            "prompts/get" => ItemKind::Prompt,
            "resources/read" => ItemKind::Resource,
            // It is open for as long as the connection.
            "subscriptions/listen" => return self.send_instead(Side::Server, frame, request),
            other => {
                let awaited = match (other, params.string("taskId")) {
                    ("tools/list", _) => Awaited::ToolList,
                    ("tasks/get", _) => Awaited::TaskStatus(frame.text.to_owned()),
                    ("tasks/result", Some(task)) => Awaited::TaskResult(task.into()),
                    ("tasks/cancel", Some(task)) => Awaited::TaskCancel(task.into()),
                    _ => Awaited::Other,
                };
                self.expect(id, awaited);
                return self.send_instead(Side::Server, frame, request);
            }
        };
        let incoming = Incoming { kind, id, params: &params, meta: &meta, declared, request };
        self.call(frame, &incoming)
    }

    fn initialize(&mut self, frame: &Object<'_>, id: &str, params: &Object<'_>) -> Fate {
        let declared = params.object("capabilities");
        self.meet(params.value("clientInfo"), &declared);
        let request = frame.with(&["params", "capabilities"], &capability::with_both_modes(&declared));
        self.expect(
            id,
            if request == frame.text { Awaited::Other } else { Awaited::Initialize(frame.text.to_owned()) },
        );
        self.send_instead(Side::Server, frame, &request)
    }

    /// A server from before there were modes refuses the handshake when it meets those that the wrapper added.
    pub(super) fn initialize_again(&mut self, original: &str) {
        let frame = Object::parse(original).unwrap_or_default();
        let id = self.own_id();
        self.expect(&id, Awaited::InitializeAgain(frame.get("id").unwrap_or("null").to_owned()));
        let without_modes = frame.with(&["params", "capabilities", "elicitation"], "{}");
        self.send(Side::Server, &set(&without_modes, &["id"], &id));
    }

    fn meet(&mut self, info: Value, declared: &Object<'_>) {
        self.client = Some(Client { info, abilities: Abilities::of(declared) });
        self.outbox.extend(self.client_report());
    }

    pub(super) fn client_report(&self) -> Option<Report> {
        let client = self.client.as_ref()?;
        Some(Report::Client { info: client.info.to_string() })
    }

    pub(super) fn client_name(&self) -> String {
        everyday_name(self.client.as_ref().map_or(&Value::Null, |client| &client.info))
    }

    fn cancel(&mut self, frame: &Object<'_>, id: &str) -> Fate {
        let key = key_of(id);
        let Some((&serial, call)) = self.calls.iter().find(|(_, call)| call.is_awaited_by(&key)) else {
            return match self.awaited.get(&*key) {
                // The client has had its reply under that id, and was told that the call goes on.
                Some(Awaited::Call(serial)) if self.calls.contains_key(serial) => Fate::Taken,
                Some(Awaited::Call(_) | Awaited::Cancelled(_)) | None => Fate::Passes,
                Some(_) => {
                    self.awaited.remove(&*key);
                    Fate::Passes
                }
            };
        };
        // The server knows a later round, or a call that was joined, under another id.
        let at_server = call.id_at_server().map(str::to_owned);
        let cancellation = match &at_server {
            Some(known) if key_of(known) != key => frame.with(&["params", "requestId"], known),
            _ => frame.text.to_owned(),
        };
        if let Some(id) = &at_server {
            self.copy_cancellation(serial, id, &cancellation);
        }
        self.forget(serial, End::Failed(format!("{} cancelled the call.", self.client_name())));
        match at_server {
            Some(_) => self.send_instead(Side::Server, frame, &cancellation),
            None => Fate::Taken,
        }
    }

    /// No answer could reach the server any more. What it is still working on may yet be replied to.
    pub(super) fn end_input(&mut self) {
        self.fail_questions(INPUT_OVER);
        for serial in self.resumable.clone() {
            self.forget(serial, End::Failed(INPUT_OVER.to_owned()));
        }
        self.is_input_over = true;
    }
}
