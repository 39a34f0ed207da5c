//! A call made for an outside client. It may run twice, if the person switches the server's era for it.

use std::sync::Arc;

use futures::FutureExt;
use serde_json::{Map, Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::sign_in::{is_sign_in, sign_in};
use super::{Client, Clients, Reach};
use crate::api::{Offer, Protocol, QuestionBody, Target};
use crate::calls::Finished;
use crate::ending::Ending;
use crate::mcp_apps::is_visible_to_models;
use crate::questions::{Asker, Kind, Question};
use crate::review::declined;
use crate::runs::{CallError, Caller, Ended, Run, RunEnd, Update, Verdict};

/// Dropping it stops the call and withdraws its questions.
pub struct ClientCall {
    clients: Clients,
    caller: Arc<Caller>,
    withdrawn: Ending<String>,
}

impl Client {
    /// The updates end with [`Update::Ended`], which is for [`ClientCall::with_verdict`].
    pub fn call(&self, target: Target, arguments: Map<String, Value>) -> (ClientCall, UnboundedReceiver<Update>) {
        let (sender, updates) = unbounded_channel();
        let caller = Arc::new(Caller::new(&self.name, self.project.as_deref(), sender));
        (self.clients.call(self.reach.clone(), caller, target, arguments), updates)
    }
}

impl Clients {
    pub(crate) fn call(
        &self,
        reach: Arc<Reach>,
        caller: Arc<Caller>,
        target: Target,
        arguments: Map<String, Value>,
    ) -> ClientCall {
        let withdrawn = Ending::default();
        let call = ClientCall { clients: self.clone(), caller: caller.clone(), withdrawn: withdrawn.clone() };
        let errand = Errand { clients: self.clone(), reach, caller, withdrawn };
        tokio::spawn(async move { errand.caller.tell(Update::Ended(errand.run(target, arguments).await)) });
        call
    }
}

impl ClientCall {
    /// Adds what the person did in a review. `output_schema` gives the tool's as the client has it, or null.
    pub fn with_verdict(&self, ended: Ended, output_schema: impl FnOnce() -> Value) -> Ended {
        match self.caller.verdict.get() {
            Some(Verdict::Declined { note }) => Ok(declined(note.as_deref(), &output_schema())),
            Some(Verdict::Run(edits)) if !edits.is_empty() => {
                // An error has no place for the note.
                let as_result = |error: CallError| json!({ "content": [{ "type": "text", "text": error.message }], "isError": true });
                Ok(edits.tell(ended.unwrap_or_else(as_result), &output_schema(), &self.caller.view().name))
            }
            _ => ended,
        }
    }

    /// Tells the person that the client no longer waits.
    pub fn move_on(&self) {
        if self.caller.move_on() {
            self.clients.questions.refresh_clients();
        }
    }

    pub fn come_back(&self) {
        if self.caller.come_back() {
            self.clients.questions.refresh_clients();
        }
    }

    /// `what` completes a sentence about the client, such as "cancelled the call".
    pub fn withdraw(&self, what: &str) {
        self.withdrawn.end(format!("{} {what}.", self.caller.view().name));
    }
}

impl Drop for ClientCall {
    fn drop(&mut self) {
        self.withdraw("disconnected");
    }
}

/// The host's side of a [`ClientCall`].
struct Errand {
    clients: Clients,
    reach: Arc<Reach>,
    caller: Arc<Caller>,
    withdrawn: Ending<String>,
}

impl Errand {
    async fn run(&self, target: Target, arguments: Map<String, Value>) -> Ended {
        let server = self.reach.server(&target.server)?;
        if is_sign_in(&target, &server) {
            return sign_in(&self.clients, &self.caller, &self.withdrawn, server, target).await;
        }
        let (call, first) = self.attempt(&target, arguments).await?;
        let Some(Offer::SwitchProtocol { to }) = first.offer else { return first.ended };
        let agrees = self.ask_to_switch(&target, &call, to).await;
        if !agrees || !self.clients.calls.take_offer(call.id) {
            return first.ended;
        }
        self.clients.servers.set_key(target.server.clone(), "protocol", to).await.map_err(|error| error.message)?;
        self.attempt(&target, first.arguments).await?.1.ended
    }

    async fn attempt(&self, target: &Target, args: Map<String, Value>) -> Result<(Arc<Run>, Finished), CallError> {
        if let Some(reason) = self.withdrawn.reason() {
            return Err(reason.into());
        }
        let server = self.reach.server(&target.server)?;
        let (calls, caller) = (&self.clients.calls, Some(self.caller.clone()));
        // No model is offered such a tool, so the call is from a page in the client.
        let (call, work) = if server.item(target.kind, &target.name).is_some_and(|it| !is_visible_to_models(&it.raw)) {
            let (call, work) = calls.prepare_for_app(server, target.clone(), args, caller);
            (call, work.left_future())
        } else {
            let (call, work) = calls.prepare(server, target.clone(), args, caller);
            (call, work.right_future())
        };
        let stop = async {
            let reason = self.withdrawn.wait().await;
            self.clients.questions.end_run(&call, RunEnd::Failed(reason));
            std::future::pending().await
        };
        let finished = tokio::select! {
            biased;
            never = stop => never,
            finished = work => finished,
        };
        Ok((call, finished))
    }

    async fn ask_to_switch(&self, target: &Target, call: &Arc<Run>, to: Protocol) -> bool {
        let message = format!("{} needs the other protocol version", target.name);
        let question = Question::own(message, Kind::Own(QuestionBody::SwitchProtocol { to }));
        let Ok(mut pending) = self.clients.questions.ask(&Asker::of(call), question) else { return false };
        tokio::select! {
            response = pending.response() => response.accepts(),
            reason = self.withdrawn.wait() => {
                pending.withdraw(reason);
                false
            }
        }
    }
}
