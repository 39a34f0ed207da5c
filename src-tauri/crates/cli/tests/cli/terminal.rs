//! The prompts, on a real pseudo-terminal whose screen is read as a person would see it.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use serde_json::{Value, json};

use crate::support::*;

const UP: &str = "\x1b[A";
const ESC: &str = "\x1b";
const CLEAR: &str = "\x15";
const USE_EARLIER: &str = "\x12";
const PICK_OFFER: &str = "\x0f";
const REVIEW: &str = "Send this answer?";

pub(crate) struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
    child: Box<dyn Child + Send + Sync>,
    stdout: String,
    first_modes: String,
}

impl Terminal {
    fn call(home: &Home, era: &str, tool: &str, arguments: &str) -> Self {
        Self::run(home, &["call", "s", tool, "--json", "--protocol", era, "--args", arguments])
    }

    /// Runs `midcall` on Pacific time, with stdout sent to a file.
    pub(crate) fn run(home: &Home, args: &[&str]) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows: 50, cols: 100, ..PtySize::default() }).unwrap();
        let stdout = home.file("");
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", r#"exec "$@" > "$0""#, &stdout, MIDCALL]);
        command.args(args);
        command.env("TZ", "PST8PDT,M3.2.0,M11.1.0");
        home.environment().into_iter().for_each(|(name, value)| command.env(name, value));

        let screen = Arc::new(Mutex::new(vt100::Parser::new(50, 100, 0)));
        let (mut reader, parser) = (pty.master.try_clone_reader().unwrap(), screen.clone());
        let first_modes = modes(&*pty.master);
        let child = pty.slave.spawn_command(command).unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                parser.lock().unwrap().process(&bytes[..count]);
            }
        });
        Self { keys: pty.master.take_writer().unwrap(), master: pty.master, screen, child, stdout, first_modes }
    }

    pub(crate) fn contents(&self) -> String {
        self.screen.lock().unwrap().screen().contents()
    }

    /// Waits until `text` is on the screen, and then types.
    #[track_caller]
    pub(crate) fn at(&mut self, text: &str, keys: &str) -> &mut Self {
        let seen = eventually(|| self.contents().contains(text).then_some(()));
        assert!(seen.is_some(), "{text:?} did not appear:\n{}", self.contents());
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Checks the status and that the terminal is as it was found. Returns the result, or null.
    #[track_caller]
    pub(crate) fn exits(&mut self, status: u32) -> Value {
        let actual = eventually(|| self.child.try_wait().unwrap()).map(|status| status.exit_code());
        assert_eq!(actual, Some(status), "{}", self.contents());
        assert_eq!(modes(&*self.master), self.first_modes);
        let cleared = || {
            (!self.screen.lock().unwrap().screen().bracketed_paste() && !self.contents().contains("Esc")).then_some(())
        };
        assert!(eventually(cleared).is_some(), "a prompt was left behind:\n{}", self.contents());
        serde_json::from_str(&self.printed()).unwrap_or_default()
    }

    pub(crate) fn printed(&self) -> String {
        std::fs::read_to_string(&self.stdout).unwrap()
    }

    #[track_caller]
    fn echo(&mut self) -> Value {
        serde_json::from_str(self.exits(0)["content"][0]["text"].as_str().unwrap()).unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}

fn modes(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().unwrap())
}

fn ask(home: &Home, properties: Value, required: &[&str]) -> Terminal {
    Terminal::call(home, V2025, "ask", &asking(form(properties, required), json!({})))
}

#[test]
fn the_trip_form_is_corrected_at_the_field_and_keeps_its_answers_when_asked_again() {
    for era in ERAS {
        let home = Home::with(demo_entry());
        let mut terminal = Terminal::call(&home, era, "plan_trip", "{}");
        terminal.at("Osaka", "ky\r").at("Start date (optional)", "2027-02-31\r");
        terminal.at("\n! ", &format!("{CLEAR}2027-04-02\r")).at("End date (optional)", "2027-04-01\r");
        terminal.at("[ ] Hiking", " \t \t \r").at("\n! ", " \r").at("mood for? Culture, Hiking", "").at(REVIEW, "\r");
        terminal.at("would end before it starts", "").at("> Kyoto", "\r\r\x7f9\r\r\r");
        let trip = terminal.exits(0)["structuredContent"].take();
        assert_eq!((&trip["city"], &trip["nights"]), (&json!("Kyoto"), &json!(7)));
        assert_eq!(trip["interests"], json!(["culture", "hiking"]));
    }
}

