//! Turns the result of a tool, a prompt or a resource into blocks to show.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::api::{Block, ResultView};
use crate::bulk::{self, indented};

/// A result beyond either of these is kept only as text, and is in no event.
const LONGEST_SENT: usize = 64 << 10;
const MOST_VALUES_SENT: usize = 2000;
/// More than a message has room for, unless they are no real blocks. Such a result is shown as its JSON.
const MOST_BLOCKS: usize = 60_000;

/// As it is kept, and as watchers get it.
pub(super) fn kept(result: &Value) -> ResultView {
    let raw: Arc<str> = bulk::to_text(result).into();
    if raw.len() <= LONGEST_SENT && bulk::count_in(result) <= MOST_VALUES_SENT {
        return with_blocks(result, raw);
    }
    ResultView {
        is_error: result["isError"] == true,
        blocks: Vec::new(),
        structured: None,
        withheld: Some(raw.len()),
        raw,
    }
}

/// With nothing withheld.
pub fn whole(kept: &Arc<ResultView>) -> Arc<ResultView> {
    if kept.withheld.is_none() {
        return kept.clone();
    }
    // What does not parse is shown as its text.
    let result =
        bulk::read_result(&kept.raw).unwrap_or_else(|_| json!({ "content": [{ "type": "text", "text": &*kept.raw }] }));
    Arc::new(with_blocks(&result, kept.raw.clone()))
}

pub fn view(result: &Value) -> ResultView {
    with_blocks(result, bulk::to_text(result).into())
}

fn with_blocks(raw: &Value, text: Arc<str>) -> ResultView {
    let list = |key: &str| raw[key].as_array().filter(|items| items.len() <= MOST_BLOCKS);
    let each = |key: &str| list(key).into_iter().flatten();
    let mut blocks: Vec<Block> = each("content").map(content).collect();
    blocks.extend(each("contents").map(resource));
    blocks.extend(each("messages").map(|message| Block::Message {
        role: string(&message["role"]).unwrap_or_default(),
        body: Box::new(content(&message["content"])),
    }));
    let structured = raw.get("structuredContent").filter(|value| !value.is_null()).map(indented);
    let keys = ["content", "contents", "messages"];
    let is_known = keys.iter().any(|key| raw[key].is_array()) || structured.is_some();
    if !is_known || keys.iter().any(|key| raw[key].is_array() && list(key).is_none()) {
        blocks.push(Block::Json { text: indented(raw) });
    }
    ResultView { is_error: raw["isError"] == true, blocks, structured, withheld: None, raw: text }
}

fn content(block: &Value) -> Block {
    let known = match block["type"].as_str() {
        Some("text") => {
            // The protocol gives a text block no type, so servers put one in either place.
            let mime_type = block["mimeType"].as_str().or(block["_meta"]["mimeType"].as_str());
            block["text"].as_str().map(|body| text(body, mime_type.unwrap_or_default()))
        }
        Some("image" | "audio") => block["data"].as_str().and_then(|data| media(block["mimeType"].as_str()?, data)),
        Some("resource") => Some(resource(&block["resource"])),
        Some("resource_link") => string(&block["uri"]).map(|uri| Block::ResourceLink {
            title: string(&block["title"]).or(string(&block["name"])).unwrap_or_else(|| uri.clone()),
            description: string(&block["description"]),
            uri,
        }),
        _ => None,
    };
    known.unwrap_or_else(|| Block::Json { text: indented(block) })
}

fn resource(contents: &Value) -> Block {
    let mime_type = string(&contents["mimeType"]);
    let kind = mime_type.as_deref().unwrap_or_default();
    let (size, body) = match (contents["text"].as_str(), contents["blob"].as_str()) {
        (Some(body), _) => (body.len(), Some(text(body, kind))),
        (None, Some(blob)) => {
            let is_text = kind.starts_with("text/") || kind.ends_with("json");
            let decoded = || String::from_utf8(STANDARD.decode(blob).ok()?).ok();
            let body = if is_text { decoded().map(|body| text(&body, kind)) } else { media(kind, blob) };
            (blob.trim_end_matches('=').len() * 3 / 4, body)
        }
        (None, None) => (0, None),
    };
    Block::Resource { uri: string(&contents["uri"]).unwrap_or_default(), mime_type, size, body: body.map(Box::new) }
}

fn media(mime_type: &str, data: &str) -> Option<Block> {
    let (family, _) = mime_type.split_once('/')?;
    let (mime_type, data) = (mime_type.to_owned(), data.to_owned());
    match family {
        "image" => Some(Block::Image { mime_type, data }),
        "audio" => Some(Block::Audio { mime_type, data }),
        _ => None,
    }
}

fn text(text: &str, mime_type: &str) -> Block {
    let essence = mime_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    if matches!(essence.as_str(), "text/markdown" | "text/x-markdown") {
        return Block::Markdown { text: text.to_owned() };
    }
    let is_json = text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok();
    if is_json { Block::Json { text: text.to_owned() } } else { Block::Text { text: text.to_owned() } }
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
