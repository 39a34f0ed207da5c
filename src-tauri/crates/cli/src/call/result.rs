//! Prints how a call ended.

use midcall_host::api::{Block, CallState, CallView, Offer, ResultView};
use midcall_host::{bulk, whole_result};
use serde_json::json;

use super::CallArgs;
use crate::connection::ServerArgs;
use crate::exit::{Failure, Result, Status};
use crate::output;
use crate::reach::Reach;

pub(super) fn print(call: &CallView, args: &CallArgs) -> Result<Status> {
    let status = match &call.state {
        CallState::Done { result } => {
            if args.json {
                output::json(
                    &bulk::read_result(&result.raw)
                        .map_err(|cause| Failure::failed(format!("The result cannot be read: {cause}.")))?,
                )?;
            } else if let Some(text) = as_text(&whole_result(result)) {
                output::text(&text)?;
            }
            if result.is_error { Failure::failed("The tool reported an error.").report() } else { Status::Done }
        }
        CallState::Failed { message } => Failure::failed(message).report(),
        CallState::Stopped | CallState::Running { .. } => Failure::failed("The call was stopped.").report(),
    };
    Ok(status)
}

/// Says what to do about a call that failed for want of the other era.
pub(super) fn advise(call: &CallView, reach: &Reach, config_path: &str) {
    let Some(Offer::SwitchProtocol { to }) = &call.offer else { return };
    let value = json!(to);
    let mut advice = format!("Run it again with --protocol {}", value.as_str().unwrap_or_default());
    if let Reach::Named(ServerArgs { server, .. }) = reach {
        let entry = if server.contains("://") { "an entry for this URL".to_owned() } else { format!("\"{server}\"") };
        advice += &format!(", or set \"protocol\": {value} on {entry} in {config_path}");
    }
    output::note(&format!("This tool needs the other protocol era. {advice}."));
}

/// Servers repeat structured content as text, so it is shown only when there is nothing else.
fn as_text(result: &ResultView) -> Option<String> {
    if result.blocks.is_empty() {
        return result.structured.clone();
    }
    Some(result.blocks.iter().map(block).collect::<Vec<_>>().join("\n"))
}

fn block(shown: &Block) -> String {
    match shown {
        Block::Text { text } | Block::Markdown { text } | Block::Json { text } => text.clone(),
        Block::Image { mime_type, .. } => format!("[Image, {mime_type}. --json prints its data.]"),
        Block::Audio { mime_type, .. } => format!("[Audio, {mime_type}. --json prints its data.]"),
        Block::Resource { uri, body: Some(body), .. } => format!("[Resource {uri}]\n{}", block(body)),
        Block::Resource { uri, size, .. } => format!("[Resource {uri}, {size} bytes. --json prints its data.]"),
        Block::ResourceLink { uri, title, .. } => format!("[{title}: {uri}]"),
        Block::Message { role, body } => format!("{role}: {}", block(body)),
    }
}
