//! A tool whose arguments a model writes, and a person wants to correct. It asks nothing: the review is Midcall's.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use crate::step::{Call, Step, ToolError};

const OWNER: &str = "acme";
const REPO: &str = "editor";
const TITLE: &str = "Crash when saving an empty file";

pub(super) fn describe() -> Value {
    json!({
        "name": "create_issue",
        "title": "Create an issue",
        "description": "Files an issue in a pretend tracker. When another app calls it through Midcall, you review the title and the body first.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "owner": { "type": "string", "title": "Owner", "minLength": 1, "default": OWNER },
                "repo": { "type": "string", "title": "Repo", "minLength": 1, "default": REPO },
                "title": { "type": "string", "title": "Title", "minLength": 1, "default": TITLE },
                "body": { "type": "string", "title": "Body", "format": "markdown" },
            },
        },
        "annotations": { "readOnlyHint": false, "destructiveHint": false, "idempotentHint": false, "openWorldHint": false },
    })
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    let line = |name: &str, default: &str| match call.argument::<String>(name)? {
        Some(text) if text.trim().is_empty() => Err(ToolError(format!("`{name}` must not be empty."))),
        text => Ok(text.unwrap_or_else(|| default.to_owned())),
    };
    let (owner, repo, title) = (line("owner", OWNER)?, line("repo", REPO)?, line("title", TITLE)?);
    let body = call.argument::<String>("body")?.unwrap_or_default();
    let number = call.world.issues.fetch_add(1, Ordering::Relaxed) + 1;
    Ok(Step::done(
        format!("## Created {owner}/{repo}#{number}: {title}\n\n{body}").trim_end(),
        json!({ "status": "created", "number": number, "owner": owner, "repo": repo, "title": title, "body": body }),
    ))
}
