//! The request that runs a tool, gets a prompt or reads a resource.

use iri_string::spec::UriSpec;
use iri_string::template::UriTemplateStr;
use iri_string::template::simple_context::SimpleContext;
use serde_json::{Map, Value, json};

use super::Failure;
use crate::api::{ItemKind, Target};
use crate::servers::Item;

/// How long a 2025 server is asked to keep a task. A person may take a while.
const TASK_LIFETIME_MS: u64 = 24 * 60 * 60 * 1000;

pub(super) struct Job {
    pub(super) method: &'static str,
    pub(super) params: Value,
    /// Sending it twice does no harm.
    pub(super) repeatable: bool,
}

impl Job {
    /// `item` is missing for what the server does not list, such as a linked resource.
    pub(super) fn new(target: &Target, arguments: Map<String, Value>, item: Option<&Item>) -> Result<Self, Failure> {
        let read = |uri: &str| Self { method: "resources/read", params: json!({ "uri": uri }), repeatable: true };
        Ok(match target.kind {
            ItemKind::Tool => {
                let tool = item.map_or(&Value::Null, |item| &item.raw);
                let mut params = json!({ "name": target.name, "arguments": arguments });
                if tool["execution"]["taskSupport"] == "required" {
                    params["task"] = json!({ "ttl": TASK_LIFETIME_MS });
                }
                let hints = &tool["annotations"];
                let repeatable = hints["readOnlyHint"] == true || hints["idempotentHint"] == true;
                Self { method: "tools/call", params, repeatable }
            }
            ItemKind::Prompt => Self {
                method: "prompts/get",
                params: json!({ "name": target.name, "arguments": arguments }),
                repeatable: true,
            },
            ItemKind::Resource => read(&target.name),
            ItemKind::Template => read(&fill_template(&target.name, &arguments)?),
        })
    }
}

fn fill_template(template: &str, arguments: &Map<String, Value>) -> Result<String, Failure> {
    let mut context = SimpleContext::new();
    for (name, value) in arguments {
        context.insert(name.as_str(), value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    UriTemplateStr::new(template)
        .and_then(|template| Ok(template.expand::<UriSpec, _>(&context)?.to_string()))
        .map_err(|error| format!("The server's URI template is not valid: {error}.").into())
}