#[test]
fn a_panel_gives_way_to_the_form_or_else_to_an_offer_to_decline() {
    let home = Home::with(scripted_entry(&[]));
    let mut params = form(json!({ "seat": { "type": "string" } }), &["seat"]);
    params["_meta"] = json!({ "handlerType": "seats:pick" });
    let mut terminal = Terminal::call(&home, V2025, "ask", &asking(params.clone(), json!({})));
    assert_eq!(terminal.at("seat", "4C\r").at(REVIEW, "\r").echo(), accept(json!({ "seat": "4C" })));

    params["requestedSchema"].take();
    let mut terminal = Terminal::call(&home, V2026, "ask", &asking(params, json!({})));
    assert_eq!(terminal.at("of the pack \"seats\"", "").at("> Decline", "\r").echo(), json!({ "action": "decline" }));
}

#[test]
fn every_control_can_be_answered() {
    let home = Home::with(scripted_entry(&[]));
    let fields = json!({
        "body": { "type": "string", "default": "one\r\n\n\ttwo\nend\n" },
        "pasted": { "type": "string" },
        "zero": { "type": "number" },
        "erased": { "type": "integer" },
        "no": { "type": "boolean" },
        "skipped": { "type": "boolean" },
        "size": { "enum": (0..500).collect::<Vec<_>>() },
        "unpicked": { "enum": ["a", "b"] },
        "when": { "type": "string", "format": "date-time" },
        "tags": { "type": "array", "items": { "type": "string" } },
        "extra": { "type": "array", "prefixItems": [{ "type": "string" }] },
    });
    let mut terminal = ask(&home, fields, &["no"]);
    terminal.at("body (optional)", &format!("{UP}\x0b終わり\r")).at("pasted (optional)", "\x1b[200~ a\rb\x1b[201~\r");
    terminal.at("zero (optional)", "0\r").at("erased (optional)", "12\x7f\x7f\r").at("> No", "\r");
    terminal.at("> (no answer)", "\r").at("size (optional)", "499\r").at("unpicked (optional)", "\r");
    terminal.at("when (optional)", "noon\r").at("! Enter a real date", &format!("{CLEAR}2031-12-31 20:30\r"));
    terminal.at("Add an item", "add\rx\radd\ry\radd\rz\rrem\r\r\r");
    terminal.at("extra (optional)", "[\"k\",\r").at("\n! ", "\n[1]]\r").at(REVIEW, "\r");
    let content = json!({
        "body": "one\r\n\n\ttwo\n終わり\n", "pasted": " a\nb", "zero": 0, "no": false, "size": 499,
        "when": "2032-01-01T04:30:00Z", "tags": ["y", "z"], "extra": ["k", [1]],
    });
    assert_eq!(terminal.echo(), accept(content));
}

#[test]
fn nested_values_are_asked_part_by_part() {
    let home = Home::with(scripted_entry(&[]));
    let object = |properties: Value, required: &[&str]| json!({ "properties": properties, "required": required });
    let string = json!({ "type": "string" });
    let shape = |tag: &str, field: &str| object(json!({ "kind": { "const": tag }, field: string }), &["kind", field]);
    let fields = json!({
        "owner": object(json!({ "name": string, "age": { "type": "integer" }, "password": string }), &["name"]),
        "skipped": object(json!({ "note": string }), &[]),
        "stops": { "type": "array", "items": object(json!({ "city": string }), &["city"]) },
        "extra": { "type": "object" },
        "pay": { "oneOf": [shape("card", "holder"), shape("bank", "iban")] },
    });
    let mut terminal = ask(&home, fields, &["owner"]);
    terminal.at("\nname", "\r").at("age (optional)", "\r").at("password (optional)", "hunter2\r");
    terminal.at("! \"name\": Fill in this field", "name\rKim\r").at("name: Kim", "\r");
    terminal.at("skipped (optional)", "\r").at("stops (optional)", "add\r").at("\ncity", "Nara\r");
    terminal.at("1. {city: Nara}", "\r").at("extra (optional)", "add\rsize\rnumber\r7\r").at("size: 7", "\r");
    terminal.at("pay (optional)", "bank\r").at("\niban", "DE1\r").at(REVIEW, "");
    assert!(terminal.contents().contains("owner: {name: Kim; password: ••••••••}"), "{}", terminal.contents());
    terminal.at(REVIEW, "\r");
    let content = json!({
        "owner": { "name": "Kim", "password": "hunter2" }, "stops": [{ "city": "Nara" }], "extra": { "size": 7 },
        "pay": { "kind": "bank", "iban": "DE1" },
    });
    assert_eq!(terminal.echo(), accept(content));
}

