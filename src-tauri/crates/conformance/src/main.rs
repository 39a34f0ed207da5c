//! The client that `cargo xtask conformance` gives to the official suite.
//!
//! It plays only the person and the browser: it writes an entry, presses Sign in, runs what is listed and submits each
//! form untouched. Every message to a server comes from the host that the app runs.

use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;

use midcall_form::Draft;
use midcall_host::api::{Answer, CallState, Event, ItemKind, QuestionBody, Request, SignInStage, Target};
use midcall_host::{ErrorCode, Host, Options, Profile};
use serde_json::{Map, Value, json};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const SERVER: &str = "suite";
/// This scenario's tool cannot be run.
const ONLY_LISTS: &str = "json-schema-ref-no-deref";
/// This tool wants the schema of the other, as Midcall holds it.
const SCHEMA_ECHO: &str = "json_schema_echo";
/// The id that the suite expects of a client with a metadata document. Nobody fetches it.
const CLIENT_METADATA_URL: &str = "https://conformance-test.local/client-metadata.json";

#[tokio::main]
async fn main() -> ExitCode {
    match run().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("midcall-conformance: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run() -> Result {
    let url = std::env::args().nth(1).ok_or("The server's URL is missing. Run `cargo xtask conformance`.")?;
    let context: Value = serde_json::from_str(&std::env::var("MCP_CONFORMANCE_CONTEXT").unwrap_or("{}".into()))?;
    let entry = json!({
        "url": url,
        "protocol": std::env::var("MCP_CONFORMANCE_PROTOCOL_VERSION").ok(),
        "oauth": {
            "clientId": context["client_id"],
            "clientSecret": context["client_secret"],
            "clientMetadataUrl": CLIENT_METADATA_URL,
        },
    });
    let home = tempfile::tempdir()?;
    let profile = Profile::at(home.path());
    std::fs::write(profile.config_file(), json!({ "mcpServers": { SERVER: entry } }).to_string())?;

    let host =
        Host::new(Options { profile, own_program: std::env::current_exe()?, system_browser: Some(Arc::new(browse)) });
    let outcome = tokio::select! {
        outcome = use_server(&host, &context) => outcome,
        outcome = answer_questions(&host) => outcome,
    };
    host.shutdown().await;
    outcome
}

/// The suite's authorization servers consent by themselves, so following redirects is all that a browser would do.
fn browse(url: &str) -> Result {
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
    tokio::spawn(client.get(url).send());
    Ok(())
}

async fn use_server(host: &Host, context: &Value) -> Result {
    match host.connect(SERVER, None).await {
        Err(error) if error.code == ErrorCode::SignIn => {
            drop(host.dispatch(Request::SignIn { name: SERVER.into() }).await?)
        }
        connected => connected?,
    }
    let tools = host.tools(SERVER)?;
    let listed = |tool: &Value| json!({ "name": tool["name"], "arguments": sample_arguments(&tool["inputSchema"]) });
    let calls = match (context["toolCalls"].as_array(), &tools[..]) {
        (Some(calls), _) => calls.clone(),
        (None, [described, echo]) if echo["name"] == SCHEMA_ECHO => {
            vec![json!({ "name": SCHEMA_ECHO, "arguments": { "schema": described["inputSchema"] } })]
        }
        (None, tools) => tools.iter().map(listed).collect(),
    };
    for wanted in calls {
        let arguments = wanted["arguments"].as_object().cloned().unwrap_or_default();
        call(host, wanted["name"].as_str().unwrap_or_default(), arguments).await?;
    }
    Ok(())
}

fn sample_arguments(schema: &Value) -> Map<String, Value> {
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let sample = |name: &str| match schema["properties"][name]["type"].as_str() {
        Some("number" | "integer") => json!(2),
        Some("boolean") => json!(true),
        _ => json!("sample"),
    };
    required.map(|name| (name.to_owned(), sample(name))).collect()
}

async fn call(host: &Host, name: &str, arguments: Map<String, Value>) -> Result {
    let mut events = host.subscribe();
    let target = Target { server: SERVER.into(), kind: ItemKind::Tool, name: name.into() };
    // The window reads a tool's schema into a form before anyone can run it.
    host.dispatch(Request::OpenArguments { target: target.clone() }).await?;
    if std::env::var("MCP_CONFORMANCE_SCENARIO").is_ok_and(|scenario| scenario == ONLY_LISTS) {
        return Ok(());
    }
    let id = host.start_call(target, arguments)?;
    loop {
        match events.recv().await.ok_or("The host has shut down.")? {
            Event::Call { call } if call.id == id => match call.state {
                CallState::Running { .. } => {}
                CallState::Failed { message } => return Err(format!("{name}: {message}").into()),
                CallState::Done { .. } | CallState::Stopped => return Ok(()),
            },
            _ => {}
        }
    }
}

/// Returns only when a sign-in has failed.
async fn answer_questions(host: &Host) -> Result {
    let mut events = host.subscribe();
    loop {
        let Event::Question { question } = events.recv().await.ok_or("The host has shut down.")? else { continue };
        let answer = match question.body {
            QuestionBody::Form { .. } => Answer::Submit { draft: Draft::default() },
            QuestionBody::SignIn { stage: SignInStage::Ready, .. } => Answer::Open,
            QuestionBody::SignIn { stage: SignInStage::Waiting { .. }, .. } => continue,
            QuestionBody::SignIn { stage: SignInStage::Failed { cause, .. }, .. } => return Err(cause.into()),
            _ => Answer::Decline,
        };
        host.dispatch(Request::Answer { id: question.id, attempt: question.attempt, answer }).await?;
    }
}
