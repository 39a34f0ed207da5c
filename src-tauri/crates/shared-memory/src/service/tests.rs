//! Both clients against the stand-ins in `tests/servers`, and the service's stand-in against the official SDK.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::*;

const KEY: &str = "key-for-the-tests";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

/// A program that answers each line with a line, and ends with its stdin.
struct Program(Child, BufReader<ChildStdout>);

impl Program {
    fn start(program: &Path, script: &str, args: [&str; 2]) -> Self {
        let mut command = Command::new(program);
        command.arg(root().join(script)).args(args).env("NO_PROXY", "127.0.0.1");
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            child.unwrap_or_else(|cause| panic!("{}: {cause}. Run `cargo xtask setup`.", program.display()));
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    fn ask(&mut self, line: &str) -> String {
        writeln!(self.0.stdin.as_ref().unwrap(), "{line}").unwrap();
        let mut reply = String::new();
        self.1.read_line(&mut reply).unwrap();
        reply.trim().to_owned()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

struct Fake {
    program: Program,
    account: Account,
    service: Arc<dyn Service>,
}

impl Fake {
    fn start(api: Api) -> Self {
        let name = if api == Api::Open { "agent-memory-server" } else { "redis" };
        let mut program = Program::start(Path::new("node"), "tests/servers/agent-memory-remote.mjs", [name, KEY]);
        let state: Value = serde_json::from_str(&program.ask("{}")).unwrap();
        let url = state["url"].as_str().unwrap().parse().unwrap();
        let account = Account { api, url, user: "ana".into(), key: Some(KEY.into()) };
        Self { program, service: connect(account.clone()).unwrap(), account }
    }

    fn redis() -> Self {
        Self::start(Api::Redis { store: "store-1".into() })
    }

    fn both() -> [Self; 2] {
        [Self::start(Api::Open), Self::redis()]
    }

    /// Queued creates arrive now.
    fn tell(&mut self, change: Value) -> Value {
        serde_json::from_str(&self.program.ask(&change.to_string())).unwrap()
    }

    fn add_own(&mut self, user: &str, count: usize) {
        let own = |n| json!({ "id": format!("own-{n}"), "text": "{}", "user": user, "topics": ["midcall"] });
        self.tell(json!({ "add": (0..count).map(own).collect::<Value>() }));
    }
}

fn record(text: &str) -> Record {
    Record { id: "new".into(), text: text.into() }
}

#[tokio::test]
async fn a_record_is_queued_then_read_listed_and_deleted() {
    for mut fake in Fake::both() {
        let record = record("{\"value\":\"1180591620717411303424\",\"city\":\"京都, \\\"x\\\"\"}");
        fake.service.create(&record).await.unwrap();
        assert_eq!(fake.service.get("new").await, Ok(None));
        let body = fake.tell(json!({}))["requests"][0]["body"].take();
        assert!(fake.account.api != Api::Open || body["deduplicate"] == false);
        assert_eq!(fake.service.get("new").await.unwrap().as_ref(), Some(&record));

        fake.add_own("ana", 199);
        assert_eq!(fake.service.list().await.unwrap().len(), 200);
        for _twice in 0..2 {
            fake.service.delete("new").await.unwrap();
        }
        assert_eq!(fake.service.get("new").await, Ok(None));

        let url = fake.account.url.join("v1/").unwrap();
        assert_eq!(connect(Account { url, ..fake.account.clone() }).unwrap().list().await.unwrap().len(), 199);
        fake.tell(json!({ "set": { "repeatsPages": true } }));
        assert_eq!(
            fake.service.list().await,
            Err(ServiceError::Unreadable("its list repeats the same records.".into()))
        );
    }
}

#[tokio::test]
async fn only_the_users_own_records_come_back_whatever_the_service_returns() {
    for mut fake in Fake::both() {
        // A whole page of them must not end the list.
        fake.add_own("Ana", 100);
        let add = json!([
            { "id": "mine", "text": "meal", "user": "ana", "topics": ["midcall"] },
            { "id": "told", "text": "Prefers window seats", "user": "ana", "namespace": "travel" },
            { "text": "Ben wants an aisle seat", "user": "ben" },
            { "text": "Another Ana wants a middle seat", "user": "ANA" },
            { "text": "Nobody's seat" },
            { "text": "Which seat would you like?", "user": "ana", "type": "message" },
        ]);
        fake.tell(json!({ "set": { "ignoresUser": true }, "add": add }));
        assert_eq!(fake.service.list().await.unwrap(), [Record { id: "mine".into(), text: "meal".into() }]);
        assert_eq!((fake.service.get("own-0").await, fake.service.get("told").await), (Ok(None), Ok(None)));
        let told = Recollection { text: "Prefers window seats".into(), source: Some("travel".into()) };
        assert_eq!(fake.service.search("Seat", 3).await.unwrap(), [told]);
        // The open server drops its filter here, and returns Midcall's own record.
        assert_eq!(fake.service.search("meal", 3).await.unwrap(), []);
        assert_eq!(fake.service.search(" ", 3).await.unwrap(), []);
    }
}

#[tokio::test]
async fn a_text_too_long_to_embed_arrives_whole_or_is_refused() {
    let [mut open, mut redis] = Fake::both();
    let (fits, long) = (record(&"a".repeat(900)), record(&"京都, |".repeat(400)));
    for fake in [&mut open, &mut redis] {
        fake.tell(json!({ "set": { "longestEmbedded": 1000 } }));
    }
    assert!(matches!(redis.service.create(&long).await, Err(ServiceError::Refused(_))));

    for (record, stored) in [(&fits, fits.text.as_str()), (&long, "Midcall record new")] {
        open.service.create(record).await.unwrap();
        assert_eq!(open.tell(json!({}))["records"][0]["text"], stored);
        assert_eq!(open.service.get("new").await.unwrap().as_ref(), Some(record));
        assert_eq!(open.service.list().await.unwrap(), std::slice::from_ref(record));
    }
}

#[tokio::test]
async fn a_failure_names_its_cause_in_words_of_our_own_and_no_redirect_is_followed() {
    let [mut fake, mut elsewhere] = Fake::both();
    let echo = json!({ "detail": format!("{KEY} Kyoto") });
    for (reply, expected) in [
        (json!([401, echo]), "refused the key"),
        (json!([422, echo]), "refused the request"),
        (json!([404, echo]), "not at that address"),
        (json!([500, echo]), "HTTP 500"),
        (json!([424, { "type": "/errors/model-quota-exceeded" }]), "out of quota"),
        (json!([200, format!("<html>{KEY} Kyoto")]), "cannot read"),
        (json!([200, " ".repeat(17 << 20)]), "larger than 16 MiB"),
        (json!([307, "", { "location": elsewhere.account.url.join(KEY).unwrap().as_str() }]), "it redirects to http"),
    ] {
        fake.tell(json!({ "reply": reply }));
        let said = fake.service.create(&record("Kyoto")).await.unwrap_err().to_string();
        assert!(said.contains(expected) && !said.contains(KEY) && !said.contains("Kyoto"), "{said}");
    }
    assert_eq!(elsewhere.tell(json!({}))["requests"], json!([]));

    fake.tell(json!({ "reply": [429, "", { "retry-after": "7" }] }));
    assert_eq!(fake.service.list().await, Err(ServiceError::Busy { wait: Some(Duration::from_secs(7)) }));
    fake.tell(json!({ "set": { "isDown": true } }));
    assert!(matches!(fake.service.get("new").await, Err(ServiceError::Unreachable(_))));

    fake.tell(json!({ "set": { "isSlow": true } }));
    tokio::time::pause();
    assert_eq!(fake.service.list().await, Err(ServiceError::Unreachable("it did not answer in time.".into())));
}

#[tokio::test]
async fn the_official_sdk_works_with_the_stand_in_and_sends_what_midcall_sends() {
    let mut fake = Fake::redis();
    fake.add_own("ana", 100);
    fake.tell(json!({ "add": [{ "text": "Prefers window seats", "user": "ana", "namespace": "travel" }] }));
    let requests = |fake: &mut Fake| fake.tell(json!({}))["requests"].take();

    fake.service.create(&record("Kyōto")).await.unwrap();
    let our_create = requests(&mut fake);
    fake.service.get("new").await.unwrap();
    fake.service.list().await.unwrap();
    fake.service.search("Seat", 3).await.unwrap();
    fake.service.delete("new").await.unwrap();
    let our_use = requests(&mut fake);
    assert_eq!(our_use.as_array().unwrap().len(), 5);

    let python = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
    let python = root().join("target/test-tools/memory_sdk").join(python);
    let url = fake.account.url.origin().ascii_serialization();
    let mut sdk = Program::start(&python, "tests/clients/memory_sdk.py", [&url, KEY]);
    for (step, ours) in [("create", our_create), ("use", our_use)] {
        assert_eq!(sdk.ask(step), step);
        assert_eq!(requests(&mut fake), ours);
    }
    assert_eq!(sdk.ask("the rest"), "the rest");
}
