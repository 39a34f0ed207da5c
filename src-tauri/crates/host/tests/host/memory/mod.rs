//! Memory, standing answers and activity, with the steps that they share.

mod activity;
mod files;
mod filling;
mod forgetting;
mod history;
mod offers;
mod playground;
mod repeats;
mod set_aside;
mod settings;
mod sharing;
mod standing;

use midcall_form::{Draft, RequestKind};
use midcall_host::api::*;
use midcall_host::{HostError, PanelShell};
use serde_json::{Value, json};

use crate::support::*;

const ONCE: Keep = Keep { remember: false, standing: None };
const REMEMBER: Keep = Keep { remember: true, standing: None };
const UNTIL_QUIT: Keep = Keep { remember: false, standing: Some(Lasting::UntilQuit) };
const FOR_GOOD: Keep = Keep { remember: false, standing: Some(Lasting::ForGood) };
const TOKEN: &str = "ghp_a1b2c3d4e5f6g7h8i9j0";

fn app() -> App {
    App::with(json!({ "s": scripted(ERAS[0], &[]) }))
}

fn form(message: &str, properties: Value) -> Value {
    json!({ "message": message, "requestedSchema": { "type": "object", "properties": properties } })
}

fn texts(names: &[&str]) -> Value {
    form("Tell me", names.iter().map(|name| (name.to_string(), json!({ "type": "string" }))).collect())
}

fn draft(params: &Value, content: &Value) -> Draft {
    let RequestKind::Form(form) = midcall_form::read(params).request.unwrap().kind else { panic!("not a form") };
    form.draft_from(content.as_object().unwrap())
}

/// Each known field's name and text.
fn known(question: &QuestionView) -> Value {
    let QuestionBody::Form { form, .. } = &question.body else { panic!("not a form") };
    let known = question.memory.iter().flat_map(|memory| &memory.known);
    known.map(|known| (form.fields[known.field].name.clone(), json!(known.text))).collect()
}

fn offers(question: &QuestionView) -> &[OfferedValue] {
    &question.memory.as_ref().unwrap().offers
}

fn offered(question: &QuestionView) -> Vec<&str> {
    offers(question).iter().map(|offer| offer.text.as_str()).collect()
}

/// What "Use earlier answers" would take.
fn best(question: &QuestionView) -> Vec<&str> {
    offers(question).iter().filter(|offer| offer.best).map(|offer| offer.text.as_str()).collect()
}

fn kept_for(occasion: &str) -> OfferSource {
    OfferSource::Kept { occasion: Some(occasion.into()) }
}

fn target(server: &str, tool: &str) -> Target {
    Target { server: server.into(), kind: ItemKind::Tool, name: tool.into() }
}

fn arguments(params: &Value, mut more: Value) -> Value {
    more["request"] = json!(params.to_string());
    more
}

impl App {
    async fn keep(&self, id: QuestionId, answer: Answer, keep: Keep) -> Result<(), HostError> {
        self.host.dispatch(Request::AnswerAndKeep { id, attempt: self.attempt(id), answer, keep }).await.map(drop)
    }

    /// Has `params` asked and answers it. Gives the question as it was shown.
    async fn tell(&mut self, params: &Value, content: Value, keep: Keep) -> QuestionView {
        self.tell_with(params, json!({}), content, keep).await
    }

    /// The same, in a call with further arguments.
    async fn tell_with(&mut self, params: &Value, more: Value, content: Value, keep: Keep) -> QuestionView {
        let (call, question) = (self.call("ask", arguments(params, more)), self.question().await);
        self.keep(question.id, Answer::Submit { draft: draft(params, &content) }, keep).await.unwrap();
        assert_eq!(self.echoed(call).await["action"], "accept");
        question
    }

    /// Gives the question as it was shown, and cancels it.
    async fn glimpse_with(&mut self, server: &str, tool: &str, arguments: Value) -> QuestionView {
        let (call, question) = (self.call_on(server, tool, arguments), self.question().await);
        self.answer(question.id, Answer::Cancel).await.unwrap();
        assert_eq!(self.echoed(call).await, json!({ "action": "cancel" }));
        question
    }

    async fn glimpse(&mut self, params: &Value) -> QuestionView {
        self.glimpse_with("s", "ask", arguments(params, json!({}))).await
    }

    /// A waiting question, as the window has it once it is on screen.
    async fn show(&self, id: QuestionId) -> QuestionView {
        self.send(Request::Recall { id }).await;
        self.waiting().into_iter().find(|question| question.id == id).unwrap()
    }

    async fn search_memory(&self, query: &str) -> MemoryPage {
        let filter = MemoryFilter { query: query.into(), server: None };
        let Reply::ListMemory(page) = self.send(Request::ListMemory { filter, limit: 100 }).await else {
            unreachable!()
        };
        page
    }

    async fn remembered(&self) -> Vec<String> {
        self.search_memory("").await.entries.into_iter().map(|entry| entry.text).collect()
    }

    async fn activity(&self, filter: ActivityFilter) -> ActivityPage {
        let Reply::ListActivity(page) = self.send(Request::ListActivity { filter, limit: 20_000 }).await else {
            unreachable!()
        };
        page
    }

    async fn timeline(&self, id: &str) -> Timeline {
        let Reply::OpenActivity(timeline) = self.send(Request::OpenActivity { id: id.into() }).await else {
            unreachable!()
        };
        *timeline
    }

    async fn latest(&self) -> Timeline {
        self.timeline(&self.activity(ActivityFilter::default()).await.calls[0].id).await
    }

    /// The text of the file that an export request writes.
    async fn exported(&self, request: Request) -> String {
        let path = self.path("export");
        let chosen = path.clone();
        let file_dialog = std::sync::Arc::new(move |choice: FileChoice| {
            assert!(choice.save_as.is_some());
            vec![chosen.clone()]
        });
        self.host.panels().show_in(PanelShell { base_url: "pack://x/".into(), file_dialog });
        self.send(request).await;
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        text
    }

    async fn exported_activity(&self) -> String {
        self.exported(Request::ExportActivity { id: None, filter: ActivityFilter::default() }).await
    }

    /// Whether any file of the profile has this text, in any case. Reading a database from this process would drop
    /// SQLite's locks on it, which is harmless while no other process has it open.
    fn files_hold(&self, text: &str) -> bool {
        let files = std::fs::read_dir(self.path("")).unwrap().map(|entry| entry.unwrap().path());
        let contents = files.filter_map(|path| std::fs::read(path).ok());
        contents.into_iter().any(|bytes| String::from_utf8_lossy(&bytes).to_lowercase().contains(&text.to_lowercase()))
    }
}
