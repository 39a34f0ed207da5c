//! Stands in for the Tauri shell, so that the UI's tests can drive the real host from a browser without opening a port.
//!
//! Each line of stdin is `{"id", "request"}`, answered by `{"id", "reply"}` or `{"id", "error"}`, or else a bare `{"id"}`,
//! which subscribes and is answered by many `{"id", "events"}`. `{"id", "unsubscribe": true}` ends that
//! subscription. `{"id", "page": URL}` gets a panel's page. The host stops when stdin closes.

mod file_dialog;

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::error::Error;
use std::io::Write;

use midcall_host::{Dispatcher, Host, Options, PanelShell, Profile, Subscription};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio_util::task::AbortOnDropHandle;

#[derive(Deserialize)]
struct Line {
    id: u64,
    request: Option<Value>,
    page: Option<String>,
    #[serde(default)]
    unsubscribe: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    midcall_host::runtime()?.block_on(run())
}

async fn run() -> Result<(), Box<dyn Error>> {
    if std::env::var_os("MIDCALL_HOME").is_none() {
        return Err("Set MIDCALL_HOME to a scratch folder. The bridge never runs on a person's own profile.".into());
    }
    let own_program = std::env::current_exe()?.with_file_name(format!("midcall{EXE_SUFFIX}"));
    let host = Host::new(Options { profile: Profile::from_env()?, own_program, system_browser: None });
    let file_dialog = file_dialog::in_folder(Profile::from_env()?.data_dir().to_owned());
    host.keep_log();
    host.add_chat(midcall_chat::for_window(host.chats()));
    host.add_shared_memory(midcall_shared_memory::for_window(host.shared_memory()));
    host.panels().show_in(PanelShell { base_url: "http://midcall-pack.localhost/".into(), file_dialog });
    host.start_all();
    midcall_gateway::serve(host.clients(), host.wrappers(), &Profile::from_env()?);
    let served = serve(&host).await;
    host.shutdown().await;
    served
}

async fn serve(host: &Host) -> Result<(), Box<dyn Error>> {
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    let (dispatcher, mut subscriptions) = (Dispatcher::new(host.clone()), BTreeMap::new());
    while let Some(line) = lines.next_line().await? {
        let Line { id, request, page, unsubscribe } = serde_json::from_str(&line)?;
        match (request, page) {
            (Some(request), _) => dispatcher.send(&request, move |outcome| match outcome {
                Ok(reply) => send(id, "reply", &reply),
                Err(error) => send(id, "error", &error),
            }),
            (_, Some(url)) => drop(tokio::spawn(serve_page(host.clone(), id, url))),
            _ if unsubscribe => drop(subscriptions.remove(&id)),
            _ => drop(subscriptions.insert(id, AbortOnDropHandle::new(tokio::spawn(forward(id, host.subscribe()))))),
        }
    }
    Ok(())
}

async fn serve_page(host: Host, id: u64, url: String) {
    let page = tokio::task::block_in_place(|| host.panels().page(&url).or_else(|| host.apps().page(&url)));
    let reply = page.map(|page| json!({ "headers": BTreeMap::from(page.headers()), "body": page.body }));
    send(id, "reply", &reply);
}

async fn forward(id: u64, mut events: Subscription) {
    let mut batch = Vec::new();
    while events.recv_many(&mut batch, usize::MAX).await > 0 {
        send(id, "events", &batch);
        batch.clear();
    }
}

/// Straight to text, as in the app. A `Value` on the way would count against the memory cap in the tests of limits.
fn send(id: u64, key: &str, message: &impl Serialize) {
    let message = serde_json::to_string(message).expect("the API's types can be written");
    // A failure means that the test is gone, and then stdin is closed as well.
    let _ = writeln!(std::io::stdout().lock(), r#"{{"id":{id},"{key}":{message}}}"#);
}