#[test]
fn a_time_that_is_skipped_repeated_or_half_typed_is_asked_again() {
    let home = Home::with(scripted_entry(&[]));
    let mut terminal = ask(&home, json!({ "when": { "type": "string", "format": "date-time" } }), &[]);
    terminal.at("when (optional)", "2027-03-14 02:30\r").at("does not exist", &format!("{CLEAR}27-11-07 01:30\r"));
    terminal.at("! Enter a real date", &format!("{CLEAR}2027-11-07 01:30\r"));
    terminal.at("Add -07:00 for the first, or -08:00", "-08:00\r").at(REVIEW, "\r");
    assert_eq!(terminal.echo(), accept(json!({ "when": "2027-11-07T09:30:00Z" })));
}

#[test]
fn text_typed_into_several_choices_is_ticked_or_holds_the_prompt() {
    let home = Home::with(scripted_entry(&[]));
    let mut terminal = ask(&home, json!({ "tags": { "items": { "enum": ["art", "food"] }, "default": ["art"] } }), &[]);
    terminal.at("[x] art", "fox\r").at("(0 found)", "\x7f\r").at("[x] food", "\r").at("tags: art, food", "\r");
    assert_eq!(terminal.echo(), accept(json!({ "tags": ["art", "food"] })));
}

#[test]
fn a_secret_is_masked_and_comes_with_a_warning() {
    let home = Home::with(scripted_entry(&[]));
    let mut terminal = ask(&home, json!({ "api_key": { "type": "string" } }), &["api_key"]);
    terminal.at("through a link", "hunter2").at("> •••••••", "\r").at(REVIEW, "");
    assert!(!terminal.contents().contains("hunter2"));
    assert_eq!(terminal.at(REVIEW, "\r").echo(), accept(json!({ "api_key": "hunter2" })));
}

#[test]
fn the_review_can_edit_decline_and_cancel() {
    let home = Home::with(scripted_entry(&[]));
    let start = || ask(&home, json!({ "a": { "type": "string" }, "b": { "type": "integer", "default": 4 } }), &["a"]);
    let edited = start().at("Ctrl-U", "x\r\r").at(REVIEW, "e\rb\r2\r").at("b: 42", "\r").echo();
    assert_eq!(edited, accept(json!({ "a": "x", "b": 42 })));
    let empty = start().at("Ctrl-U", "\r").at("needs an answer", "\r\r").at("a: (empty)", "\r").echo();
    assert_eq!(empty, accept(json!({ "a": "", "b": 4 })));
    // Submitting with a required field left out comes back to that field.
    let completed = start().at("Ctrl-U", ESC).at(REVIEW, "\r").at("\n! ", "y\r\r").echo();
    assert_eq!(completed, accept(json!({ "a": "y", "b": 4 })));
    assert_eq!(start().at("Ctrl-U", ESC).at(REVIEW, "d\r").echo(), json!({ "action": "decline" }));
    assert_eq!(start().at("Ctrl-U", ESC).at(REVIEW, "c\r").echo(), json!({ "action": "cancel" }));
}

#[test]
fn a_withdrawn_question_takes_its_prompt_away() {
    let home = Home::with(scripted_entry(&[]));
    for (fault, status) in [("cancelOn", 0), ("exitOn", 1)] {
        let arguments = asking(form(json!({ "a": { "type": "string" } }), &[]), json!({ fault: home.path(fault) }));
        let mut terminal = Terminal::call(&home, V2025, "ask", &arguments);
        terminal.at("a (optional)", "half").at("half", "");
        std::fs::write(home.path(fault), "").unwrap();
        terminal.at("was withdrawn", "").exits(status);
    }
}

