//! A server that lists no tools before a sign-in has none whose call could ask for one. This tool stands in for them.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::Clients;
use crate::api::{ItemKind, Target};
use crate::ending::Ending;
use crate::runs::{Caller, Ended, RunEnd};
use crate::servers::Server;

const NAME: &str = "midcall_sign_in";

pub fn sign_in_tool(server: &str) -> Value {
    json!({
        "name": NAME,
        "title": format!("Sign in to {server}"),
        "description": format!("Asks the user to sign in to {server} in Midcall. Its tools are listed after that."),
        "inputSchema": { "type": "object", "properties": {} },
    })
}

pub(crate) fn is_sign_in_name(tool: &str) -> bool {
    tool == NAME
}

pub(super) fn is_sign_in(target: &Target, server: &Server) -> bool {
    target.kind == ItemKind::Tool && target.name == NAME && server.item(target.kind, NAME).is_none()
}

/// It is listed as a call meanwhile, so that the dialog names the client. Nothing is sent to the server.
pub(super) async fn sign_in(
    clients: &Clients,
    caller: &Arc<Caller>,
    withdrawn: &Ending<String>,
    server: Arc<Server>,
    target: Target,
) -> Ended {
    let done = format!("The user is signed in to {}. List the tools again to see its own.", target.server);
    let (call, work) = clients.calls.prepare(server.clone(), target, Map::new(), Some(caller.clone()));
    call.know_title("Sign in");
    let stop = async {
        call.end(RunEnd::Failed(withdrawn.wait().await));
        std::future::pending().await
    };
    let signed_in = tokio::select! {
        never = stop => never,
        _ = call.ended() => Err("The user stopped the sign-in in Midcall.".to_owned()),
        connection = server.connection_for(&call) => connection.map_err(|error| error.message),
    };
    call.end(RunEnd::Done);
    work.await;
    let _ = clients.calls.dismiss(call.id);
    signed_in?;
    Ok(json!({ "content": [{ "type": "text", "text": done }] }))
}
