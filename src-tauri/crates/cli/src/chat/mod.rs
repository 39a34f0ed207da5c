//! `midcall chat`: takes turns with a model or an agent, and gets each question answered by a person or a script.

mod printer;

use clap::Args;
use midcall_chat::LONGEST_MESSAGE;
use midcall_host::api::{ChatReply, ChatRequest, ConversationId, Reply, Request};
use midcall_host::chats::Reviewing;
use midcall_host::{ErrorCode, Host, HostError};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader, Stdin};

use self::printer::Printer;
use crate::answering::{AnswerArgs, Answerer, Watcher};
use crate::connection::with_host;
use crate::exit::{Failure, Result, Status};
use crate::{files, terminal};

#[derive(Args)]
pub(crate) struct ChatArgs {
    /// One message, whose reply goes to stdout. Without it, a conversation
    message: Option<String>,
    /// A name under "chat" in mcp.json; the default is the first
    #[arg(long, value_name = "NAME")]
    with: Option<String>,
    /// Let tools run without a review
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    answering: AnswerArgs,
}

/// Where the person's messages come from.
enum Messages {
    One(Option<String>),
    Terminal,
    /// One on each line.
    Piped(BufReader<Stdin>),
}

pub(crate) async fn run(args: ChatArgs) -> Result<Status> {
    let mut messages = match args.message {
        Some(message) => Messages::One(Some(message)),
        None if args.answering.answers.as_deref().is_some_and(files::is_stdin) => {
            return Err(Failure::usage("stdin cannot hold both the messages and --answers. Give a MESSAGE."));
        }
        None if terminal::is_attended() => Messages::Terminal,
        None => Messages::Piped(BufReader::new(tokio::io::stdin())),
    };
    let mut answerer = Answerer::new(&args.answering)?;
    let reviewing = if args.yes { Reviewing::Never } else { Reviewing::UntilAllowed };
    with_host(async |host, signals| {
        host.set_answerer(answerer.who());
        host.add_chat(midcall_chat::for_terminal(host.chats(), reviewing));
        host.add_shared_memory(midcall_shared_memory::for_terminal(host.shared_memory()));
        let provider = signals.interrupt(host.chats().provider(args.with.as_deref())).await?.name;
        let (mut watcher, mut id) = (Watcher::new(host.subscribe(), Printer::default()), None);
        while let Some(text) = signals.interrupt(messages.next()).await? {
            id = Some(send(host, id, &provider, text).await?);
            let status = signals.interrupt(answerer.see_through(host, &mut watcher)).await??;
            // At a terminal, the person can try again.
            if status != Status::Done && !matches!(messages, Messages::Terminal) {
                return Ok(answerer.unexpected().unwrap_or(status));
            }
        }
        Ok(answerer.finish(Status::Done))
    })
    .await
}

async fn send(host: &Host, id: Option<ConversationId>, provider: &str, text: String) -> Result<ConversationId> {
    let request = ChatRequest::Send { id, provider: provider.to_owned(), text };
    match host.dispatch(Request::Chat { request }).await? {
        Reply::Chat(ChatReply::Send(id)) => Ok(id),
        _ => Err(HostError::new(ErrorCode::System, "The chat did not start.").into()),
    }
}

impl Messages {
    async fn next(&mut self) -> Result<Option<String>> {
        loop {
            let message = match self {
                Self::One(message) => return Ok(message.take()),
                Self::Terminal => terminal::message().await?,
                Self::Piped(stdin) => next_line(stdin).await?,
            };
            if message.as_ref().is_none_or(|text| !text.trim().is_empty()) {
                return Ok(message);
            }
        }
    }
}

async fn next_line(stdin: &mut BufReader<Stdin>) -> Result<Option<String>> {
    let (mut line, room) = (Vec::new(), LONGEST_MESSAGE + "\u{feff}\r\n".len());
    match stdin.take(room as u64 + 1).read_until(b'\n', &mut line).await? {
        0 => return Ok(None),
        read if read > room => {
            return Err(Failure::usage(format!("A line of stdin is over the limit of {LONGEST_MESSAGE} bytes.")));
        }
        _ => {}
    }
    let line = midcall_files::decode(&line).map_err(|cause| Failure::usage(format!("Cannot read stdin: {cause}")))?;
    Ok(Some(line.lines().next().unwrap_or_default().to_owned()))
}
