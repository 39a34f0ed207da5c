//! Shows what a server printed and logged, to explain a failure.

use midcall_form::visible;
use midcall_host::Host;
use midcall_host::api::{Event, ServerLogKind, ServerLogLine, ServerState};

use crate::exit::{Failure, Status};
use crate::output;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Log {
    Unseen,
    /// `--trace` prints each line as it comes.
    Traced,
}

impl Log {
    /// Reports why the command's one server did not connect.
    pub(crate) async fn explain_start(self, host: &Host, mut failure: Failure) -> Status {
        let servers = match host.subscribe().recv().await {
            Some(Event::Snapshot { servers, .. }) => servers,
            _ => Vec::new(),
        };
        let Some(server) = servers.first() else { return failure.report() };
        let ServerState::Failed { stderr, .. } = &server.state else { return failure.report() };
        // The message ends with the last few lines, and the log has them all.
        let tail: String = stderr.iter().map(|line| format!("\n  {line}")).collect();
        failure.message.truncate(failure.message.strip_suffix(&tail).unwrap_or(&failure.message).len());
        let status = failure.report();
        self.print(host, &server.name).await;
        status
    }

    /// Stops the server first, since a traceback can trail the error that it explains.
    pub(crate) async fn print(self, host: &Host, server: &str) {
        if self == Self::Traced {
            return;
        }
        host.shutdown().await;
        let shown = |line: ServerLogLine| match line.kind {
            ServerLogKind::Stderr | ServerLogKind::Stdout => Some(line.text),
            ServerLogKind::Message => Some(format!("[{}] {}", message_label(&line), line.text)),
            ServerLogKind::Sent | ServerLogKind::Received | ServerLogKind::Status => None,
        };
        let text = host.server_log(server).into_iter().filter_map(shown).collect::<Vec<_>>().join("\n");
        if !text.trim().is_empty() {
            output::note(&format!("\nThe server's output:\n{}", text.trim_matches('\n')));
        }
    }
}

/// Such as `log warning db`.
pub(crate) fn message_label(line: &ServerLogLine) -> String {
    let words = ["log"].into_iter().chain(line.level.as_deref()).chain(line.logger.as_deref());
    visible(&words.collect::<Vec<_>>().join(" ")).into_owned()
}
