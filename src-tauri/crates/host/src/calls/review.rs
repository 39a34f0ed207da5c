//! Stops a client's call at an editable form, and keeps what the person decided there.

use std::fmt::Display;
use std::sync::Arc;

use midcall_form::{Marked, Review};
use serde_json::{Map, Value};

use super::Failure;
use crate::api::{ItemKind, Target};
use crate::questions::{Asker, Kind, Question, Questions, Response};
use crate::review::{Edits, Reviews};
use crate::runs::{Run, Verdict};
use crate::servers::Server;

/// The reviewed arguments, or `None` when no review is due. A call that needs a review and cannot have one fails.
pub(super) async fn review(
    questions: &Questions,
    server: &Server,
    call: &Arc<Run>,
    target: &Target,
    arguments: &Map<String, Value>,
) -> Result<Option<Map<String, Value>>, Failure> {
    let caller = call.caller.as_ref().filter(|caller| target.kind == ItemKind::Tool && caller.verdict.get().is_none());
    let Some(caller) = caller else { return Ok(None) };
    let no_review =
        |cause: &dyn Display| format!("The tool did not run, because its review could not be shown. {cause}");
    let tool = server.item(target.kind, &target.name);
    let tool = tool.ok_or_else(|| format!("{} no longer offers {}.", target.server, target.name))?;
    let Some(first) = Reviews::of(&server.raw_entry()).map_err(|cause| no_review(&cause))?.plan(&tool.raw) else {
        return Ok(None);
    };

    let marked: Vec<_> = first.into_iter().map(|first| Marked { name: first.name, prompt: first.prompt }).collect();
    let review = Review::new(&tool.raw["inputSchema"], arguments, &marked);
    let question = Question::own(format!("Review {}", target.name), Kind::Review(review.clone()));
    let mut pending = questions.ask(&Asker::of(call), question).map_err(|cause| no_review(&cause))?;
    let response = tokio::select! {
        response = pending.response() => response,
        reason = server.stopping() => {
            pending.withdraw(reason.clone());
            return Err(format!("The tool did not run. {reason}").into());
        }
    };
    let Response::Accept { content, .. } = response else {
        let _ = caller.verdict.set(Verdict::Declined);
        return Err("You declined the call, so the tool did not run.".to_owned().into());
    };
    let _ = caller.verdict.set(Verdict::Run(Edits::between(&review, arguments, &content)));
    Ok(Some(content))
}
