//! Tells the calls of a server's page from those of a model, by the name that they use.

use midcall_host::api::{ItemKind, Target};
use midcall_host::mcp_apps::{is_called, is_visible_to_apps, is_visible_to_models};
use serde_json::{Map, Value};

use crate::apps::{for_pages, only_one};
use crate::directory::{Directory, Listed};
use crate::frames::{INTERNAL_ERROR, INVALID_PARAMS, Reply, error};
use crate::lists;
use crate::request::Request;

pub(crate) enum Called {
    /// No model is offered the name that was used.
    ByPage(Target),
    ByAnyone(Listed),
}

/// The tool that a `tools/call` names.
pub(crate) async fn called(request: &Request) -> Result<Called, Value> {
    let (offer, name) = (&request.session.offer, request.params["name"].as_str().unwrap_or_default());
    let may_be_bare = |directory: &Directory| {
        directory.find(ItemKind::Tool, name).is_none() && for_pages(directory).any(|tool| is_called(&tool.item, name))
    };
    if request.shows_apps && may_be_bare(&offer.current()) {
        // A server that is still starting may have the name too.
        let directory = offer.settled(|awaited| awaited.kind == ItemKind::Tool && !awaited.is_remembered).await;
        let owners = for_pages(&directory).filter(|tool| is_called(&tool.item, name));
        if let Some(target) = only_one(name, owners.map(|tool| tool.target.clone()).collect())? {
            return Ok(Called::ByPage(target));
        }
    }
    match lists::named(request, ItemKind::Tool).await? {
        tool if is_visible_to_models(&tool.item) => Ok(Called::ByAnyone(tool)),
        tool if request.shows_apps && is_visible_to_apps(&tool.item) => Ok(Called::ByPage(tool.target)),
        _ => {
            Err(error(INVALID_PARAMS, format!("\"{name}\" is not for models. Only its server's own app may call it.")))
        }
    }
}

/// Waits however long the person takes, because a page could not come back with a handle.
pub(crate) async fn call_for_page(request: &Request, target: Target, arguments: Map<String, Value>) -> Reply {
    let job = request.start(target, arguments);
    let _attached = request.attach(&job);
    job.wait_until(|state| state.ended.is_some()).await;
    job.outcome().unwrap_or_else(|| Err(error(INTERNAL_ERROR, "The call ended without a result.")))
}
