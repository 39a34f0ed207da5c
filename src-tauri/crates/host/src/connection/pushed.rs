//! A question that the server sends as a request of its own, as in the 2025 era.

use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde_json::json;

use super::Inbox;
use super::inbox::id_key;
use crate::calls::CallEnd;
use crate::ending::Ending;
use crate::questions::{Asker, Pending, Response};
use crate::wire::{PushedQuestion, Responder};

const INVALID_PARAMS: i32 = -32602;
const REQUEST_CANCELLED: i32 = -32800;

/// Queues the question before returning, so that the queue has wire order.
pub(super) fn ask(inbox: Arc<Inbox>, asker: Asker, question: PushedQuestion) {
    let PushedQuestion { params, responder, .. } = question;
    let questions = &inbox.questions;
    let asked = params
        .map_err(|cause| questions.refuse(&asker, "", format!("The request cannot be read: {cause}.")))
        .and_then(|params| questions.read(&asker, &params))
        .and_then(|request| questions.ask(&asker, request, false));
    let mut pending = match asked {
        Ok(pending) => pending,
        Err(reason) => return drop(tokio::spawn(async move { responder.error(INVALID_PARAMS, reason).await })),
    };

    let key = id_key(&json!(responder.id));
    let cancelled = Ending::default();
    inbox.open.lock().insert(key.clone(), cancelled.clone());
    tokio::spawn(async move {
        let mut replied = false;
        tokio::select! {
            biased;
            reason = cancelled.wait() => pending.withdraw(reason),
            reason = inbox.closed.wait() => pending.withdraw(reason),
            end = all_ended(&asker) => {
                pending.withdraw(end.into_sentence());
                // This is no answer. It frees a tool that did not notice its call being cancelled.
                if !replied {
                    let _ = responder.error(REQUEST_CANCELLED, "The call that asked has ended.".to_owned()).await;
                }
            }
            () = deliver(&mut pending, &responder, &asker, &inbox, &mut replied) => {}
        }
        // A server may use an id again as soon as it has its reply.
        let mut open = inbox.open.lock();
        if open.get(&key).is_some_and(|current| current.is(&cancelled)) {
            open.remove(&key);
        }
    });
}

async fn deliver(pending: &mut Pending, responder: &Responder, asker: &Asker, inbox: &Inbox, replied: &mut bool) {
    let response = loop {
        let response = pending.response().await;
        *replied = true;
        let sending = inbox.signed_in(asker.call(), || responder.result(response.to_result()));
        let Err(fault) = sending.await else { break response };
        // When several calls may have asked, none can be failed, and the right one would wait for its timeout.
        if !response.accepts() && asker.calls.len() <= 1 {
            if let Some(call) = asker.call() {
                call.ended.end(CallEnd::Failed(format!("Your answer did not reach the server. {fault}")));
            }
            return;
        }
        *replied = false;
        pending.ask_again(&fault.to_string());
    };
    pending.delivered();
    if matches!(response, Response::Opened) {
        let id = pending.link().and_then(|link| link.elicitation_id.clone());
        tokio::select! {
            _ = pending.response() => {}
            () = inbox.link_completed(id.as_deref()) => {}
        }
    }
}

/// A question that belongs to no call stays until the server or the connection ends it.
async fn all_ended(asker: &Asker) -> CallEnd {
    let mut ends: FuturesUnordered<_> = asker.calls.iter().map(|call| call.ended.wait()).collect();
    let mut last = None;
    while let Some(end) = ends.next().await {
        last = Some(end);
    }
    match last {
        Some(end) => end,
        None => std::future::pending().await,
    }
}
