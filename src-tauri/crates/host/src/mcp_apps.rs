//! What a tool's `_meta` says under the MCP Apps extension. The gateway shares these rules.

use serde_json::Value;

pub const EXTENSION: &str = "io.modelcontextprotocol/ui";
pub const MIME_TYPE: &str = "text/html;profile=mcp-app";
pub const SCHEME: &str = "ui://";
/// Where a tool names its page, as JSON pointers. The second is the older place.
pub const PAGE_KEYS: [&str; 2] = ["/_meta/ui/resourceUri", "/_meta/ui~1resourceUri"];

/// The address of a tool's page.
pub fn page_of(tool: &Value) -> Option<&str> {
    PAGE_KEYS.iter().find_map(|key| tool.pointer(key)?.as_str().filter(|uri| uri.starts_with(SCHEME)))
}

/// A tool that is not must be neither offered to a model nor run for one.
pub fn is_visible_to_models(tool: &Value) -> bool {
    is_visible_to(tool, "model")
}

pub fn is_visible_to_apps(tool: &Value) -> bool {
    is_visible_to(tool, "app")
}

fn is_visible_to(tool: &Value, audience: &str) -> bool {
    match &tool["_meta"]["ui"]["visibility"] {
        Value::Null => true,
        Value::Array(audiences) => audiences.iter().any(|listed| listed == audience),
        // A server that wrote one word meant to narrow it, so this must not fall back to everyone.
        other => other == audience,
    }
}

/// Whether an app means this tool by `name`. FastMCP's apps call `__HASH_NAME`, which it does not list.
pub fn is_called(tool: &Value, name: &str) -> bool {
    let hash = name.strip_prefix("__").and_then(|rest| rest.split_once('_')).map(|(hash, _)| hash);
    tool["name"] == name || hash.is_some_and(|hash| tool["_meta"]["fastmcp"]["tool_hash"] == hash)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn visibility_is_for_everyone_only_when_it_is_absent() {
        let cases = [
            (json!(null), (true, true)),
            (json!(["model", "app"]), (true, true)),
            (json!(["app"]), (false, true)),
            (json!("app"), (false, true)),
            (json!(["model"]), (true, false)),
            (json!([]), (false, false)),
            (json!(7), (false, false)),
        ];
        for (visibility, expected) in cases {
            let tool = json!({ "_meta": { "ui": { "visibility": visibility } } });
            assert_eq!((is_visible_to_models(&tool), is_visible_to_apps(&tool)), expected, "{visibility}");
        }
    }

    #[test]
    fn a_page_is_named_under_either_key_and_has_its_own_scheme() {
        assert_eq!(page_of(&json!({ "_meta": { "ui/resourceUri": "ui://old" } })), Some("ui://old"));
        assert_eq!(page_of(&json!({ "_meta": { "ui": { "resourceUri": "ui://new" } } })), Some("ui://new"));
        assert_eq!(page_of(&json!({ "_meta": { "ui": { "resourceUri": "https://site.example" } } })), None);
    }
}