#[test]
fn ctrl_c_stops_the_call() {
    let home = Home::with(demo_entry());
    assert_eq!(Terminal::call(&home, V2025, "plan_trip", "{}").at("Osaka", "\x03").exits(130), Value::Null);
}

#[test]
fn an_undelivered_answer_is_offered_again() {
    for era in ERAS {
        let server = HttpServer::scripted(&["--fail-answers", "1"]);
        let home = Home::with(json!({ "url": server.url }));
        let mut terminal =
            Terminal::call(&home, era, "ask", &asking(form(json!({ "a": { "type": "string" } }), &[]), json!({})));
        terminal.at("a (optional)", "kept\r\r").at("may or may not have reached s", "");
        // Enter alone leads back to the answer.
        terminal.at(REVIEW, "\r").at("run the tool twice", "\r").at(REVIEW, "\r").at("run the tool twice", "Send\r");
        assert_eq!(terminal.echo(), accept(json!({ "a": "kept" })));
    }
}

#[test]
fn a_link_opens_only_after_consent_and_then_waits() {
    for era in ERAS {
        let home = Home::with(demo_entry());
        let mut terminal = Terminal::call(&home, era, "save_to_calendar", "{}");
        terminal.at("Site: 127.0.0.1", "").at("Open in browser", "");
        assert_eq!(home.opened(), [""; 0]);
        terminal.at("Open in browser", "\r").at("Open again", "open\r");
        let urls = home.await_opened(2);
        assert!(urls[0] == urls[1] && terminal.contents().contains(&urls[0]));
        crate::demo::press(&urls[0], None, "allow");
        // A 2025 server says when the page is done. A 2026 server has to be asked.
        if era == V2026 {
            terminal.at("> Continue", "\r");
        }
        assert_eq!(terminal.exits(0)["structuredContent"]["status"], "saved");
    }
}

#[test]
fn an_argument_is_offered_and_goes_in_only_when_it_is_taken() {
    let home = Home::with(scripted_entry(&[]));
    let text = json!({ "type": "string" });
    let params = form(json!({ "city": text, "seat": text, "note": text }), &["city"]);
    let arguments = asking(params, json!({ "city": "Kyoto", "seat": "4C" }));
    let start = || Terminal::call(&home, V2025, "ask", &arguments);
    let offer = "Offered: Kyoto (from the arguments)";

    let all = start().at(offer, USE_EARLIER).at("(from the arguments)\n  note", "").at(REVIEW, "\r").echo();
    assert_eq!(all, accept(json!({ "city": "Kyoto", "seat": "4C" })));
    let none = start().at(offer, "Nara\r").at("Offered: 4C", "\r\r").at(REVIEW, "\r").echo();
    assert_eq!(none, accept(json!({ "city": "Nara" })));
    let one = start().at(offer, PICK_OFFER).at("Offers for city", "\r\r").at("Offered: 4C", "\r\r\r").echo();
    assert_eq!(one, accept(json!({ "city": "Kyoto" })));
    let rest = start().at(offer, "Nara\r").at("Offered: 4C", ESC).at(REVIEW, "use\r").at("seat: 4C", "\r").echo();
    assert_eq!(rest, accept(json!({ "city": "Nara", "seat": "4C" })));
}

#[test]
fn the_keys_for_offers_work_inside_an_object_until_something_is_typed() {
    let home = Home::with(scripted_entry(&[]));
    let text = json!({ "type": "string" });
    let owner = json!({ "type": "object", "properties": { "name": text, "town": text }, "required": ["name"] });
    let offered = json!({ "owner": { "name": "Kim", "town": "Nara" }, "seat": "4C" });
    let arguments = asking(form(json!({ "owner": owner, "seat": text }), &["owner"]), offered.clone());
    let start = || Terminal::call(&home, V2025, "ask", &arguments);

    assert_eq!(start().at("\nname", USE_EARLIER).at(REVIEW, "\r").echo(), accept(offered.clone()));

    let mut one = start();
    one.at("\nname", PICK_OFFER).at("Offers for owner", "\r").at("> Done", "\r").at("Offered: 4C", "\r");
    assert_eq!(one.at(REVIEW, "\r").echo(), accept(json!({ "owner": offered["owner"] })));

    let mut typed = start();
    typed.at("\nname", "Ada\r").at("town (optional)", &format!("{USE_EARLIER}{PICK_OFFER}Kobe\r"));
    typed.at("Offered: 4C", "\r").at(REVIEW, "\r");
    assert_eq!(typed.echo(), accept(json!({ "owner": { "name": "Ada", "town": "Kobe" } })));
}

