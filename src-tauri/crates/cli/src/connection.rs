//! The life of the host for one command: one server is connected, and no child outlives the command.

use clap::Args;
use futures::future::{BoxFuture, FutureExt, Shared};
use midcall_host::api::Protocol;
use midcall_host::{Host, Options, Profile};

use crate::exit::{Failure, Result, Status};

#[derive(Args)]
pub(crate) struct ServerArgs {
    /// A name from mcp.json, or a URL
    pub(crate) server: String,
    /// Use this protocol version, such as 2025-11-25 or auto, instead of the server's `protocol` key
    #[arg(long, value_name = "VERSION", value_parser = protocol)]
    pub(crate) protocol: Option<Protocol>,
}

pub(crate) fn protocol(text: &str) -> std::result::Result<Protocol, String> {
    serde_json::from_value(text.into()).map_err(|_| format!("use {}", Protocol::CHOICES))
}

pub(crate) fn new_host() -> Result<Host> {
    host_of(Profile::from_env()?)
}

fn host_of(profile: Profile) -> Result<Host> {
    Ok(Host::new(Options { profile, own_program: std::env::current_exe()?, system_browser: None }))
}

pub(crate) async fn with_host(work: impl AsyncFnOnce(&Host, Signals) -> Result<Status>) -> Result<Status> {
    with_host_of(Profile::from_env()?, work).await
}

pub(crate) async fn with_host_of(
    profile: Profile,
    work: impl AsyncFnOnce(&Host, Signals) -> Result<Status>,
) -> Result<Status> {
    let signals = Signals::listen()?;
    let host = host_of(profile)?;
    let outcome = work(&host, signals).await;
    host.shutdown().await;
    host.storage_troubles().iter().for_each(|trouble| crate::output::note(&trouble.message));
    outcome
}

/// Gives the status to end with, once a signal has asked for that.
pub(crate) struct Signals(Shared<BoxFuture<'static, Status>>);

impl Signals {
    pub(crate) fn listen() -> Result<Self> {
        Ok(Self(next_signal()?.boxed().shared()))
    }

    /// Runs `work`, unless a signal comes first.
    pub(crate) async fn interrupt<T, E: Into<Failure>>(
        &self,
        work: impl Future<Output = std::result::Result<T, E>>,
    ) -> Result<T> {
        tokio::select! {
            outcome = work => outcome.map_err(Into::into),
            status = self.0.clone() => Err(Failure::stopped(status)),
        }
    }
}

#[cfg(unix)]
fn next_signal() -> Result<impl Future<Output = Status>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut waits = Vec::new();
    for (kind, status) in [
        (SignalKind::interrupt(), Status::Interrupted),
        (SignalKind::terminate(), Status::Terminated),
        (SignalKind::hangup(), Status::HungUp),
    ] {
        let mut stream = signal(kind)?;
        waits.push(Box::pin(async move {
            stream.recv().await;
            status
        }));
    }
    Ok(async { futures::future::select_all(waits).await.0 })
}

#[cfg(windows)]
fn next_signal() -> Result<impl Future<Output = Status>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    let (mut interrupt, mut halt, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = halt.recv() => {}
            _ = close.recv() => {}
        }
        Status::Interrupted
    })
}
