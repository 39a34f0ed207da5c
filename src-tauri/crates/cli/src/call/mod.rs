//! `midcall call`: runs one tool, and gets each of its questions answered by a person or a script.

mod progress;
mod result;
mod trace;

use clap::Args;
use midcall_credentials::HIDDEN;
use midcall_host::api::{ItemKind, Request, Target};
use serde_json::{Map, Value};

use self::progress::Followed;
use crate::answering::{AnswerArgs, Answerer, Watcher};
use crate::connection::{ServerArgs, with_host};
use crate::exit::{Failure, Result, Status};
use crate::login;

#[derive(Args)]
pub(crate) struct CallArgs {
    #[command(flatten)]
    server: ServerArgs,
    /// The tool's name, as `midcall tools` lists it
    tool: String,
    /// The tool's arguments, as a JSON object
    #[arg(long, value_name = "JSON")]
    args: Option<String>,
    #[command(flatten)]
    answering: AnswerArgs,
    /// Print the MCP result object
    #[arg(long)]
    json: bool,
    /// Print each JSON-RPC frame on stderr, with secrets masked
    #[arg(long)]
    trace: bool,
}

pub(crate) async fn run(args: CallArgs) -> Result<Status> {
    if args.args.iter().chain([&args.server.server]).any(|text| text.contains(HIDDEN)) {
        return Err(Failure::usage(format!(
            "The command has {HIDDEN} where a secret was masked. Put the value there."
        )));
    }
    let arguments = args.args.as_deref().map(read_arguments).transpose()?.unwrap_or_default();
    let mut answerer = Answerer::new(&args.answering)?;
    with_host(async |host, signals| {
        host.set_answerer(answerer.who());
        if args.trace {
            host.trace(trace::print);
        }
        signals.interrupt(login::connect(host, &args.server, answerer.at_terminal())).await?;
        let events = host.subscribe();
        let target = Target { server: args.server.server.clone(), kind: ItemKind::Tool, name: args.tool.clone() };
        let id = host.start_call(target, arguments)?;
        let mut watcher = Watcher::new(events, Followed::new(id));
        let call = match signals.interrupt(answerer.see_through(host, &mut watcher)).await {
            Ok(call) => call,
            Err(failure) => {
                // The call may have ended by itself meanwhile.
                let _ = host.dispatch(Request::StopCall { id }).await;
                return Err(failure);
            }
        };
        let status = result::print(&call, &args, &watcher.config_path).unwrap_or_else(Failure::report);
        Ok(answerer.finish(status))
    })
    .await
}

fn read_arguments(text: &str) -> Result<Map<String, Value>> {
    match serde_json::from_str(text) {
        Ok(Value::Object(arguments)) => crate::files::check_exact(text, "--args").map(|()| arguments),
        Ok(_) => Err(Failure::usage(r#"--args must be a JSON object, such as '{"city": "Kyoto"}'."#)),
        Err(error) => Err(Failure::usage(format!("--args is not valid JSON: {error}."))),
    }
}
