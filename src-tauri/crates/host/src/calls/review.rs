//! Stops a client's call at an editable form, and keeps what the person decided there.

use std::fmt::Display;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::Failure;
use crate::api::{ItemKind, Target};
use crate::questions::{Asker, Question, Questions, Response};
use crate::review::{Edits, Reviews};
use crate::runs::{Caller, Run, Verdict};
use crate::servers::Server;

/// The reviewed arguments, or `None` when no review is due. A call that needs a review and cannot have one fails.
pub(super) async fn review(
    questions: &Questions,
    server: &Server,
    call: &Arc<Run>,
    target: &Target,
    arguments: &Map<String, Value>,
) -> Result<Option<Map<String, Value>>, Failure> {
    let is_due = |caller: &&Arc<Caller>| target.kind == ItemKind::Tool && caller.verdict.get().is_none();
    let Some(caller) = call.caller.as_ref().filter(is_due) else { return Ok(None) };
    let no_review =
        |cause: &dyn Display| format!("The tool did not run, because its review could not be shown. {cause}");
    let tool = server.item(target.kind, &target.name);
    let tool = tool.ok_or_else(|| format!("{} no longer offers {}.", target.server, target.name))?;
    let plan = || Reviews::of(&server.raw_entry()).map(|it| it.plan(&tool.raw)).map_err(|cause| no_review(&cause));
    let first = match &caller.chat {
        // The chat has its own rule for when to review. The entry only says which arguments come first.
        Some(chat) if chat.is_reviewed => plan()?.unwrap_or_default(),
        Some(_) => return Ok(None),
        None => match plan()? {
            Some(first) => first,
            None => return Ok(None),
        },
    };

    let (question, review) = Question::review(&target.name, &tool.raw["inputSchema"], arguments, first);
    let mut pending = questions.ask(&Asker::of(call), question).map_err(|cause| no_review(&cause))?;
    let response = tokio::select! {
        response = pending.response() => response,
        reason = server.stopping() => {
            pending.withdraw(reason.clone());
            return Err(format!("The tool did not run. {reason}").into());
        }
    };
    let Response::Accept { content, .. } = response else {
        let _ = caller.verdict.set(Verdict::Declined { note: response.into_note() });
        return Err("You declined the call, so the tool did not run.".to_owned().into());
    };
    let _ = caller.verdict.set(Verdict::Run(Edits::between(&review, arguments, &content)));
    Ok(Some(content))
}
