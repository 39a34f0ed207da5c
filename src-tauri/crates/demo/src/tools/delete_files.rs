//! Confirms before a destructive step. The files exist only in memory.

use serde_json::{Value, json};

use crate::step::{Answer, Call, Question, Step, ToolError, counted};
use crate::world::File;

const DEFAULT_AGE: u32 = 30;

pub(super) fn describe() -> Value {
    json!({
        "name": "delete_files",
        "title": "Delete old files",
        "description": "Lists old sample files and deletes them once you confirm. Nothing on your disk is touched.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "older_than_days": { "type": "integer", "title": "Older than (days)", "minimum": 0, "default": DEFAULT_AGE },
            },
        },
        "annotations": { "readOnlyHint": false, "destructiveHint": true, "idempotentHint": true, "openWorldHint": false },
    })
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    let days = call.argument("older_than_days")?.unwrap_or(DEFAULT_AGE);
    let is_old = |file: &File| file.age_days > days;
    match &call.answer {
        None => Ok(confirm(
            &call.world.files.0.lock().iter().filter(|file| is_old(file)).cloned().collect::<Vec<_>>(),
            days,
        )),
        Some(Answer::Accept(content)) if content.field("confirm")? => {
            let deleted: Vec<_> = call.world.files.0.lock().extract_if(.., |file| is_old(file)).collect();
            Ok(report(&deleted))
        }
        Some(Answer::Accept(_)) => {
            Ok(Step::done("You said no, so every file was kept.", json!({ "status": "kept", "deleted": [] })))
        }
        Some(answer) => Ok(Step::unanswered(answer, "every file was kept")),
    }
}

fn confirm(old: &[File], days: u32) -> Step {
    if old.is_empty() {
        let age = counted(days as usize, "day");
        let text = format!("No sample file is older than {age}. Restarting the demo brings deleted ones back.");
        return Step::done(text, json!({ "status": "nothing_to_delete", "deleted": [] }));
    }
    let list: Vec<_> = old.iter().map(|file| format!("  {} ({} kB)", file.path, file.kilobytes)).collect();
    let message = format!("Delete {} permanently?\n\n{}", counted(old.len(), "sample file"), list.join("\n"));
    Step::Ask(Question::form(
        &message,
        json!({ "confirm": { "type": "boolean", "title": "Delete these files" } }),
        &["confirm"],
    ))
}

fn report(deleted: &[File]) -> Step {
    let freed: u32 = deleted.iter().map(|file| file.kilobytes).sum();
    let list: Vec<_> = deleted.iter().map(|file| format!("- `{}`", file.path)).collect();
    Step::done(
        format!("Deleted **{}** and freed {freed} kB.\n\n{}", counted(deleted.len(), "file"), list.join("\n")),
        json!({
            "status": "deleted",
            "deleted": deleted.iter().map(|file| file.path).collect::<Value>(),
            "freed_kilobytes": freed,
        }),
    )
}
