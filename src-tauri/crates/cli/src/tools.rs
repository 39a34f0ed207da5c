//! `midcall tools`.

use clap::Args;
use midcall_form::visible;
use serde_json::Value;

use crate::connection::with_host_of;
use crate::exit::{Result, Status};
use crate::reach::ReachArgs;
use crate::server_log::Log;
use crate::{output, terminal};

/// One long name must not push every description off the screen.
const WIDEST_COLUMN: usize = 36;
const USAGE: &str = "Write `midcall tools SERVER`, or `midcall tools -- COMMAND…`.";

#[derive(Args)]
pub(crate) struct ToolsArgs {
    /// A name from mcp.json, or a URL
    server: Option<String>,
    #[command(flatten)]
    reach: ReachArgs,
    /// Print an array of MCP tool objects
    #[arg(long)]
    json: bool,
}

pub(crate) async fn run(args: ToolsArgs) -> Result<Status> {
    let (reach, []) = args.reach.resolve(args.server.into_iter().collect(), USAGE)?;
    with_host_of(reach.profile()?, async |host, signals| {
        let server = match signals.interrupt(reach.connect(host, terminal::is_attended())).await {
            Ok(server) => server,
            Err(failure) => return Ok(Log::Unseen.explain_start(host, failure).await),
        };
        let tools = host.tools(&server)?;
        if args.json {
            output::json(&tools.into())?;
        } else if tools.is_empty() {
            output::note(&format!("{server} has no tools."));
        } else {
            output::text(&table(&tools))?;
        }
        host.left_out(&server)?.iter().for_each(|sentence| output::note(sentence));
        Ok(Status::Done)
    })
    .await
}

fn table(tools: &[Value]) -> String {
    let name = |tool: &Value| visible(tool["name"].as_str().unwrap_or_default()).to_string();
    let width = tools.iter().map(|tool| name(tool).chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let row = |tool: &Value| {
        let about = tool["description"].as_str().or(tool["title"].as_str()).unwrap_or_default();
        format!("{:width$}  {}", name(tool), about.trim().lines().next().unwrap_or_default()).trim_end().to_owned()
    };
    tools.iter().map(row).collect::<Vec<_>>().join("\n")
}