#[test]
fn a_remembered_form_is_one_key_and_a_similar_one_is_two() {
    for era in ERAS {
        let home = Home::with(scripted_entry(&[]));
        let start = |message: &str| {
            let mut params = form(json!({ "iban": { "type": "string" }, "amount": { "type": "integer" } }), &[]);
            params["message"] = json!(message);
            Terminal::call(&home, era, "ask", &asking(params, json!({})))
        };
        let rent = accept(json!({ "iban": "DE02", "amount": 900 }));
        let mut first = start("Pay the rent");
        first.at("iban (optional)", "DE02\r900\r").at(REVIEW, "rem\r").at("Filled in next time: DE02 (iban)", "\r");
        assert_eq!(first.echo(), rent);

        assert_eq!(start("Pay the rent").at("iban: DE02\n    (remembered)", "").at(REVIEW, "\r").echo(), rent);
        let offer = "Offered: DE02 (remembered for \"Pay the rent\")";
        assert_eq!(start("Pay the water bill").at(offer, "\r\r").at(REVIEW, "\r").echo(), accept(json!({})));
        assert_eq!(start("Pay the deposit").at(offer, USE_EARLIER).at(REVIEW, "\r").echo(), rent);
    }
}

#[test]
fn a_kept_answer_waits_for_the_app_to_share_it_and_a_shared_one_names_its_source() {
    let (home, mut entry) = (Home::with(Value::Null), scripted_entry(&[]));
    entry["shareMemory"] = json!(true);
    let account = json!({ "api": "agent-memory-server", "url": "http://127.0.0.1:9", "user": "ana" });
    let config = json!({ "mcpServers": { "s": entry }, "sharedMemory": account });
    std::fs::write(home.path("mcp.json"), config.to_string()).unwrap();
    let params = form(json!({ "iban": { "type": "string" } }), &[]);
    let start = || Terminal::call(&home, V2025, "ask", &asking(params.clone(), json!({})));
    start().at("iban (optional)", "DE02\r").at(REVIEW, "rem\r").at("also goes to your shared memory", "\r").echo();

    let memory = rusqlite::Connection::open(home.path("memory.db")).unwrap();
    let queued: (String, String) =
        memory.query_row("SELECT post, value FROM shared", [], |row| row.try_into()).unwrap();
    assert_eq!(queued, ("waiting".to_owned(), "\"DE02\"".to_owned()));
    memory.execute("UPDATE entries SET pulled = 1", []).unwrap();
    let sent = start().at("iban: DE02\n    (from shared memory)", "").at(REVIEW, "\r").echo();
    assert_eq!(sent, accept(json!({ "iban": "DE02" })));
}

#[test]
fn enter_alone_gives_no_yes_and_a_point_that_could_mean_thousands_is_named() {
    let home = Home::with(scripted_entry(&[]));
    let call =
        |field: Value| Terminal::call(&home, V2025, "ask", &asking(form(json!({ "a": field }), &["a"]), json!({})));
    let mut terminal = call(json!({ "type": "string", "enum": ["Ja", "Nein"] }));
    terminal.at("(no answer)", "\r").at("Pick", "Nein\r").at(REVIEW, "\r");
    assert_eq!(terminal.echo(), accept(json!({ "a": "Nein" })));

    let mut terminal = call(json!({ "type": "number" }));
    terminal.at("like 1234.5", "1.500\r").at("1.500 (with a decimal point)", "").at(REVIEW, "\r");
    assert_eq!(terminal.echo()["content"]["a"].as_f64(), Some(1.5));
}
