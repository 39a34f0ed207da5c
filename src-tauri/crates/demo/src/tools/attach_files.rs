//! Asks for the file picker example. It repeats the paths and opens none of them.

use serde_json::{Value, json};

use crate::step::{Answer, Call, Question, Step, ToolError, counted};

const MOST_FILES: usize = 5;

pub(super) fn describe() -> Value {
    json!({
        "name": "attach_files",
        "title": "Attach files",
        "description": "Asks for files, and reads none of them. With the example pack midcall-files it shows a file picker.",
        "inputSchema": { "type": "object", "properties": {} },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    })
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    let paths: Vec<String> = match &call.answer {
        None => {
            let items = json!({ "type": "string", "minLength": 1 });
            let paths =
                json!({ "type": "array", "title": "Files", "items": items, "minItems": 1, "maxItems": MOST_FILES });
            let question = Question::form("Attach files to your expense report", json!({ "paths": paths }), &["paths"]);
            return Ok(Step::Ask(question.with_meta(json!({ "handlerType": "midcall-files:attach" }))));
        }
        Some(Answer::Accept(content)) => content.field("paths")?,
        Some(answer) => return Ok(Step::unanswered(answer, "nothing was attached")),
    };
    if !(1..=MOST_FILES).contains(&paths.len()) {
        return Err(format!("Attach from 1 to {MOST_FILES} files.").into());
    }
    // Indented, so that no path is read as Markdown.
    let listed: String = paths.iter().flat_map(|path| path.lines()).map(|line| format!("\n    {line}")).collect();
    Ok(Step::done(
        format!("## {} attached\n{listed}", counted(paths.len(), "file")),
        json!({ "status": "attached", "paths": paths }),
    ))
}
