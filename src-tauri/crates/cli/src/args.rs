//! The commands and their options. The doc comments are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use midcall_host::api::Protocol;

const EXIT_STATUSES: &str = "\
Exit status:
  0  done
  1  the call failed, the tool reported an error, or `check` found a fault
  2  wrong usage or config
  3  a question went unanswered";

/// Run MCP tools and answer their questions
#[derive(Parser)]
#[command(name = "midcall", version, after_help = EXIT_STATUSES)]
pub(crate) enum Command {
    /// List a server's tools
    Tools(ToolsArgs),
    /// Run a tool, asking its questions at the terminal
    #[command(after_help = EXIT_STATUSES)]
    Call(CallArgs),
    /// Show how a question would be drawn, and check an answer to it
    Check(CheckArgs),
    /// Add servers from another app's settings, a README or an install link
    Import(crate::import::ImportArgs),
    /// Keep secrets in the keyring
    #[command(subcommand)]
    Secret(crate::secret::SecretCommand),
    /// Make, preview and install packs of custom panels
    #[command(subcommand)]
    Pack(crate::pack::PackCommand),
    /// Sign in to a server through the browser
    Login(ServerArgs),
    /// Revoke and forget a server's tokens
    Logout {
        /// A name from mcp.json, or a URL
        server: String,
    },
    /// Run another app's stdio server in place, with its questions shown in Midcall
    Wrap(crate::wrap::WrapArgs),
    /// Serve your servers to another app on stdio, with their questions shown in Midcall
    Gateway(crate::gateway::GatewayArgs),
    /// Print a script that completes this program's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Run the demo server
    Demo {
        /// Serve Streamable HTTP on this loopback port instead of stdio; 0 picks a free one
        #[arg(long, value_name = "PORT")]
        http: Option<u16>,
        /// Serve the second demo, a calendar behind sign-in
        #[arg(long, requires = "http")]
        sign_in: bool,
    },
}

#[derive(Args)]
pub(crate) struct ServerArgs {
    /// A name from mcp.json, or a URL
    pub(crate) server: String,
    /// Use this protocol instead of the server's `protocol` key
    #[arg(long, value_name = "auto|2025-11-25|2026-07-28", value_parser = protocol)]
    pub(crate) protocol: Option<Protocol>,
}

#[derive(Args)]
pub(crate) struct ToolsArgs {
    #[command(flatten)]
    pub(crate) server: ServerArgs,
    /// Print an array of MCP tool objects
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct CallArgs {
    #[command(flatten)]
    pub(crate) server: ServerArgs,
    /// The tool's name, as `midcall tools` lists it
    pub(crate) tool: String,
    /// The tool's arguments, as a JSON object
    #[arg(long, value_name = "JSON")]
    pub(crate) args: Option<String>,
    /// Answer every question in one way
    #[arg(long, value_name = "HOW", conflicts_with = "answers")]
    pub(crate) on_ask: Option<OnAsk>,
    /// Answer from a JSON array of {"action", "content"}, in order; - is stdin
    #[arg(long, value_name = "FILE")]
    pub(crate) answers: Option<PathBuf>,
    /// Print the MCP result object
    #[arg(long)]
    pub(crate) json: bool,
    /// Print each JSON-RPC frame on stderr, with secrets masked
    #[arg(long)]
    pub(crate) trace: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum OnAsk {
    /// Submit each form untouched, and decline links
    Defaults,
    Decline,
    Cancel,
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// The params of one elicitation/create, or the whole request; - is stdin
    pub(crate) file: PathBuf,
    /// The content of one answer; - is stdin
    #[arg(long, value_name = "FILE")]
    pub(crate) answer: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

fn protocol(text: &str) -> Result<Protocol, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "use auto, 2025-11-25 or 2026-07-28")
}
