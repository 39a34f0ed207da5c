//! Connects a server, and connects it again with back-off when it is lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::server::Status;
use super::watching::Watcher;
use super::{Server, Servers, demo, lists};
use crate::auth::{Account, SignInError};
use crate::config::{Address, Entry, Starter};
use crate::connection::{ConnectError, Trouble};
use crate::events::now;

const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(60);
/// A connection that lasted this long starts the back-off afresh.
const STABLE: Duration = Duration::from_secs(30);
/// A command that fails this often in a row waits for the user. A URL is tried for ever, since networks come back.
const MOST_RESTARTS: u32 = 6;

pub(super) async fn run(servers: Arc<Servers>, server: Arc<Server>, previous: Option<Arc<Server>>, starter: Starter) {
    let _stopped = server.stopped.clone().drop_guard();
    // The old process may hold a port or a lock that the new one needs.
    if let Some(previous) = previous {
        previous.stopped.cancelled().await;
    }
    let Some(entry) = server.entry.as_ref().ok().filter(|entry| entry.enabled) else { return };
    // A copy in an AI app's folder is replaced along with the entry's own server.
    if starter == Starter::App && server.folder().is_none() {
        tokio::select! {
            _ = server.stop.wait() => return,
            watcher = Watcher::begin(servers.clone(), server.clone()) => drop(tokio::spawn(watcher.run())),
        }
    }

    let mut failures = 0;
    while server.stop.reason().is_none() {
        // Boxed, so that a server which is disabled or waits for its next try does not hold room for a connection.
        let (mut error, lasted) = Box::pin(serve(&servers, &server, entry, starter)).await;
        if server.stop.reason().is_some() {
            return;
        }
        if let Some(account) = server.account()
            && error.ends_with_sign_in()
        {
            await_sign_in(&servers, &server, &account, error).await;
            continue;
        }
        if let Address::Command(command) = &entry.address
            && !error.needs_the_user()
            && let Some(advice) = servers.connector.inheritance.advice(command, &error.stderr)
        {
            error.cause = format!("{} {advice}", error.cause);
        }
        failures = if lasted >= STABLE { 0 } else { failures };
        let gives_up = failures >= MOST_RESTARTS && matches!(entry.address, Address::Command(_));
        // Each further try would only repeat its traceback.
        let awaits_fix = lasted.is_zero() && server.watched.lock().view.as_ref().is_some_and(|it| it.warning.is_none());
        if starter == Starter::CommandLine || gives_up || awaits_fix || error.needs_the_user() {
            return servers.set_status(&server, Status::Failed { error, retry_at: None });
        }
        let delay = FIRST_RETRY.saturating_mul(2_u32.saturating_pow(failures)).min(LONGEST_RETRY);
        let delay = delay.max(error.retry_after.unwrap_or_default());
        failures = failures.saturating_add(1);
        servers.set_status(&server, Status::Failed { error, retry_at: Some(now() + delay.as_millis() as u64) });
        tokio::select! {
            _ = server.stop.wait() => return,
            () = server.wanted.notified() => {}
            () = tokio::time::sleep(delay) => {}
        }
        servers.set_status(&server, Status::Connecting);
    }
}

/// Opens nothing by itself. It returns when another try is worth it, or the server is stopped.
async fn await_sign_in(servers: &Servers, server: &Server, account: &Account, mut error: ConnectError) {
    let before = account.last_read();
    let wait = async {
        if error.kind == Trouble::SignIn && !account.may_offer_sign_in().await {
            error = ConnectError::new(
                Trouble::Credentials,
                format!("The server refused access (HTTP 401). {}", SignInError::NotOffered),
            );
        }
        servers.set_status(server, Status::Failed { error, retry_at: None });
        tokio::select! {
            () = server.wanted.notified() => {}
            () = account.signed_in_since(&before) => {}
            () = lists::show_sign_in(servers, server, account, || ()) => {}
        }
        servers.set_status(server, Status::Connecting);
    };
    tokio::select! {
        _ = server.stop.wait() => {}
        () = wait => {}
    }
}

/// Returns why the connection ended or never began, and how long it lasted.
async fn serve(servers: &Servers, server: &Server, entry: &Entry, starter: Starter) -> (ConnectError, Duration) {
    if let (true, Address::Remote(remote)) = (entry.is_demo, &entry.address) {
        demo::serve(&remote.url, &servers.data_dir).await;
    }
    let mut session = match servers.connector.connect(&server.name, entry, starter, &server.account, &server.stop).await
    {
        Ok(session) => session,
        Err(error) => return (error, Duration::ZERO),
    };
    let started = Instant::now();
    let connection = session.connection.clone();
    servers.note(server, &format!("Connected, with protocol version {}.", connection.protocol));
    let read_lists = async {
        if let Err(fault) = lists::load_tools(servers, server, &connection).await {
            return fault.into();
        }
        servers.set_status(server, Status::Ready(connection.clone()));
        lists::follow(servers, server, &connection, starter).await;
        std::future::pending().await
    };
    let set_log_level = async {
        connection.set_log_level().await;
        std::future::pending().await
    };
    let error = tokio::select! {
        biased;
        reason = server.stop.wait() => ConnectError::new(Trouble::Broken, reason),
        reason = session.lost() => {
            ConnectError::new(if server.is_starting() { Trouble::LostWhileListing } else { Trouble::Lost }, reason)
        }
        error = set_log_level => error,
        error = read_lists => error,
    };
    let lasted = started.elapsed();
    let stderr = session.close(error.cause.clone()).await;
    (ConnectError { stderr, ..error }, lasted)
}
