//! A scratch profile, and ways to run `midcall` and servers in it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const MIDCALL: &str = env!("CARGO_BIN_EXE_midcall");
pub(crate) const V2025: &str = "2025-11-25";
pub(crate) const V2026: &str = "2026-07-28";
pub(crate) const ERAS: [&str; 2] = [V2025, V2026];

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path)
}

/// Polls until there is a value. The deadline only keeps a hang from blocking the run.
pub(crate) fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        match probe() {
            None if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(10)),
            value => return value,
        }
    }
}

pub(crate) fn accept(content: Value) -> Value {
    json!({ "action": "accept", "content": content })
}

pub(crate) fn demo_entry() -> Value {
    json!({ "command": MIDCALL, "args": ["demo"] })
}

/// The entry of a server that `cargo xtask setup` installed.
pub(crate) fn installed(name: &str) -> Value {
    let list = fs::read(repository("target/test-tools/servers.json"))
        .expect("the test servers are not installed: run `cargo xtask setup`");
    serde_json::from_slice::<Value>(&list).unwrap()[name].take()
}

pub(crate) fn scripted_entry(flags: &[&str]) -> Value {
    let mut args = vec![json!(repository("tests/servers/scripted.mjs"))];
    args.extend(flags.iter().map(|flag| json!(flag)));
    json!({ "command": installed("ts_sdk1")["command"], "args": args })
}

/// The `--args` that make the scripted server's `ask` send `params`.
pub(crate) fn asking(params: Value, mut more: Value) -> String {
    more["request"] = json!(params.to_string());
    more.to_string()
}

pub(crate) fn form(properties: Value, required: &[&str]) -> Value {
    json!({ "message": "Tell me", "requestedSchema": { "type": "object", "properties": properties, "required": required } })
}

/// A child that ends with the test, however that ends.
pub(crate) struct Owned(pub(crate) Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct HttpServer {
    pub(crate) url: String,
    _child: Owned,
}

impl HttpServer {
    pub(crate) fn demo() -> Self {
        let mut child = Command::new(MIDCALL).args(["demo", "--http", "0"]).stderr(Stdio::piped()).spawn().unwrap();
        Self::announced_on(child.stderr.take().unwrap(), Owned(child))
    }

    pub(crate) fn scripted(flags: &[&str]) -> Self {
        Self::of(&scripted_entry(flags))
    }

    /// Starts an entry's command with `--http`.
    pub(crate) fn of(entry: &Value) -> Self {
        let mut command = Command::new(entry["command"].as_str().unwrap());
        command.args(entry["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap())).arg("--http");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self::announced_on(child.stdout.take().unwrap(), Owned(child))
    }

    fn announced_on(pipe: impl Read, child: Owned) -> Self {
        let url = BufReader::new(pipe).lines().next().unwrap().unwrap();
        assert!(url.starts_with("http://127.0.0.1:") && url.ends_with("/mcp"), "{url}");
        Self { url, _child: child }
    }
}

pub(crate) struct Home {
    folder: TempDir,
    files: AtomicUsize,
}

impl Home {
    /// A profile whose one server is called `s`, and whose browser only writes down the URL.
    pub(crate) fn with(entry: Value) -> Self {
        let home = Self { folder: TempDir::new().unwrap(), files: AtomicUsize::new(0) };
        fs::write(home.path("mcp.json"), json!({ "mcpServers": { "s": entry } }).to_string()).unwrap();
        // A link, because a script that was just written can be "busy" in a process that another test is starting.
        #[cfg(unix)]
        std::os::unix::fs::symlink(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/browser.sh"), home.browser())
            .unwrap();
        #[cfg(windows)]
        fs::write(home.browser(), "@>>\"%~dp0opened\" echo %~1\r\n").unwrap();
        home
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn browser(&self) -> PathBuf {
        self.path(if cfg!(windows) { "browser.cmd" } else { "browser" })
    }

    /// There is no session bus, and so no keyring, until a test starts its own.
    pub(crate) fn environment(&self) -> [(&str, PathBuf); 3] {
        let bus = format!("unix:path={}", self.path("bus").display()).into();
        [("MIDCALL_HOME", self.folder.path().into()), ("BROWSER", self.browser()), ("DBUS_SESSION_BUS_ADDRESS", bus)]
    }

    pub(crate) fn file(&self, contents: impl AsRef<[u8]>) -> String {
        let path = self.path(&format!("{}.json", self.files.fetch_add(1, Ordering::Relaxed)));
        fs::write(&path, contents).unwrap();
        path.display().to_string()
    }

    pub(crate) fn opened(&self) -> Vec<String> {
        fs::read_to_string(self.path("opened")).unwrap_or_default().lines().map(Into::into).collect()
    }

    /// The URLs that the browser was given, once there are at least `count`.
    pub(crate) fn await_opened(&self, count: usize) -> Vec<String> {
        eventually(|| Some(self.opened()).filter(|urls| urls.len() >= count)).expect("the browser was not opened")
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(MIDCALL);
        command.args(args).envs(self.environment());
        command
    }

    pub(crate) fn start(&self, args: &[&str], stdin: &[u8]) -> Running {
        let [stdin, stdout, stderr] = [stdin, b"", b""].map(|contents| self.file(contents));
        let mut command = self.command(args);
        command
            .stdin(File::open(stdin).unwrap())
            .stdout(File::create(&stdout).unwrap())
            .stderr(File::create(&stderr).unwrap());
        Running { child: Owned(command.spawn().unwrap()), args: args.join(" "), stdout, stderr }
    }

    pub(crate) fn run(&self, args: &[&str]) -> Ran {
        self.start(args, b"").finish()
    }

    /// Starts `midcall call s TOOL --json` in one era, with these answers.
    pub(crate) fn start_call(&self, era: &str, tool: &str, arguments: &str, answers: Value) -> Running {
        let args = ["call", "s", tool, "--protocol", era, "--json", "--args", arguments, "--answers", "-"];
        self.start(&args, answers.to_string().as_bytes())
    }

    pub(crate) fn call(&self, era: &str, tool: &str, arguments: &str, answers: Value) -> Ran {
        self.start_call(era, tool, arguments, answers).finish()
    }
}

pub(crate) struct Running {
    pub(crate) child: Owned,
    args: String,
    stdout: String,
    stderr: String,
}

impl Running {
    pub(crate) fn stderr(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap()
    }

    pub(crate) fn finish(mut self) -> Ran {
        let status = eventually(|| self.child.0.try_wait().unwrap()).and_then(|status| status.code());
        let [stdout, stderr] = [self.stdout, self.stderr].map(|path| fs::read_to_string(path).unwrap());
        Ran { args: self.args, status, stdout, stderr }
    }
}

#[derive(Debug)]
pub(crate) struct Ran {
    args: String,
    status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "midcall {}\n{}\n{}", self.args, self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "stderr lacks {text:?}: {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("stdout is not JSON: {self:#?}"))
    }

    pub(crate) fn structured(&self) -> Value {
        self.json()["structuredContent"].take()
    }

    /// The JSON in the result's last text block, where the test servers repeat the answer that they got.
    #[track_caller]
    pub(crate) fn echo(&self) -> Value {
        let result = self.json();
        let text = result["content"].as_array().unwrap().last().unwrap()["text"].as_str().unwrap();
        serde_json::from_str(text.trim_start_matches("\nRaw result: ")).unwrap_or_else(|_| panic!("no echo: {self:#?}"))
    }
}
