//! A real GNOME Keyring on a session bus of its own, with a scratch home. Nothing here can reach the user's.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::{Home, Owned, eventually};

/// It lists no services, so the bus starts nothing by itself and an unlock prompt counts as dismissed.
const BUS_CONFIG: &str = r#"<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"#;
const SERVICE: &str = "org.freedesktop.secrets";
const LOGIN: &str = "/org/freedesktop/secrets/collection/login";

pub(crate) struct Keyring {
    daemon: Option<Owned>,
    _bus: Owned,
    address: String,
    folder: TempDir,
}

impl Keyring {
    /// An unlocked keyring for every `midcall` that `home` runs, until this is dropped.
    pub(crate) fn of(home: &Home) -> Self {
        let mut keyring = Self::missing(home);
        keyring.start();
        keyring
    }

    /// A session bus with no keyring on it yet.
    pub(crate) fn missing(home: &Home) -> Self {
        let folder = TempDir::new().unwrap();
        let config = folder.path().join("bus.conf");
        fs::write(&config, BUS_CONFIG).unwrap();
        let address = format!("unix:path={}", folder.path().join("bus").display());
        let mut command = Command::new("dbus-daemon");
        command.args(["--nofork", "--print-address", "--address", &address, "--config-file"]).arg(config);
        let mut bus = Owned(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("install dbus-daemon"));
        BufReader::new(bus.0.stdout.take().unwrap()).lines().next().expect("the bus did not start").unwrap();
        let keyring = Self { daemon: None, _bus: bus, address, folder };
        keyring.share_with(home);
        keyring
    }

    pub(crate) fn share_with(&self, home: &Home) {
        std::os::unix::fs::symlink(self.folder.path().join("bus"), home.path("bus")).unwrap();
    }

    /// Starts the daemon unlocked, with what it held before. One that runs is stopped first.
    pub(crate) fn start(&mut self) {
        self.start_with(Some("password"));
    }

    /// Starts the daemon as after a login that did not unlock it.
    pub(crate) fn start_locked(&mut self) {
        self.start_with(None);
    }

    fn start_with(&mut self, password: Option<&str>) {
        self.stop();
        let mut command = self.command("gnome-keyring-daemon");
        command.args(["--foreground", "--components=secrets"]).args(password.map(|_| "--unlock")).stdin(Stdio::piped());
        let mut daemon = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("install gnome-keyring");
        daemon.stdin.take().unwrap().write_all(password.unwrap_or_default().as_bytes()).unwrap();
        self.daemon = Some(Owned(daemon));
        eventually(|| (self.is_locked() == Some(password.is_none())).then_some(())).expect("the keyring did not start");
    }

    pub(crate) fn stop(&mut self) {
        self.daemon = None;
        eventually(|| self.is_locked().is_none().then_some(())).expect("the keyring did not stop");
    }

    pub(crate) fn lock(&self) {
        self.call(
            "/org/freedesktop/secrets",
            "org.freedesktop.Secret.Service.Lock",
            &[&format!("array:objpath:{LOGIN}")],
        );
        assert_eq!(self.is_locked(), Some(true));
    }

    /// Every request then waits, as it does while an unlock prompt is open.
    pub(crate) fn freeze(&self) {
        let id = self.daemon.as_ref().unwrap().0.id().to_string();
        assert!(Command::new("sh").args(["-c", "kill -STOP $0", &id]).status().unwrap().success());
    }

    /// How many programs other than the daemon are on the bus.
    pub(crate) fn clients(&self) -> usize {
        let mut command = self.command("dbus-send");
        command.args(["--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"]);
        String::from_utf8(command.output().unwrap().stdout).unwrap().matches("\":1.").count().saturating_sub(2)
    }

    /// The entry with this name, of whichever profile, as another program reads it.
    pub(crate) fn entry(&self, name: &str) -> Option<String> {
        let output = self.command("secret-tool").args(["lookup", "username", name]).output();
        let output = output.expect("install secret-tool");
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    fn is_locked(&self) -> Option<bool> {
        let property = ["string:org.freedesktop.Secret.Collection", "string:Locked"];
        self.call(LOGIN, "org.freedesktop.DBus.Properties.Get", &property).map(|reply| reply.contains("true"))
    }

    fn call(&self, object: &str, method: &str, args: &[&str]) -> Option<String> {
        let mut command = self.command("dbus-send");
        command.args(["--print-reply", &format!("--dest={SERVICE}"), object, method]).args(args);
        let output = command.output().expect("install dbus-send");
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("DBUS_SESSION_BUS_ADDRESS", &self.address);
        command.env("HOME", self.folder.path()).env("XDG_RUNTIME_DIR", self.folder.path());
        command
    }
}

/// Fails if any file under `folder` holds `secret`. A test's `Home` also holds all that `midcall` printed.
#[track_caller]
pub(crate) fn assert_in_no_file(folder: &Path, secret: &str) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        if kind.is_dir() {
            assert_in_no_file(&path, secret);
        } else if kind.is_file() {
            assert!(
                !String::from_utf8_lossy(&fs::read(&path).unwrap()).contains(secret),
                "{} holds it",
                path.display()
            );
        }
    }
}
