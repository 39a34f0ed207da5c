//! `midcall tools`.

use midcall_form::visible;
use serde_json::Value;

use crate::args::ToolsArgs;
use crate::connection::with_server;
use crate::exit::{Result, Status};
use crate::{output, terminal};

/// One long name must not push every description off the screen.
const WIDEST_COLUMN: usize = 36;

pub(crate) async fn run(args: ToolsArgs) -> Result<Status> {
    with_server(
        &args.server,
        terminal::is_attended(),
        |_| (),
        async |connection| {
            let tools = connection.host.tools(&connection.server)?;
            if args.json {
                output::json(&tools.into())?;
            } else if tools.is_empty() {
                output::note(&format!("{} has no tools.", connection.server));
            } else {
                output::text(&table(&tools))?;
            }
            Ok(Status::Done)
        },
    )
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
