//! `midcall gateway`: carries a client's frames to the app and back, and outlasts the app.
//!
//! Frames pass as bytes. The relay only notes which requests are open, so that it can fail them if the app goes away,
//! and how the session began, so that it can begin it again.

use std::io;
use std::time::Duration;

use midcall_host::Profile;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncRead, AsyncWrite, ReadHalf, WriteHalf};

use crate::batch::{self, Batches};
use crate::frames::{self, Envelope, INTERNAL_ERROR, INVALID_REQUEST, Line, Lines, PARSE_ERROR, error, response};
use crate::launch::LaunchError;
use crate::version::Version;
use crate::{Options, launch, socket};

const APP_LEFT: &str =
    "Midcall closed before this finished, so it may or may not have run. The next request starts Midcall again.";
/// The id of the relay's own `ping`, and of the `initialize` that it repeats. The client must not see their replies.
const OWN_ID: &str = "midcall/initialize";
/// Once its servers have started, a script that pipes its requests in gets this long for the replies. The SDKs give a server 2 s to exit.
const LAST_REPLIES: Duration = Duration::from_secs(1);
/// After this, a silent app is taken to be busy.
const FIRST_REPLY: Duration = Duration::from_secs(2);

struct App {
    lines: Lines<ReadHalf<socket::Stream>>,
    writer: WriteHalf<socket::Stream>,
}

impl App {
    fn on(stream: socket::Stream) -> Self {
        let (reader, writer) = tokio::io::split(stream);
        Self { lines: Lines::from_app(reader), writer }
    }

    /// An app that is being killed still takes connections for a moment.
    async fn has_left(&mut self) -> bool {
        let ping = json!({ "jsonrpc": "2.0", "id": OWN_ID, "method": "ping" });
        frames::write(&mut self.writer, &ping).await.is_err()
            || matches!(tokio::time::timeout(FIRST_REPLY, self.lines.next()).await, Ok(None))
    }
}

struct Relay<'a, W> {
    profile: &'a Profile,
    options: Options,
    output: W,
    app: Option<App>,
    open: Vec<Value>,
    batches: Batches,
    initialize: Option<Value>,
    /// Each `subscriptions/listen` by id, and whether the client has had its acknowledgement.
    listens: Vec<(Value, Vec<u8>, bool)>,
}

