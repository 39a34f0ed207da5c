//! Gets a 2026 question past rmcp's typed request, which has no room for a missing schema or a free list.
//!
//! The question travels in the result's `_meta`, and is moved to its place after rmcp has made JSON of the result.

use std::borrow::Cow;

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::Response;
use futures::TryStreamExt;
use rmcp::model::{
    ClientNotification, ClientRequest, CustomResult, InputRequiredResult, ProtocolVersion, ServerConfig, ServerResult,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, Service};
use serde_json::{Value, json};

const KEY: &str = "midcall-demo/inputRequests";

pub(crate) fn input_required(requests: Value, state: Option<String>) -> InputRequiredResult {
    let mut result = InputRequiredResult::new(None, state);
    result.meta.get_or_insert_default().insert(KEY.to_owned(), requests);
    result
}

fn restore(result: &mut Value) -> Option<()> {
    result["inputRequests"] = result.get_mut("_meta")?.as_object_mut()?.shift_remove(KEY)?;
    Some(())
}

/// A server on stdio.
pub(crate) struct Verbatim<S>(pub(crate) S);

impl<S: Service<RoleServer>> Service<RoleServer> for Verbatim<S> {
    async fn handle_request(
        &self,
        request: ClientRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<ServerResult, ErrorData> {
        let typed = self.0.handle_request(request, context).await?;
        let mut result = json!(typed);
        Ok(restore(&mut result).map_or(typed, |()| ServerResult::CustomResult(CustomResult(result))))
    }

    async fn handle_notification(
        &self,
        notification: ClientNotification,
        context: NotificationContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.0.handle_notification(notification, context).await
    }

    fn get_info(&self) -> ServerConfig {
        self.0.get_info()
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.0.supported_protocol_versions()
    }
}

/// For HTTP, where rmcp takes no wrapper. It writes each message as one chunk: a JSON body, or an event.
pub(crate) async fn over_http(mut response: Response) -> Response {
    response.headers_mut().remove(header::CONTENT_LENGTH);
    response.map(|body| Body::from_stream(body.into_data_stream().map_ok(|chunk| restored(&chunk).unwrap_or(chunk))))
}

fn restored(chunk: &[u8]) -> Option<Bytes> {
    let text = std::str::from_utf8(chunk).ok()?;
    let written = text.get(text.find('{')?..=text.rfind('}')?)?;
    let mut message: Value = serde_json::from_str(written).ok()?;
    restore(message.get_mut("result")?)?;
    Some(text.replacen(written, &message.to_string(), 1).into())
}
