//! Stops a client's call at an editable form, and tells the model what the person did there.

use std::sync::Arc;

use midcall_form::{Marked, Review};
use serde_json::{Map, Value, json};

use crate::api::{ItemKind, Target};
use crate::config::review::Reviews;
use crate::questions::{Asker, Kind, Question, Questions, Response};
use crate::runs::{Ended, Run, Verdict};
use crate::servers::Server;

const META_KEY: &str = "midcall/review";
const DECLINED: &str =
    "The user declined this call in its review, so the tool did not run. Do not retry it unless they ask.";

/// The reviewed arguments, or `None` when no review is due. A call that needs a review and cannot have one fails.
pub(crate) async fn review(
    questions: &Questions,
    server: &Server,
    call: &Arc<Run>,
    target: &Target,
    arguments: &Map<String, Value>,
) -> Result<Option<Map<String, Value>>, String> {
    let caller = call.caller.as_ref().filter(|caller| target.kind == ItemKind::Tool && caller.verdict.get().is_none());
    let Some(caller) = caller else { return Ok(None) };
    let no_review = |cause: String| format!("The tool did not run, because its review could not be shown. {cause}");
    let tool = server.item(target.kind, &target.name);
    let tool = tool.ok_or_else(|| format!("{} no longer offers {}.", target.server, target.name))?;
    let Some(first) = Reviews::of(&server.raw_entry()).map_err(no_review)?.plan(&tool.raw) else {
        return Ok(None);
    };

    let marked: Vec<_> = first.into_iter().map(|first| Marked { name: first.name, prompt: first.prompt }).collect();
    let review = Review::new(&tool.raw["inputSchema"], arguments, &marked);
    let question = Question::own(format!("Review {}", target.name), Kind::Review(review.clone()));
    let mut pending = questions.ask(&Asker::of(call), question).map_err(no_review)?;
    let response = tokio::select! {
        response = pending.response() => response,
        reason = server.stopping() => {
            pending.withdraw(reason.clone());
            return Err(format!("The tool did not run. {reason}"));
        }
    };
    let Response::Accept { content, .. } = response else {
        let _ = caller.verdict.set(Verdict::Declined);
        return Err("You declined the call, so the tool did not run.".into());
    };
    let _ = caller.verdict.set(Verdict::Run(changes(&review, arguments, &content)));
    Ok(Some(content))
}

fn changes(review: &Review, before: &Map<String, Value>, after: &Map<String, Value>) -> Vec<(String, String)> {
    let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
    names
        .filter(|name| before.get(*name) != after.get(*name))
        .map(|name| {
            let what = match after.get(name) {
                None => "removed".to_owned(),
                Some(value) if review.holds_secret(name, value) => "changed (a secret, not shown)".to_owned(),
                Some(value) => format!("now {value}"),
            };
            (name.clone(), format!("- {name}: {what}"))
        })
        .collect()
}

impl Verdict {
    /// An outcome stays as the server gave it unless the person changed something.
    pub(super) fn annotate(&self, ended: Ended) -> Ended {
        let changes = match self {
            Self::Declined => return Ok(with_note(json!({ "isError": true }), DECLINED, json!({ "declined": true }))),
            Self::Run(changes) if changes.is_empty() => return ended,
            Self::Run(changes) => changes,
        };
        let (names, lines): (Vec<_>, Vec<_>) = changes.iter().cloned().unzip();
        let note =
            format!("The user reviewed this call and changed its arguments before it ran:\n{}", lines.join("\n"));
        let result = match ended {
            Ok(result) if result.is_object() => result,
            Ok(other) => json!({ "content": [{ "type": "text", "text": other.to_string() }] }),
            Err(error) => json!({ "content": [{ "type": "text", "text": error.message }], "isError": true }),
        };
        Ok(with_note(result, &note, json!({ "changed": names })))
    }
}

fn with_note(mut result: Value, note: &str, meta: Value) -> Value {
    let mut content = result["content"].as_array().cloned().unwrap_or_default();
    content.push(json!({ "type": "text", "text": note }));
    result["content"] = content.into();
    if !result["_meta"].is_object() {
        result["_meta"] = json!({});
    }
    result["_meta"][META_KEY] = meta;
    result
}
