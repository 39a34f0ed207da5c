//! The app's end of a wrapper's connection. Each has a session of its own, which knows no other's questions.

use midcall_host::wrapped::{Report, Wrappers};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncWrite};

use super::PREFACE;
use crate::frames::{self, Line, Lines};

/// Waits for the connection's first bytes, and leaves them unread. No JSON starts as the preface does.
pub(crate) async fn is_wrapper(stream: &mut (impl AsyncBufRead + Unpin)) -> bool {
    stream.fill_buf().await.is_ok_and(|first| first.first() == PREFACE.first())
}

/// Returning drops the session, which ends its runs and withdraws their questions.
pub(crate) async fn attend(wrappers: Wrappers, stream: impl AsyncBufRead + AsyncWrite) {
    let (input, mut output) = tokio::io::split(stream);
    let mut lines = Lines::from_app(input);
    let is_understood = matches!(lines.next().await, Some(Line::Whole(preface)) if preface == PREFACE);
    let (true, Some(Report::Hello(server))) = (is_understood, next_report(&mut lines).await) else {
        log::warn!("A wrapper was turned away. It ended early, or is of another version of Midcall.");
        // It is no order, which tells the wrapper that the versions differ.
        let _ = frames::write_line(&mut output, PREFACE.to_vec()).await;
        return;
    };
    let (mut session, mut orders) = wrappers.admit(server).await;
    let read = async {
        loop {
            tokio::select! {
                () = session.pass_next_answer() => {}
                report = next_report(&mut lines) => match report {
                    Some(report) => session.take(report).await,
                    None => return,
                },
            }
        }
    };
    let write = async {
        while let Some(order) = orders.recv().await {
            // A wrapper that has gone may have left reports that are still to be read.
            let _ = frames::write_line(&mut output, serde_json::to_vec(&order).unwrap_or_default()).await;
        }
    };
    tokio::select! {
        () = read => {}
        () = write => {}
    }
}

/// Safe to cancel.
async fn next_report(lines: &mut Lines<impl AsyncRead + Unpin>) -> Option<Report> {
    let Line::Whole(line) = lines.next().await? else { return None };
    serde_json::from_slice(&line)
        .inspect_err(|_| log::warn!("A wrapper was dropped for a report that cannot be read."))
        .ok()
}
