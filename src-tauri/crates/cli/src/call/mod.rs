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
use crate::connection::with_host_of;
use crate::exit::{Failure, Result, Status};
use crate::placeholders::Placeholders;
use crate::reach::{ReachArgs, masked};
use crate::server_log::Log;

const USAGE: &str = "Write `midcall call SERVER TOOL`, or `midcall call TOOL -- COMMAND…`.";

#[derive(Args)]
pub(crate) struct CallArgs {
    /// A name from mcp.json, or a URL. Leave it out when you give a COMMAND
    server: Option<String>,
    /// The tool's name, as `midcall tools` lists it
    tool: Option<String>,
    #[command(flatten)]
    reach: ReachArgs,
    /// The tool's arguments, as a JSON object. They are not checked against its schema
    #[arg(long, value_name = "JSON")]
    args: Option<String>,
    #[command(flatten)]
    answering: AnswerArgs,
    /// Print the MCP result object
    #[arg(long)]
    json: bool,
    /// Print each JSON-RPC frame, and the server's output and log messages, on stderr, with secrets masked
    #[arg(long)]
    trace: bool,
}

pub(crate) async fn run(args: CallArgs) -> Result<Status> {
    let (reach, [tool]) = args.reach.resolve(args.server.iter().chain(&args.tool).cloned().collect(), USAGE)?;
    let arguments = read_arguments(args.args.as_deref().unwrap_or("{}"), args.answering.placeholders)?;
    let mut answerer = Answerer::new(&args.answering)?;
    with_host_of(reach.profile()?, async |host, signals| {
        host.set_answerer(answerer.who());
        let log = if args.trace { Log::Traced } else { Log::Unseen };
        if args.trace {
            host.trace(trace::frame);
            host.trace_lines(trace::line);
        }
        let server = match signals.interrupt(reach.connect(host, answerer.at_terminal())).await {
            Ok(server) => server,
            Err(failure) => return Ok(log.explain_start(host, failure).await),
        };
        let events = host.subscribe();
        let target = Target { server: server.clone(), kind: ItemKind::Tool, name: tool };
        let id = host.start_call(target, arguments)?;
        let mut watcher = Watcher::new(events, Followed::new(id));
        let (status, overall) = match signals.interrupt(answerer.see_through(host, &mut watcher)).await {
            Ok(call) => {
                let status = result::print(&call, &args).unwrap_or_else(Failure::report);
                result::advise(&call, &reach, &watcher.config_path);
                (status, answerer.finish(status))
            }
            Err(failure) => {
                // The call may have ended by itself meanwhile.
                let _ = host.dispatch(Request::StopCall { id }).await;
                let status = failure.report();
                (status, status)
            }
        };
        if status == Status::Failed {
            log.print(host, &server).await;
        }
        Ok(overall)
    })
    .await
}

fn read_arguments(text: &str, placeholders: Placeholders) -> Result<Map<String, Value>> {
    if text.contains(HIDDEN) {
        return Err(masked());
    }
    let mut arguments =
        serde_json::from_str(text).map_err(|error| Failure::usage(format!("--args is not valid JSON: {error}.")))?;
    crate::files::check_exact(text, "--args")?;
    placeholders.fill(&mut arguments)?;
    match arguments {
        Value::Object(arguments) => Ok(arguments),
        _ => Err(Failure::usage(r#"--args must be a JSON object, such as '{"city": "Kyoto"}'."#)),
    }
}
