//! The life of the host for one command: one server is connected, and no child outlives the command.

use midcall_host::{ErrorCode, Host, Options, Profile};
use tokio::sync::watch;

use crate::args::ServerArgs;
use crate::exit::{Failure, Result, Status};
use crate::login::{self, Occasion};

pub(crate) struct Connection {
    pub(crate) host: Host,
    /// The server's name in the host.
    pub(crate) server: String,
    pub(crate) signals: Signals,
}

/// `may_ask` says whether a person is there to sign in, should the server need that. `prepare` runs before it starts.
pub(crate) async fn with_server(
    args: &ServerArgs,
    may_ask: bool,
    prepare: impl FnOnce(&Host),
    work: impl AsyncFnOnce(&Connection) -> Result<Status>,
) -> Result<Status> {
    with_host(async |host, signals| {
        prepare(host);
        signals.interrupt(connect(host, args, may_ask)).await?;
        work(&Connection { host: host.clone(), server: args.server.clone(), signals }).await
    })
    .await
}

async fn connect(host: &Host, args: &ServerArgs, may_ask: bool) -> Result<()> {
    match host.connect(&args.server, args.protocol).await {
        Ok(_) => Ok(()),
        Err(error) if error.code != ErrorCode::SignIn => Err(error.into()),
        Err(_) if may_ask => login::sign_in(host, &args.server, Occasion::OnTheWay).await,
        Err(error) => Err(login::run_login_first(&args.server, &error.message)),
    }
}

pub(crate) async fn with_host(work: impl AsyncFnOnce(&Host, Signals) -> Result<Status>) -> Result<Status> {
    let signals = Signals::listen()?;
    let options =
        Options { profile: Profile::from_env()?, own_program: std::env::current_exe()?, system_browser: None };
    let host = Host::new(options);
    let outcome = work(&host, signals).await;
    host.shutdown().await;
    host.storage_troubles().iter().for_each(|trouble| crate::output::note(&trouble.message));
    outcome
}

/// Holds the number of the signal that asked Midcall to end, once one has.
pub(crate) struct Signals(watch::Receiver<Option<u8>>);

impl Signals {
    pub(crate) fn listen() -> Result<Self> {
        let (sender, receiver) = watch::channel(None);
        let signal = next_signal()?;
        tokio::spawn(async move { sender.send_replace(Some(signal.await)) });
        Ok(Self(receiver))
    }

    /// Runs `work`, unless a signal comes first.
    pub(crate) async fn interrupt<T, E: Into<Failure>>(
        &self,
        work: impl Future<Output = std::result::Result<T, E>>,
    ) -> Result<T> {
        let mut signal = self.0.clone();
        tokio::select! {
            outcome = work => outcome.map_err(Into::into),
            Ok(number) = signal.wait_for(Option::is_some) => Err(Failure::signal(number.unwrap_or(Failure::SIGINT))),
        }
    }
}

#[cfg(unix)]
fn next_signal() -> Result<impl Future<Output = u8>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut waits = Vec::new();
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let mut stream = signal(kind)?;
        waits.push(Box::pin(async move {
            stream.recv().await;
            kind.as_raw_value() as u8
        }));
    }
    Ok(async { futures::future::select_all(waits).await.0 })
}

#[cfg(windows)]
fn next_signal() -> Result<impl Future<Output = u8>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    let (mut interrupt, mut halt, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = halt.recv() => {}
            _ = close.recv() => {}
        }
        Failure::SIGINT
    })
}
