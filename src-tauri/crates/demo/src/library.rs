//! The demo's prompt and resources, which ask nothing.

use serde_json::{Map, Value, json};

use crate::world::World;

const PACKING_LIST: &str = "packing_list";
const GUIDE: &str = "demo://guide";
const FILES: &str = "demo://files";

pub(crate) fn prompts() -> Value {
    json!([{
        "name": PACKING_LIST,
        "title": "Packing list",
        "description": "Asks a model what to pack for a trip.",
        "arguments": [
            { "name": "destination", "title": "Destination", "description": "Japan, if left out" },
            { "name": "season", "title": "Season", "description": "Spring, if left out" },
        ],
    }])
}

pub(crate) fn prompt(name: &str, arguments: &Map<String, Value>) -> Option<Value> {
    let given = |name: &str| arguments.get(name).and_then(Value::as_str).filter(|text| !text.is_empty());
    let text = format!(
        "Write a packing list for a trip to {} in {}. Everything must fit in one cabin bag.",
        given("destination").unwrap_or("Japan"),
        given("season").unwrap_or("spring"),
    );
    let message = json!({ "role": "user", "content": { "type": "text", "text": text } });
    if name == PACKING_LIST { Some(json!({ "messages": [message] })) } else { None }
}

pub(crate) fn resources() -> Value {
    json!([
        {
            "uri": GUIDE, "name": "guide", "title": "About the demo", "mimeType": "text/markdown",
            "description": "What each tool shows.",
        },
        {
            "uri": FILES, "name": "files", "title": "Sample files", "mimeType": "application/json",
            "description": "The made-up files that have not been deleted yet.",
        },
    ])
}

pub(crate) fn resource(uri: &str, world: &World) -> Option<Value> {
    let (mime_type, text) = match uri {
        GUIDE => ("text/markdown", guide()),
        FILES => ("application/json", format!("{:#}", json!(*world.files.0.lock()))),
        _ => return None,
    };
    Some(json!({ "uri": uri, "mimeType": mime_type, "text": text }))
}

fn guide() -> String {
    let mut text = "## The Midcall demo\n\nEach tool pauses to ask you something. All data is made up.\n\n".to_owned();
    for tool in crate::tools::TOOLS.iter().map(|tool| (tool.describe)()) {
        let [title, description] = ["title", "description"].map(|key| tool[key].as_str().unwrap_or_default());
        text += &format!("- **{title}.** {description}\n");
    }
    text
}
