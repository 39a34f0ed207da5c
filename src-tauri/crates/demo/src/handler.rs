//! The demo as rmcp sees it.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, Implementation, ListPromptsResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::tools::TOOLS;
use crate::world::World;
use crate::{eras, library};

pub(crate) type Context = RequestContext<RoleServer>;
pub(crate) type Page = Option<PaginatedRequestParams>;
pub(crate) type Reply<T> = Result<T, ErrorData>;

#[derive(Clone, Default)]
pub(crate) struct Demo {
    world: Arc<World>,
}

impl ServerHandler for Demo {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools().build())
            .with_server_info(Implementation::new("midcall-demo", env!("CARGO_PKG_VERSION")).with_title("Midcall demo"))
            .with_instructions("Every tool runs with no arguments and asks for what it needs. All data is made up.")
    }

    async fn list_tools(&self, _: Page, _: Context) -> Reply<ListToolsResult> {
        typed(json!({ "tools": TOOLS.iter().map(|tool| (tool.describe)()).collect::<Value>() }))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Reply<CallToolResponse> {
        let Some(tool) = TOOLS.iter().find(|tool| (tool.describe)()["name"] == *request.name) else {
            return Err(ErrorData::invalid_params(format!("The demo has no tool named {}.", request.name), None));
        };
        let outcome = eras::run(tool, &self.world, request, &context).await;
        Ok(outcome.unwrap_or_else(|error| CallToolResult::error(vec![ContentBlock::text(error.0)]).into()))
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Reply<ListPromptsResult> {
        typed(json!({ "prompts": library::prompts() }))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, _: Context) -> Reply<GetPromptResponse> {
        let prompt = library::prompt(&request.name, &request.arguments.unwrap_or_default()).ok_or_else(|| {
            ErrorData::invalid_params(format!("The demo has no prompt named {}.", request.name), None)
        })?;
        typed::<GetPromptResult>(prompt).map(Into::into)
    }

    async fn list_resources(&self, _: Page, _: Context) -> Reply<ListResourcesResult> {
        typed(json!({ "resources": library::resources() }))
    }

    async fn read_resource(&self, request: ReadResourceRequestParams, _: Context) -> Reply<ReadResourceResponse> {
        let contents = library::resource(&request.uri, &self.world)
            .ok_or_else(|| ErrorData::resource_not_found(format!("The demo has no resource {}.", request.uri), None))?;
        typed::<ReadResourceResult>(json!({ "contents": [contents] })).map(Into::into)
    }
}

pub(crate) fn typed<T: DeserializeOwned>(value: Value) -> Reply<T> {
    serde_json::from_value(value).map_err(|error| ErrorData::internal_error(error.to_string(), None))
}
