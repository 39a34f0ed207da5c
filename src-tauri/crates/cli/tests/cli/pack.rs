//! `midcall pack`, with the real npm and bundler. The projects borrow the UI's packages, so that no registry is asked.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

fn home() -> Home {
    Home::with(demo_entry())
}

fn write(folder: &str, name: &str, text: impl ToString) {
    let path = Path::new(folder).join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text.to_string()).unwrap();
}

fn read(folder: &str, name: &str) -> String {
    fs::read_to_string(Path::new(folder).join(name)).unwrap()
}

/// A pack that needs no build.
fn handwritten(home: &Home, id: &str, version: &str) -> String {
    let folder = home.path(id).display().to_string();
    let manifest = json!({ "id": id, "name": "A", "version": version, "entry": "p.html", "handlers": ["a:ask"] });
    write(&folder, "pack.json", manifest);
    write(&folder, "p.html", "<p>a:ask</p>");
    folder
}

/// From `pack new`, with its own copy of the SDK installed by npm.
fn project(home: &Home, flags: &[&str]) -> String {
    let folder = home.path("Star Rating").display().to_string();
    let made = home.run(&[&["pack", "new", &folder], flags].concat()).exits(0);
    assert!(made.stdout.contains(&format!("cd '{folder}'\n  midcall pack dev")), "{made:?}");
    symlink(repository("ui/node_modules"), home.path("node_modules")).unwrap();
    let modules = Path::new(&folder).join("node_modules");
    fs::create_dir_all(modules.join("@midcall")).unwrap();
    symlink("../../midcall-sdk", modules.join("@midcall/sdk")).unwrap();
    assert!(
        npm(&folder, &["rebuild", "--offline", "--ignore-scripts"]) && modules.join(".bin/midcall-bundle").exists()
    );
    folder
}

fn npm(folder: &str, args: &[&str]) -> bool {
    Command::new("npm")
        .args(args)
        .current_dir(folder)
        .env("npm_config_update_notifier", "false")
        .status()
        .unwrap()
        .success()
}

fn listed(home: &Home, id: &str) -> Value {
    let packs = home.run(&["pack", "list", "--json"]).exits(0).json();
    packs.as_array().unwrap().iter().find(|pack| pack["id"] == id).cloned().unwrap_or_default()
}

#[track_caller]
fn preview(home: &Home, is_ready: impl Fn(&Value) -> bool) -> Value {
    let read = || Some(serde_json::from_slice(&fs::read(home.path("pack-dev/preview.json")).ok()?).unwrap());
    eventually(|| read().filter(&is_ready)).unwrap_or_else(|| panic!("the preview stayed {:?}", read()))
}

fn signal(pid: impl ToString, name: &str) -> bool {
    Command::new("sh").args(["-c", "kill -s $0 $1 2>&-", name, &pid.to_string()]).status().unwrap().success()
}

#[test]
fn a_new_project_checks_builds_and_installs() {
    for flags in [&[][..], &["--no-react"]] {
        let home = home();
        let folder = project(&home, flags);
        assert!(npm(&folder, &["run", "check"]));
        home.run(&["pack", "install", &folder, "--yes"]).exits(1).says("has not been built");
        assert_eq!(home.run(&["pack", "build", &folder, "--app"]).exits(0).stderr, "");
        assert_eq!(read(&folder, "star-rating.app.html"), read(&folder, "dist/panel.html"));
        assert_eq!(read(&folder, "dist/panel.html").contains("react.dev"), flags.is_empty());
        for source in [format!("{folder}/star-rating.zip"), folder] {
            home.run(&["pack", "install", &source, "--server", "s", "t", "--server", "u", "--yes"]).exits(0);
        }
        let expected = json!({
            "id": "star-rating", "name": "Star rating", "version": "0.1.0", "handlers": ["star-rating:feedback"],
            "enabled": true, "bundled": false, "allowed": ["s", "t", "u"], "problem": null,
        });
        assert_eq!(listed(&home, "star-rating"), expected);
    }
}

#[test]
fn new_touches_nothing_that_is_there() {
    let home = home();
    let folder = handwritten(&home, "a", "1");
    home.run(&["pack", "new", &folder]).exits(2).says("is not empty");
    home.run(&["pack", "new", &format!("{folder}/p.html")]).exits(2).says("as a folder");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
}

#[test]
fn build_installs_what_is_missing_and_runs_the_project_s_own_script() {
    let home = home();
    let folder = handwritten(&home, "a", "1");
    write(&folder, ".npmrc", "offline=true");
    write(&folder, "part/package.json", json!({ "name": "part", "version": "1.0.0" }));
    write(&folder, "part/p.html", "<p>a:ask, from a dependency</p>");
    let build = "mkdir -p dist && cp pack.json node_modules/part/p.html dist";
    write(&folder, "package.json", json!({ "scripts": { "build": build }, "dependencies": { "part": "file:part" } }));
    home.run(&["pack", "build", &folder]).exits(0).says("Installing");
    assert_eq!(home.run(&["pack", "build", &folder]).exits(0).stderr, "");
    assert!(midcall_packs::Pack::read(format!("{folder}/a.zip")).unwrap().html.contains("from a dependency"));
    let without_npm = home.command(&["pack", "build", &folder]).env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&without_npm.stderr).contains("Install Node.js"));
}

