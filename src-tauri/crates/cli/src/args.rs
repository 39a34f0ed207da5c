//! The commands. Each has its options in its own module. The doc comments are the text of `--help`.

use clap::{CommandFactory, Parser};

const EXIT_STATUSES: &str = "\
Exit status:
  0  done
  1  the call or the turn failed, the tool reported an error, or `check` found a fault
  2  wrong usage or config
  3  a question went unanswered
  4  the questions were not those that --answers expects, or an answer was left over";

/// Run MCP tools and answer their questions
#[derive(Parser)]
#[command(name = "midcall", version, after_help = EXIT_STATUSES)]
pub(crate) enum Command {
    /// List a server's tools
    #[command(override_usage = "midcall tools [OPTIONS] <SERVER>\n       midcall tools [OPTIONS] -- <COMMAND>...")]
    Tools(crate::tools::ToolsArgs),
    /// Run a tool, asking its questions at the terminal
    #[command(after_help = EXIT_STATUSES)]
    #[command(
        override_usage = "midcall call [OPTIONS] <SERVER> <TOOL>\n       midcall call [OPTIONS] <TOOL> -- <COMMAND>..."
    )]
    Call(crate::call::CallArgs),
    /// Talk to a model or an agent that can call your tools
    #[command(after_help = EXIT_STATUSES)]
    Chat(crate::chat::ChatArgs),
    /// Show how a question would be drawn, and check an answer to it
    Check(crate::check::CheckArgs),
    /// Add servers from another app's settings, a README or an install link
    Import(crate::import::ImportArgs),
    /// Keep secrets in the keyring
    #[command(subcommand)]
    Secret(crate::secret::SecretCommand),
    /// Make, preview and install packs of custom panels
    #[command(subcommand)]
    Pack(crate::pack::PackCommand),
    /// Sign in to a server through the browser
    Login(crate::connection::ServerArgs),
    /// Revoke and forget a server's tokens
    Logout {
        /// A name from mcp.json, or a URL
        server: String,
    },
    /// Run another app's stdio server in place, with its questions shown in Midcall
    Wrap(crate::wrap::WrapArgs),
    /// Serve your servers to another app on stdio, with their questions shown in Midcall
    Gateway(crate::gateway::GatewayArgs),
    /// Give the keyboard to the question that waits in Midcall, as its global shortcut does
    Prompt,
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

/// The script that the Linux packages install, for everyone who has no package.
pub(crate) fn completions(shell: clap_complete::Shell) -> String {
    // The generator panics when a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "midcall", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
