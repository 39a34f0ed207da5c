//! The wrapper's connection to the app. Only a question or a review starts the app.

use std::io;
use std::time::{Duration, Instant};

use midcall_host::Profile;
use midcall_host::wrapped::{Order, Report, SecretValues};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::PREFACE;
use super::pipes::Pipes;
use crate::frames::{Line, Lines};
use crate::{launch, socket};

/// Changes are gathered for this long, so that a busy server does not wake the app for each frame.
const GATHERING: Duration = Duration::from_millis(10);
const APP_LEFT: &str = "Midcall closed before the user answered. The next question starts it again.";
const OTHER_VERSION: &str = "The Midcall that is running is another version than this command. Quit it, and try again.";

pub(super) struct Link<'a> {
    pub(super) profile: &'a Profile,
    pub(super) pipes: &'a Pipes,
    pub(super) secrets: SecretValues,
    pub(super) due: Notify,
}

/// Why a connection ended.
enum Parting {
    ServerExited,
    AppLeft,
    NotStarted(launch::LaunchError),
    /// It was not running, or on its way out, and has been given no question.
    NoWelcome,
    OtherVersion,
}

impl Link<'_> {
    /// Returns once the app has been told that the server exited, or cannot be.
    pub(super) async fn run(&self) {
        tokio::select! {
            () = self.keep_time() => {}
            () = self.keep_in_touch() => {}
        }
    }

    async fn keep_time(&self) {
        let mut pause = None;
        loop {
            if timeout(pause.unwrap_or(Duration::MAX), self.pipes.stirred.notified()).await.is_ok() {
                tokio::select! {
                    () = sleep(GATHERING) => {}
                    () = self.pipes.question_asked.notified() => {}
                }
            }
            self.pipes.settle();
            pause = self.pipes.with_state(|state| state.tick(Instant::now()));
            self.due.notify_one();
        }
    }

    async fn keep_in_touch(&self) {
        loop {
            while self.pipes.with_state(|state| state.outbox.is_empty()) {
                self.due.notified().await;
            }
            let is_needed = self.pipes.with_state(|state| state.needs_app() && !state.has_exited);
            let parting = if is_needed {
                match launch::connect(self.profile).await {
                    Ok(stream) => self.converse(stream).await,
                    Err(cause) => Parting::NotStarted(cause),
                }
            } else if let Ok(stream) = socket::connect(self.profile).await {
                self.converse(stream).await
            } else {
                Parting::NoWelcome
            };
            let has_exited = self.pipes.change(|state| {
                match parting {
                    Parting::ServerExited => {}
                    Parting::AppLeft => {
                        state.fail_questions(APP_LEFT);
                        state.forget_app();
                    }
                    Parting::OtherVersion => state.hand_questions_back(OTHER_VERSION),
                    Parting::NotStarted(cause) => {
                        state.hand_questions_back(&format!("Midcall is not running, and {cause}."))
                    }
                    // A question that came meanwhile still has to start the app.
                    Parting::NoWelcome if state.needs_app() => {}
                    Parting::NoWelcome => state.forget_app(),
                }
                state.has_exited
            });
            if has_exited {
                return;
            }
        }
    }

    async fn converse(&self, stream: socket::Stream) -> Parting {
        let (reader, mut writer) = tokio::io::split(stream);
        let mut lines = Lines::from_app(reader);
        // If this fails, so does the read.
        let greeting = self.pipes.with_state(|state| state.greeting());
        let _ = self.write(&mut writer, PREFACE.to_vec(), greeting).await;
        match lines.next().await {
            Some(Line::Whole(line)) if matches!(serde_json::from_slice(&line), Ok(Order::Welcome)) => {}
            Some(_) => return Parting::OtherVersion,
            None => {
                sleep(GATHERING).await;
                return Parting::NoWelcome;
            }
        }
        tokio::select! {
            biased;
            parting = self.take_orders(lines) => parting,
            reported = self.report(writer) => if reported.is_ok() { Parting::ServerExited } else { Parting::AppLeft },
        }
    }

    async fn take_orders(&self, mut lines: Lines<impl AsyncRead + Unpin>) -> Parting {
        while let Some(Line::Whole(line)) = lines.next().await
            && line.ends_with(b"\n")
        {
            let Ok(order) = serde_json::from_slice::<Order>(&line) else { return Parting::OtherVersion };
            let revealed = self.secrets.typed_in(&order);
            self.pipes.change(|state| {
                state.outbox.extend(revealed);
                state.obey(order);
            });
        }
        Parting::AppLeft
    }

    /// Returns after the report that the server exited.
    async fn report(&self, mut writer: impl AsyncWrite + Unpin) -> io::Result<()> {
        loop {
            let reports = self.pipes.with_state(|state| state.outbox.take());
            let is_last = reports.iter().any(|report| matches!(report, Report::Exited { .. }));
            self.write(&mut writer, Vec::new(), reports).await?;
            if is_last {
                return Ok(());
            }
            self.due.notified().await;
        }
    }

    /// Writes `bytes`, and then the reports without their secrets.
    async fn write(
        &self,
        writer: &mut (impl AsyncWrite + Unpin),
        mut bytes: Vec<u8>,
        reports: Vec<Report>,
    ) -> io::Result<()> {
        for report in reports.into_iter().flat_map(|report| self.secrets.hide_in(report)) {
            serde_json::to_writer(&mut bytes, &report)?;
            bytes.push(b'\n');
        }
        writer.write_all(&bytes).await?;
        writer.flush().await
    }
}
