//! Computers that share memory through a scripted service, with the real loop that syncs.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use midcall_host::shared_memory::AccountId;
use midcall_shared_memory::service::{Recollection, Record, Reply as ServiceReply, Service, ServiceError};
use midcall_shared_memory::sync::{self, Connector};
use parking_lot::Mutex;
use tokio::process::Child;
use tokio::task::JoinHandle;

use super::super::*;

/// Nothing connects to it.
const URL: &str = "http://127.0.0.1:9/";

#[derive(Default)]
pub(super) struct Held {
    pub(super) records: BTreeMap<String, String>,
    /// Each as the method and the record's text or id.
    pub(super) requests: Vec<String>,
    /// A create of a text with this in it fails so.
    pub(super) refuses: Vec<(&'static str, ServiceError)>,
    pub(super) loses_writes: bool,
}

/// One user's records.
#[derive(Clone, Default)]
pub(super) struct Cloud(pub(super) Arc<Mutex<Held>>);

#[derive(Clone, Default)]
pub(super) enum Line {
    #[default]
    Up,
    Failing(ServiceError),
    Hanging,
}

/// One computer's way to the service.
#[derive(Clone)]
struct Scripted {
    user: &'static str,
    cloud: Cloud,
    line: Arc<Mutex<Line>>,
}

impl Cloud {
    pub(super) fn count(&self, request: &str) -> usize {
        self.0.lock().requests.iter().filter(|made| made.starts_with(request)).count()
    }

    pub(super) fn was_sent(&self, text: &str) -> bool {
        self.0.lock().requests.iter().any(|made| made.contains(text))
    }

    pub(super) fn holding(&self, text: &str) -> Vec<(String, String)> {
        self.0.lock().records.clone().into_iter().filter(|(_, held)| held.contains(text)).collect()
    }

    /// Writes a record whose id is right, as anyone with the key can.
    pub(super) fn plant(&self, record: &Value) {
        self.0.lock().records.insert(midcall_files::digest(format!("ana\n{record}")), record.to_string());
    }
}

impl Scripted {
    fn serve<T: Send + 'static>(
        &self,
        request: String,
        reply: impl FnOnce(&mut Held) -> Result<T, ServiceError>,
    ) -> ServiceReply<'static, T> {
        let mut held = self.cloud.0.lock();
        held.requests.push(request);
        match self.line.lock().clone() {
            Line::Up => std::future::ready(reply(&mut held)).boxed(),
            Line::Failing(error) => std::future::ready(Err(error)).boxed(),
            Line::Hanging => std::future::pending().boxed(),
        }
    }
}

impl Service for Scripted {
    fn create<'a>(&'a self, Record { id, text }: &'a Record) -> ServiceReply<'a, ()> {
        self.serve(format!("create {text}"), |held| {
            if let Some((_, error)) = held.refuses.iter().find(|(part, _)| text.contains(part)) {
                return Err(error.clone());
            }
            if !held.loses_writes {
                held.records.entry(id.clone()).or_insert_with(|| text.clone());
            }
            Ok(())
        })
    }

    fn get<'a>(&'a self, id: &'a str) -> ServiceReply<'a, Option<Record>> {
        let record = |text: &String| Record { id: id.into(), text: text.clone() };
        self.serve(format!("get {id}"), |held| Ok(held.records.get(id).map(record)))
    }

    fn delete<'a>(&'a self, id: &'a str) -> ServiceReply<'a, ()> {
        self.serve(format!("delete {id}"), |held| {
            held.records.remove(id);
            Ok(())
        })
    }

    fn list(&self) -> ServiceReply<'_, Vec<Record>> {
        self.serve("list".into(), |held| {
            Ok(held.records.clone().into_iter().map(|(id, text)| Record { id, text }).collect())
        })
    }

    fn search<'a>(&'a self, _: &'a str, _: usize) -> ServiceReply<'a, Vec<Recollection>> {
        unreachable!("syncing never searches")
    }
}

impl Connector for Scripted {
    fn connect(&self) -> BoxFuture<'_, midcall_host::Result<Option<sync::Connection>>> {
        let account = AccountId::new(&URL.parse().unwrap(), "", self.user);
        std::future::ready(Ok(Some((account, Arc::new(self.clone()) as Arc<dyn Service>)))).boxed()
    }

    fn changed(&mut self) -> BoxFuture<'_, ()> {
        std::future::pending().boxed()
    }
}

