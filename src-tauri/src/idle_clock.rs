//! Counts how long it has been since a window went out of sight, or the last question ended.

use std::time::Duration;

use tauri::{AppHandle, Manager};
use tokio::sync::Notify;
use tokio::time::timeout;

const SETTING: &str = "MIDCALL_IDLE_SECONDS";
const USUAL_WAIT: Duration = Duration::from_secs(120);

pub(crate) struct IdleClock {
    wait: Duration,
    restarted: Notify,
}

impl IdleClock {
    pub(crate) fn from_env() -> Result<Self, String> {
        let wait = match std::env::var_os(SETTING).filter(|value| !value.is_empty()) {
            None => USUAL_WAIT,
            Some(value) => match value.to_string_lossy().trim().parse::<u32>() {
                Ok(seconds @ 1..) => Duration::from_secs(seconds.into()),
                _ => return Err(format!("{SETTING} must be a whole number from 1 up, not `{}`.", value.display())),
            },
        };
        Ok(Self { wait, restarted: Notify::new() })
    }

    /// The clock then stands still until it is restarted.
    pub(crate) async fn run_out(&self) {
        self.restarted.notified().await;
        while timeout(self.wait, self.restarted.notified()).await.is_ok() {}
    }
}

pub(crate) fn restart(app: &AppHandle) {
    app.state::<IdleClock>().restarted.notify_one();
}
