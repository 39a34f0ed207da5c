//! `midcall gateway`: the stdio server that other apps start.

use std::time::Duration;

use clap::Args;
use midcall_gateway::Options;
use midcall_host::Profile;
use midcall_host::ai_app::project_folder;

use crate::exit::{Result, Status};

#[derive(Args)]
pub(crate) struct GatewayArgs {
    /// Offer only this entry of mcp.json, with no prefix on any name
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
    /// How long a call waits for the user before it returns a handle for midcall__wait [default: 45]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    patience: Option<Duration>,
    /// How long a handle or a task lasts after the client last asked for it [default: 3600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    keep: Option<Duration>,
}

pub(crate) fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("give a number of seconds, 0 or more")
}

pub(crate) async fn run(args: &GatewayArgs) -> Result<Status> {
    let usual = Options::default();
    let options = Options {
        patience: args.patience.unwrap_or(usual.patience),
        keep: args.keep.unwrap_or(usual.keep),
        server: args.server.clone(),
        folder: project_folder().map(Into::into),
    };
    match midcall_gateway::relay(&Profile::from_env()?, options, tokio::io::stdin(), tokio::io::stdout()).await {
        // The client went away first, which is how this usually ends.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Status::Done),
    }
}