pub(super) struct Lab {
    pub(super) cloud: Cloud,
    /// A scripted server, with sharing on.
    pub(super) entry: Value,
    _server: Child,
}

impl Lab {
    pub(super) async fn new() -> Self {
        let (mut entry, _server) = scripted_http(ERAS[0], &[]).await;
        entry["shareMemory"] = json!(true);
        Self { cloud: Cloud::default(), entry, _server }
    }

    pub(super) fn computer(&self) -> Computer {
        self.computer_with(json!({ "s": self.entry }))
    }

    pub(super) fn computer_with(&self, servers: Value) -> Computer {
        let service = Scripted { user: "ana", cloud: self.cloud.clone(), line: Arc::default() };
        let mut computer = Computer { app: App::stopped(), service, syncing: None };
        computer.write_config(servers);
        computer.app.host.start_all();
        computer.start_syncing();
        computer
    }
}

pub(super) struct Computer {
    pub(super) app: App,
    service: Scripted,
    syncing: Option<JoinHandle<()>>,
}

pub(super) fn down() -> Line {
    Line::Failing(ServiceError::Unreachable("no route.".into()))
}

/// It has a second field, so that what is filled in can fold.
pub(super) fn city_question(message: &str) -> Value {
    form(message, json!({ "city": { "type": "string" }, "nights": { "type": "integer" } }))
}

impl Computer {
    fn write_config(&self, servers: Value) {
        let account = json!({ "api": "agent-memory-server", "url": URL, "user": self.service.user });
        self.app.write_config(&json!({ "mcpServers": servers, "sharedMemory": account }).to_string());
    }

    pub(super) fn start_syncing(&mut self) {
        self.syncing = Some(tokio::spawn(sync::run(self.app.host.shared_memory().answers(), self.service.clone())));
    }

    /// Wherever it is. What is left is like the command line, which only writes to the database.
    pub(super) async fn stop_syncing(&mut self) {
        let syncing = self.syncing.take().unwrap();
        syncing.abort();
        assert!(syncing.await.unwrap_err().is_cancelled());
    }

    pub(super) async fn restart(mut self) -> Self {
        if self.syncing.is_some() {
            self.stop_syncing().await;
        }
        self.app = self.app.relaunch().await;
        self.start_syncing();
        self
    }

    pub(super) async fn restart_as(mut self, user: &'static str, cloud: &Cloud) -> Self {
        self.stop_syncing().await;
        self.service = Scripted { user, cloud: cloud.clone(), line: Arc::default() };
        self.write_config(serde_json::from_str::<Value>(&self.app.config()).unwrap()["mcpServers"].take());
        self.restart().await
    }

    pub(super) fn set_line(&self, line: Line) {
        *self.service.line.lock() = line;
    }

    pub(super) async fn ask_sync(&self, request: SyncRequest) -> SyncStatus {
        let Reply::Sync(status) = self.app.send(Request::Sync { request }).await else { unreachable!() };
        status
    }

    pub(super) async fn sync(&self) -> SyncStatus {
        self.ask_sync(SyncRequest::SyncNow).await
    }

    pub(super) async fn switch(&self, on: bool) -> SyncStatus {
        self.ask_sync(SyncRequest::Switch { server: "s".into(), on }).await
    }

    pub(super) async fn keep(&mut self, message: &str, city: &str) {
        self.app.tell(&city_question(message), json!({ "city": city }), REMEMBER).await;
    }

    /// What is filled in for the question, and what is offered, in alphabetical order.
    pub(super) async fn recall(&mut self, message: &str) -> Value {
        let question = self.app.glimpse(&city_question(message)).await;
        let mut offers = offered(&question);
        offers.sort_unstable();
        json!([known(&question)["city"], offers])
    }

    pub(super) async fn kept(&self) -> Vec<String> {
        let mut texts = self.app.remembered().await;
        texts.sort();
        texts
    }

    pub(super) async fn id_of(&self, text: &str) -> MemoryId {
        self.app.search_memory("").await.entries.into_iter().find(|entry| entry.text == text).unwrap().id
    }

    pub(super) async fn forget(&self, text: &str) {
        self.app.send(Request::Forget { what: Forget::One { id: self.id_of(text).await } }).await;
    }
}

/// Each in turn.
pub(super) async fn sync_all(computers: &[&Computer]) {
    for computer in computers {
        let status = computer.sync().await;
        assert_eq!((status.trouble, status.waiting), (None, Vec::new()));
    }
}
