//! Prints a turn as it happens: the replies on stdout, and the calls on stderr.

use std::collections::{HashMap, HashSet};

use midcall_form::visible;
use midcall_host::api::{
    ChatCallStage, ChatCallView, ChatChange, ChatEntry, Event, ServerState, ServerView, TurnState,
};

use crate::answering::Subject;
use crate::exit::{Result, Status};
use crate::output;

#[derive(Default)]
pub(super) struct Printer {
    /// What each reply has printed, by position. An agent may send one again, whole.
    printed: HashMap<usize, String>,
    /// The reply whose last line is not ended yet.
    open: Option<usize>,
    /// The calls whose end has been told, and the servers whose failure has.
    told_calls: HashSet<usize>,
    told_servers: HashSet<String>,
    has_failed: bool,
    unwritten: Option<std::io::Error>,
}

impl Subject for Printer {
    type End = Result<Status>;

    fn hear(&mut self, event: Event, notes: &mut Vec<String>) -> Option<Self::End> {
        match event {
            Event::Chat { change: ChatChange::Turn { turn: TurnState::Idle }, .. } => {
                self.end_line();
                let status = if std::mem::take(&mut self.has_failed) { Status::Failed } else { Status::Done };
                return Some(self.unwritten.take().map_or(Ok(status), |error| Err(error.into())));
            }
            Event::Chat { change, .. } => self.change(change, notes),
            Event::Servers { servers } => servers.into_iter().for_each(|server| self.tell_failure(server, notes)),
            Event::Server { server } => self.tell_failure(server, notes),
            _ => {}
        }
        None
    }
}

impl Printer {
    fn tell_failure(&mut self, server: ServerView, notes: &mut Vec<String>) {
        if let ServerState::Failed { cause, .. } = server.state
            && self.told_servers.insert(server.name.clone())
        {
            notes.push(format!("{} is not connected, so its tools are missing. {cause}", server.name));
        }
    }

    fn change(&mut self, change: ChatChange, notes: &mut Vec<String>) {
        let note = match change {
            ChatChange::Text { position, text } => return self.print(position, &text),
            ChatChange::Entry { position, entry: ChatEntry::Reply { text, .. } | ChatEntry::State { json: text } } => {
                let printed = self.printed.get(&position).map_or("", String::as_str);
                return self.print(position, text.strip_prefix(printed).unwrap_or_default());
            }
            ChatChange::Entry { position, entry: ChatEntry::Call { call } } => {
                call_line(&call).filter(|_| self.told_calls.insert(position))
            }
            ChatChange::Entry { entry: ChatEntry::Note { text, is_failure }, .. } => {
                self.has_failed |= is_failure;
                Some(if is_failure { format!("midcall: {text}") } else { text })
            }
            ChatChange::Entry { .. } => None,
            ChatChange::Turn { turn: TurnState::Running { status: Some(status) } } => Some(status),
            _ => return,
        };
        self.end_line();
        notes.extend(note);
    }

    fn print(&mut self, position: usize, text: &str) {
        if text.is_empty() {
            return;
        }
        if self.open != Some(position) {
            self.end_line();
        }
        self.open = if text.ends_with('\n') { None } else { Some(position) };
        *self.printed.entry(position).or_default() += text;
        self.write(text);
    }

    fn end_line(&mut self) {
        if self.open.take().is_some() {
            self.write("\n");
        }
    }

    fn write(&mut self, text: &str) {
        if let Err(error) = output::piece(text) {
            self.unwritten.get_or_insert(error);
        }
    }
}

/// `None` until the call has ended.
fn call_line(call: &ChatCallView) -> Option<String> {
    let end = match &call.stage {
        ChatCallStage::Queued | ChatCallStage::Running { .. } => return None,
        ChatCallStage::Done { result, .. } if result.is_error => "reported an error".to_owned(),
        ChatCallStage::Done { .. } => "ran".to_owned(),
        ChatCallStage::Failed { message } => format!("failed. {message}"),
        ChatCallStage::NotRun { reason } => format!("did not run. {reason}"),
        ChatCallStage::Declined { .. } => "was declined".to_owned(),
        ChatCallStage::Unfinished => "gave no result, and may have run".to_owned(),
    };
    let server = call.server.as_ref().map(|server| format!(" of {server}")).unwrap_or_default();
    Some(format!("{}{server} with {} {end}", visible(&call.tool), visible(&call.arguments_json)))
}