#[test]
fn build_checks_the_manifest_and_warns_of_what_will_not_work() {
    let home = home();
    let folder = handwritten(&home, "a", "1");
    write(&folder, "p.html", r#"<img src="https://cdn.example/a.png"><script>openLink("https://ok.example")</script>"#);
    let built = home.run(&["pack", "build", &folder]).exits(0).says("\n  https://cdn.example/a.png\n");
    assert!(!built.says("never names it").stderr.contains("ok.example"));
    assert!(!Path::new(&folder).join("a.app.html").exists());
    write(&folder, "p.html", fs::read_to_string(repository("tests/stored/seat-map-0.1.html")).unwrap());
    home.run(&["pack", "build", &folder, "--app"]).exits(0).says("appCapabilities.elicitation");
    handwritten(&home, "a", "");
    home.run(&["pack", "build", &folder]).exits(1).says("\"version\" is empty");
    home.run(&["pack", "build", &format!("{folder}/none")]).exits(2).says("midcall pack new");
}

#[test]
fn install_needs_consent_names_conflicts_and_keeps_the_old_version_on_failure() {
    let home = home();
    let folder = handwritten(&home, "a", "1");
    home.run(&["pack", "install", &folder, "--server", "s"]).exits(2).says("from: s.").says("--yes");
    assert_eq!(listed(&home, "a"), Value::Null);
    home.run(&["pack", "install", &folder, "--yes"]).exits(0).says("No server may use it yet");
    home.run(&["pack", "install", &handwritten(&home, "a", ""), "--server", "s", "--yes"]).exits(1).says("version");
    let kept = listed(&home, "a");
    assert_eq!((&kept["version"], &kept["allowed"]), (&json!("1"), &json!([])));

    home.run(&["pack", "install", &handwritten(&home, "b", "1"), "--yes"]).exits(0).says("A (a) and A (b) each claim");
    home.run(&["pack", "remove", "b"]).exits(0);
    home.run(&["pack", "remove", "b"]).exits(2).says("No pack has the id \"b\"");
    let list = home.run(&["pack", "list"]).exits(0).stdout;
    assert!(list.ends_with("\na 1: A\n  panels: a:ask\n  servers: none yet\n"), "{list}");
}

#[test]
fn dev_follows_saves_through_errors_and_clears_up() {
    let home = home();
    let folder = project(&home, &["--no-react"]);
    let dev = home.start(&["pack", "dev", &folder, "--no-open"], b"");
    let first = preview(&home, |_| true);
    assert_eq!((&first["project"], &first["error"]), (&json!(folder), &Value::Null));
    assert_eq!(first["samples"][0]["name"], "feedback");
    assert_eq!(first["samples"][0]["params"]["_meta"]["handlerType"], first["manifest"]["handlers"][0]);
    let lock = File::open(home.path("pack-dev/lock")).unwrap();
    assert!(lock.try_lock_shared().is_err());
    home.run(&["pack", "dev", &folder, "--no-open"]).exits(1).says("Another");

    let has = |key: &'static str, text: &'static str| move |now: &Value| now[key].to_string().contains(text);
    let source = read(&folder, "src/panel.ts");
    write(&folder, "src/panel.ts", "\nlet = = 1");
    assert_eq!(preview(&home, has("error", "src/panel.ts:2"))["html"], Value::Null);
    write(&folder, "src/panel.ts", source.replace("Send", "Dispatch"));
    assert_eq!(preview(&home, has("html", "Dispatch"))["error"], Value::Null);
    write(&folder, "samples/broken.json", "{");
    assert_eq!(preview(&home, has("error", "broken.json"))["samples"], first["samples"]);
    write(&folder, "pack.json", "{}");
    assert_eq!(preview(&home, has("error", "is missing"))["manifest"], Value::Null);

    assert!(signal(dev.child.0.id(), "INT"));
    dev.finish().exits(130);
    assert!(!home.path("pack-dev/preview.json").exists() && lock.try_lock_shared().is_ok());
}

#[test]
fn stopping_dev_ends_the_build_that_is_running() {
    let home = home();
    let folder = handwritten(&home, "a", "1");
    let build = "node -e 'fs.writeFileSync(`.pid`, `${process.pid}`); setTimeout(() => {}, 200000)'; true";
    write(&folder, "package.json", json!({ "scripts": { "build": build } }));
    let dev = home.start(&["pack", "dev", &folder, "--no-open"], b"");
    let pid = eventually(|| fs::read_to_string(format!("{folder}/.pid")).ok()?.parse::<u32>().ok()).unwrap();
    assert!(signal(dev.child.0.id(), "TERM"));
    dev.finish().exits(143);
    // An orphan that has ended stays listed until something reaps it.
    let state = || Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
    assert!(eventually(|| matches!(state().trim_ascii().first(), None | Some(b'Z')).then_some(())).is_some());
}

#[test]
fn dev_starts_the_app_beside_it_and_makes_up_a_sample() {
    let home = home();
    let programs = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(MIDCALL, programs.path().join("midcall")).unwrap();
    // The stand-in for the browser notes each start in a file beside itself.
    symlink(home.path("browser"), programs.path().join("midcall-desktop")).unwrap();
    let mut dev = Command::new(programs.path().join("midcall"));
    let _dev =
        Owned(dev.args(["pack", "dev", &handwritten(&home, "a", "1")]).envs(home.environment()).spawn().unwrap());
    assert_eq!(preview(&home, |_| true)["samples"][0]["params"]["_meta"]["handlerType"], "a:ask");
    assert!(eventually(|| programs.path().join("opened").exists().then_some(())).is_some());
}
