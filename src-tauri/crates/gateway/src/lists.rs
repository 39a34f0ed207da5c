//! The requests that list things, name one of them, or listen for changes.

use midcall_host::api::ItemKind;
use midcall_host::bulk;
use serde_json::{Map, Value, json};

use crate::directory::{Directory, Listed};
use crate::frames::{INTERNAL_ERROR, INVALID_PARAMS, Reply, error};
use crate::names::{Naming, WAIT_TOOL};
use crate::offer::{LISTS, Listener};
use crate::request::Request;
use crate::version::Version;
use crate::{apps, shape};

/// One page, because some clients read only the first.
pub(crate) async fn list(request: &Request, kind: ItemKind) -> Reply {
    let offer = &request.session.offer;
    offer.clear_doubts(kind, |_| true).await;
    let directory = offer.settled(|awaited| awaited.kind == kind && !awaited.is_remembered).await;
    let bare = if kind == ItemKind::Tool && request.shows_apps { apps::bare_tools(&directory) } else { Vec::new() };
    let listed = directory.list(kind).iter().filter(|listed| apps::is_offered(request, listed)).chain(&bare);
    let offers_tasks = kind == ItemKind::Tool && request.declares_tasks && request.version.has_requested_tasks();
    let shaped = |listed| {
        let mut item = shape::item(listed, request.version)?;
        // Midcall can run any of a server's tools as a task.
        if offers_tasks {
            item["execution"] = json!({ "taskSupport": "optional" });
        }
        Some(item)
    };
    let (mut items, mut own) = (listed.filter_map(shaped).peekable(), None);
    if kind == ItemKind::Tool {
        match offer.naming {
            Naming::Prefixed => own = Some(wait_tool(request.version)),
            Naming::Own if items.peek().is_none() => explain_absence(request, &directory, "")?,
            Naming::Own => {}
        }
        *request.session.tools_told.lock() = directory.clone();
    }
    let key = match kind {
        ItemKind::Tool => "tools",
        ItemKind::Prompt => "prompts",
        ItemKind::Resource => "resources",
        ItemKind::Template => "resourceTemplates",
    };
    Ok(Value::from_iter([(key, bulk::list_of(items.chain(own)))]))
}

/// The tool or prompt that a request names. It waits for a starting server only if the name may be that server's.
pub(crate) async fn named(request: &Request, kind: ItemKind) -> Result<Listed, Value> {
    let (offer, name) = (&request.session.offer, request.params["name"].as_str().unwrap_or_default());
    if let Some(listed) = offer.current().find(kind, name) {
        return Ok(listed.clone());
    }
    offer.clear_doubts(kind, |server| offer.naming.may_be_of(server, name)).await;
    let may_come = |directory: &Directory| {
        directory.awaited.iter().any(|awaited| awaited.kind == kind && offer.naming.may_be_of(&awaited.server, name))
    };
    let _ = offer.watch().wait_for(|directory| directory.find(kind, name).is_some() || !may_come(directory)).await;
    let directory = offer.current();
    if let Some(listed) = directory.find(kind, name).cloned().or_else(|| directory.behind_sign_in(kind, name)) {
        return Ok(listed);
    }
    explain_absence(request, &directory, name)?;
    let left_out = |server: &String| offer.client.reach().left_out(server, kind, offer.naming.own_name(server, name)?);
    if let Some(reason) = directory.servers.iter().find_map(left_out) {
        return Err(error(INVALID_PARAMS, reason));
    }
    let advice = match offer.naming {
        Naming::Prefixed => " Its server may be stopped, or not offered in Midcall's Settings > AI apps.",
        Naming::Own => "",
    };
    Err(error(INVALID_PARAMS, format!("Midcall offers nothing named \"{name}\".{advice}")))
}

/// Fails with the cause, if the server that would have `name` does not run.
fn explain_absence(request: &Request, directory: &Directory, name: &str) -> Result<(), Value> {
    if let Some(refusal) = request.session.offer.client.reach().refusal() {
        return Err(error(INVALID_PARAMS, refusal));
    }
    match directory.failures.iter().find(|(server, _)| directory.naming.may_be_of(server, name)) {
        Some((server, cause)) => Err(error(INTERNAL_ERROR, format!("Midcall cannot connect to {server}. {cause}"))),
        None => Ok(()),
    }
}

/// Ends only when it is cancelled.
pub(crate) async fn listen(request: &Request) -> Reply {
    let flag = |list: &str| format!("{list}ListChanged");
    let mut lists = LISTS.map(|(list, _)| list).to_vec();
    lists.retain(|list| request.params["notifications"][flag(list)] == true);
    let granted: Map<String, Value> = lists.iter().map(|list| (flag(list), json!(true))).collect();
    let meta = json!({ "io.modelcontextprotocol/subscriptionId": request.id });
    let acknowledged = json!({ "notifications": granted, "_meta": meta });
    request.session.outbox.notify("notifications/subscriptions/acknowledged", acknowledged);
    let _listening = request.session.offer.listen(Listener { lists, params: json!({ "_meta": meta }) });
    std::future::pending().await
}

fn wait_tool(version: Version) -> Value {
    let mut tool = json!({
        "name": WAIT_TOOL,
        "description": "Collects the result of a call that is still waiting for the user in Midcall. \
                        It never runs the tool again. If the user needs longer, it says so: call it again.",
        "inputSchema": {
            "type": "object",
            "properties": { "handle": { "type": "string", "description": "From the result that said it is still waiting" } },
            "required": ["handle"],
        },
    });
    if version >= Version::March2025 {
        tool["annotations"] = json!({ "readOnlyHint": true, "openWorldHint": false });
    }
    if version >= Version::June2025 {
        tool["title"] = json!("Wait for the user");
    }
    tool
}
