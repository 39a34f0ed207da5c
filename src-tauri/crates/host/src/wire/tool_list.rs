//! Reads a list of tools one by one, so that a careless tool cannot harm its neighbours.

use std::collections::HashSet;

use indexmap::IndexMap;
use rmcp::model::Tool;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::shape::depth;
use crate::text::without_lone_surrogates;

/// Beside the name, in place of a tool that cannot be used.
const UNFIT: &str = "midcall/unfit";
const TOO_DEEP: &str = "depth";
const BAD_HEADER: &str = "header";
/// Parsers give up at 128 levels, and a tool stands a few levels down in a frame.
pub(super) const DEEPEST_TOOL: usize = 100;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Parts<'a> {
    name: Option<String>,
    #[serde(borrow)]
    input_schema: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Frame<'a> {
    #[serde(borrow)]
    result: IndexMap<String, &'a RawValue>,
}

fn parts(tool: &RawValue) -> Parts<'_> {
    serde_json::from_str(tool.get()).unwrap_or_default()
}

fn parse(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_lone_surrogates(text)))
}

/// What rmcp needs to send `Mcp-Param` headers. It would send none at all if it could not read one tool.
pub(super) fn stand_ins(tools: &[&RawValue]) -> Vec<Value> {
    let stand_in = |tool: &&RawValue| {
        let Parts { name, input_schema } = parts(tool);
        let schema =
            input_schema.map(RawValue::get).filter(|it| it.contains("x-mcp-header") && depth(it) < DEEPEST_TOOL);
        let schema = schema.and_then(|schema| parse(schema).ok()).filter(Value::is_object);
        Some(json!({ "name": name?, "inputSchema": schema.unwrap_or_else(|| json!({})) }))
    };
    tools.iter().filter_map(stand_in).collect()
}

/// The result in the frame `text`. `kept` are the stand-ins that rmcp found fit for this transport.
pub(super) fn read(text: &str, kept: &[Tool]) -> serde_json::Result<Value> {
    let kept: HashSet<&str> = kept.iter().map(|tool| &*tool.name).collect();
    let read_tool = |tool: &RawValue| match parts(tool).name {
        name if depth(tool.get()) > DEEPEST_TOOL => Ok(json!({ "name": name, UNFIT: TOO_DEEP })),
        Some(name) if !kept.contains(&*name) => Ok(json!({ "name": name, UNFIT: BAD_HEADER })),
        _ => parse(tool.get()),
    };
    let mut result = Map::new();
    for (key, value) in serde_json::from_str::<Frame<'_>>(text)?.result {
        let value = if key == "tools" {
            serde_json::from_str::<Vec<&RawValue>>(value.get())?.into_iter().map(read_tool).collect()
        } else {
            parse(value.get())
        };
        result.insert(key, value?);
    }
    Ok(result.into())
}

/// Why this listed tool cannot be used, if it cannot.
pub(crate) fn unfit_reason(tool: &Value) -> Option<&'static str> {
    match tool[UNFIT].as_str()? {
        TOO_DEEP => Some("It is nested over 100 levels deep."),
        _ => Some(
            "Its x-mcp-header is not valid. That must name a header, once, on a string, integer or boolean property.",
        ),
    }
}