/// Returns when `input` ends.
pub async fn relay(
    profile: &Profile,
    options: Options,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    let mut client = Lines::from_client(input);
    let (app, open, batches, initialize, listens) = Default::default();
    let mut relay = Relay { profile, options, output, app, open, batches, initialize, listens };
    loop {
        let from_app = async {
            match &mut relay.app {
                Some(app) => app.lines.next().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            // The app goes first, so that a request is not sent to one that has already left.
            biased;
            line = from_app => match line {
                Some(Line::Whole(line)) if line.ends_with(b"\n") => relay.pass_to_client(line).await?,
                _ => relay.lose_app().await?,
            },
            line = client.next() => match line {
                Some(Line::Whole(line)) => relay.take(line).await?,
                Some(Line::TooLarge { id }) => relay.reply(&id, Err(frames::too_large())).await?,
                None => return relay.finish().await,
            },
        }
    }
}

impl<W: AsyncWrite + Unpin> Relay<'_, W> {
    async fn reply(&mut self, id: &Value, reply: frames::Reply) -> io::Result<()> {
        self.settle(id, Some(response(id, reply).to_string().into_bytes())).await
    }

    /// Ends a request, with its reply or, when it was cancelled, with none.
    async fn settle(&mut self, id: &Value, reply: Option<Vec<u8>>) -> io::Result<()> {
        self.open.retain(|open| open != id);
        self.listens.retain(|(listen, ..)| listen != id);
        match self.batches.settle(id, reply) {
            Some(line) => frames::write_line(&mut self.output, line).await,
            None => Ok(()),
        }
    }

    async fn finish(&mut self) -> io::Result<()> {
        let started = json!({ "jsonrpc": "2.0", "id": frames::STARTED, "method": frames::STARTED });
        if !self.open.is_empty()
            && let Some(app) = &mut self.app
            && frames::write(&mut app.writer, &started).await.is_ok()
        {
            self.pass_last_replies().await?;
        }
        tokio::time::timeout(LAST_REPLIES, self.pass_last_replies()).await.unwrap_or(Ok(()))
    }

    /// Until no request is open, or the app says that the servers have started.
    async fn pass_last_replies(&mut self) -> io::Result<()> {
        while !self.open.is_empty()
            && let Some(app) = &mut self.app
            && let Some(Line::Whole(line)) = app.lines.next().await
            && frames::id_of(&line) != frames::STARTED
        {
            self.pass_to_client(line).await?;
        }
        Ok(())
    }

    async fn pass_to_client(&mut self, line: Vec<u8>) -> io::Result<()> {
        let Some(envelope) = Envelope::of(&line) else { return Ok(()) };
        match (envelope.id, envelope.method.as_deref()) {
            (Some(id), _) if id == OWN_ID => return Ok(()),
            (Some(id), _) => return self.settle(&id, Some(line)).await,
            (None, Some("notifications/subscriptions/acknowledged")) => {
                let id = &params(&line)["_meta"]["io.modelcontextprotocol/subscriptionId"];
                let listen = self.listens.iter_mut().find(|(listen, ..)| listen == id);
                if listen.is_some_and(|(.., acknowledged)| std::mem::replace(acknowledged, true)) {
                    return Ok(());
                }
            }
            (None, _) => {}
        }
        frames::write_line(&mut self.output, line).await
    }

    async fn take(&mut self, line: Vec<u8>) -> io::Result<()> {
        match frames::refusal_of_bulk(&line) {
            Some((id, refusal)) => self.reply(&id, Err(refusal)).await,
            None if line.trim_ascii_start().starts_with(b"[") => self.pass_batch(&line).await,
            None => self.pass_to_app(line).await,
        }
    }

    async fn pass_to_app(&mut self, line: Vec<u8>) -> io::Result<()> {
        let Some(Envelope { id, method }) = Envelope::of(&line) else {
            return self.reply(&Value::Null, Err(error(PARSE_ERROR, "The message is not a JSON object."))).await;
        };
        match (id, method.as_deref()) {
            // A ping must not bring back an app that the user quit.
            (Some(id), Some("ping")) if self.app.is_none() => return self.reply(&id, Ok(json!({}))).await,
            (Some(id), Some(method)) => {
                if self.app.is_none()
                    && let Err(cause) = self.connect().await
                {
                    let message = format!("Midcall is not running, and {cause}. Open Midcall and try again.");
                    return self.reply(&id, Err(error(INTERNAL_ERROR, message))).await;
                }
                match method {
                    "subscriptions/listen" => self.listens.push((id, line.clone(), false)),
                    "initialize" => {
                        self.initialize = Some(params(&line));
                        self.open.push(id);
                    }
                    _ => self.open.push(id),
                }
            }
            (None, Some("notifications/cancelled")) => self.settle(&params(&line)["requestId"], None).await?,
            _ => {}
        }
        if let Some(app) = &mut self.app
            && frames::write_line(&mut app.writer, line).await.is_err()
        {
            self.lose_app().await?;
        }
        Ok(())
    }

    async fn pass_batch(&mut self, line: &[u8]) -> io::Result<()> {
        let version = self.initialize.as_ref().map(|params| Version::agreed(&params["protocolVersion"]));
        let messages = match serde_json::from_slice::<Vec<Value>>(line) {
            Err(cause) => Err(error(PARSE_ERROR, format!("The message cannot be read: {cause}."))),
            Ok(_) if version != Some(Version::March2025) => {
                Err(error(INVALID_REQUEST, "A message must be an object. Only protocol 2025-03-26 has batches."))
            }
            Ok(messages) if (1..=batch::LARGEST).contains(&messages.len()) => Ok(messages),
            Ok(_) => Err(error(INVALID_REQUEST, format!("A batch holds from 1 to {} messages.", batch::LARGEST))),
        };
        let lines: Vec<_> = match messages {
            Ok(messages) => messages.iter().map(|message| message.to_string().into_bytes()).collect(),
            Err(refusal) => return self.reply(&Value::Null, Err(refusal)).await,
        };
        let replied_under = |line: &Vec<u8>| match Envelope::of(line) {
            Some(Envelope { id, method }) => method.and(id),
            None => Some(Value::Null),
        };
        self.batches.open(lines.iter().filter_map(replied_under).collect());
        for line in lines {
            match Envelope::of(&line) {
                Some(_) => self.pass_to_app(line).await?,
                None => self.reply(&Value::Null, Err(error(INVALID_REQUEST, "A message must be an object."))).await?,
            }
        }
        Ok(())
    }

    async fn connect(&mut self) -> Result<(), LaunchError> {
        let mut app = App::on(launch::connect(self.profile).await?);
        if app.has_left().await {
            app = App::on(launch::connect(self.profile).await?);
        }
        let options = frames::notification(frames::OPTIONS, json!(self.options));
        frames::write(&mut app.writer, &options).await.map_err(LaunchError::Closed)?;
        if let Some(params) = &self.initialize {
            let initialize = json!({ "jsonrpc": "2.0", "id": OWN_ID, "method": "initialize", "params": params });
            frames::write(&mut app.writer, &initialize).await.map_err(LaunchError::Closed)?;
        }
        for (_, line, _) in &self.listens {
            frames::write_line(&mut app.writer, line.clone()).await.map_err(LaunchError::Closed)?;
        }
        self.app = Some(app);
        Ok(())
    }

    async fn lose_app(&mut self) -> io::Result<()> {
        self.app = None;
        for id in std::mem::take(&mut self.open) {
            self.reply(&id, Err(error(INTERNAL_ERROR, APP_LEFT))).await?;
        }
        Ok(())
    }
}

fn params(line: &[u8]) -> Value {
    serde_json::from_slice::<Map<String, Value>>(line).unwrap_or_default().remove("params").unwrap_or_default()
}
