//! `midcall tools`.

use clap::Args;
use midcall_form::visible;
use serde_json::Value;

use crate::connection::{ServerArgs, with_host};
use crate::exit::{Result, Status};
use crate::{login, output, terminal};

/// One long name must not push every description off the screen.
const WIDEST_COLUMN: usize = 36;

#[derive(Args)]
pub(crate) struct ToolsArgs {
    #[command(flatten)]
    server: ServerArgs,
    /// Print an array of MCP tool objects
    #[arg(long)]
    json: bool,
}

pub(crate) async fn run(args: ToolsArgs) -> Result<Status> {
    with_host(async |host, signals| {
        signals.interrupt(login::connect(host, &args.server, terminal::is_attended())).await?;
        let tools = host.tools(&args.server.server)?;
        if args.json {
            output::json(&tools.into())?;
        } else if tools.is_empty() {
            output::note(&format!("{} has no tools.", args.server.server));
        } else {
            output::text(&table(&tools))?;
        }
        host.left_out(&args.server.server)?.iter().for_each(|sentence| output::note(sentence));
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
