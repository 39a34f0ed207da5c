//! A Linux desktop may have no tray and no notifications, and only its session bus can tell.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures::StreamExt;
use tauri::{AppHandle, async_runtime};
use tokio::sync::OnceCell;
use zbus::proxy::{Builder, CacheProperties};
use zbus::zvariant::Value;
use zbus::{Connection, Proxy};

/// A service that takes longer counts as missing.
const PATIENCE: Duration = Duration::from_secs(3);
const WATCHER: (&str, &str) = ("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher");
const NOTIFICATIONS: (&str, &str) = ("org.freedesktop.Notifications", "/org/freedesktop/Notifications");
/// The action of a click on the notification itself.
const CLICK: &str = "default";

async fn service((name, path): (&'static str, &'static str)) -> zbus::Result<Proxy<'static>> {
    static BUS: OnceCell<Connection> = OnceCell::const_new();
    let builder = Builder::new(BUS.get_or_try_init(Connection::session).await?);
    builder.destination(name)?.path(path)?.interface(name)?.cache_properties(CacheProperties::No).build().await
}

async fn in_time<T>(request: impl Future<Output = zbus::Result<T>>) -> Option<T> {
    tokio::time::timeout(PATIENCE, request).await.ok()?.ok()
}

/// A watcher alone only collects icons. A host draws them.
pub(super) async fn has_tray() -> bool {
    in_time(async { service(WATCHER).await?.get_property("IsStatusNotifierHostRegistered").await }).await == Some(true)
}

/// Keeps one notification, which each later one replaces.
pub(super) struct Notifier {
    /// Zero when there is none.
    shown: Arc<AtomicU32>,
}

impl Notifier {
    pub(super) fn new(app: &AppHandle) -> Self {
        let shown = Arc::default();
        async_runtime::spawn(raise_on_click(app.clone(), Arc::clone(&shown)));
        Self { shown }
    }

    /// Whether the person will see it.
    pub(super) async fn show(&self, title: &str, body: &str) -> bool {
        let send = async {
            let service = service(NOTIFICATIONS).await?;
            let abilities: Vec<String> = service.call("GetCapabilities", &()).await?;
            let body =
                if abilities.iter().any(|ability| ability == "body-markup") { escape(body) } else { body.into() };
            let (replaces, actions, hints) =
                (self.shown.load(Ordering::SeqCst), vec![CLICK, "Answer"], HashMap::<&str, Value>::new());
            let notification = ("Midcall", replaces, "dialog-question", title, body, actions, hints, -1_i32);
            self.shown.store(service.call("Notify", &notification).await?, Ordering::SeqCst);
            Ok(())
        };
        in_time(send).await.is_some()
    }

    pub(super) async fn withdraw(&self) {
        let id = self.shown.swap(0, Ordering::SeqCst);
        if id != 0 {
            in_time(async { service(NOTIFICATIONS).await?.call_noreply("CloseNotification", &id).await }).await;
        }
    }
}

async fn raise_on_click(app: AppHandle, shown: Arc<AtomicU32>) -> zbus::Result<()> {
    let mut actions = service(NOTIFICATIONS).await?.receive_signal("ActionInvoked").await?;
    while let Some(signal) = actions.next().await {
        if signal
            .body()
            .deserialize::<(u32, &str)>()
            .is_ok_and(|action| action == (shown.load(Ordering::SeqCst), CLICK))
        {
            super::raise(&app);
        }
    }
    Ok(())
}

/// A tool's title must not become a link or an image.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
