//! Makes being told to stop the same as quitting, so that servers are stopped either way. It asks nothing.

use tauri::AppHandle;

/// Call inside the runtime.
#[cfg(unix)]
pub(crate) fn exit_on_any(app: &AppHandle) -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    for kind in [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()] {
        let (mut signal, app) = (signal(kind)?, app.clone());
        tokio::spawn(async move {
            signal.recv().await;
            app.exit(0);
        });
    }
    Ok(())
}

/// Call inside the runtime.
#[cfg(windows)]
pub(crate) fn exit_on_any(app: &AppHandle) -> std::io::Result<()> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};

    let (mut interrupt, mut close, app) = (ctrl_c()?, ctrl_close()?, app.clone());
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
        app.exit(0);
    });
    Ok(())
}
