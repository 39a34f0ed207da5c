//! How `midcall gateway` starts the app. A script stands in for it, and writes down what it was given.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::*;

#[test]
fn the_app_takes_neither_the_folder_nor_the_variables_of_its_client() {
    let scratch = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let [home, project, programs] = ["home", "project", "programs"].map(|name| scratch.path().join(name));
    for folder in [&home, &project, &programs] {
        fs::create_dir(folder).unwrap();
    }
    fs::hard_link(MIDCALL, programs.join("midcall")).unwrap();
    symlink(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/desktop.sh"), programs.join("midcall-desktop"))
        .unwrap();

    let passed = [("XDG_CURRENT_DESKTOP", "GNOME"), ("BROWSER", "false"), ("HOME", home.to_str().unwrap())];
    let kept_back = [("OPENAI_API_KEY", "sk-1"), ("PATH", "/project/.venv/bin"), ("USER", "x"), ("LANG", "C.x")];
    let mut gateway = Command::new(programs.join("midcall"));
    gateway.arg("gateway").current_dir(&project).env_clear().envs(passed).envs(kept_back);
    let gateway = gateway.env("MIDCALL_HOME", "../profile").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut gateway = gateway.spawn().unwrap();
    writeln!(gateway.stdin.take().unwrap(), r#"{{"jsonrpc":"2.0","id":1,"method":"initialize"}}"#).unwrap();
    // The first launch gives way, as to an app that is quitting, so this is the second one's failure.
    let reply = String::from_utf8(gateway.wait_with_output().unwrap().stdout).unwrap();
    assert!(reply.contains("it did not start, because there is no display"), "{reply}");

    let profile = scratch.path().join("profile").canonicalize().unwrap();
    let given = fs::read_to_string(profile.join("run/start.log")).unwrap();
    let given: HashMap<_, _> = given.lines().filter_map(|line| line.split_once('=')).collect();
    assert_eq!(Path::new(given["folder"]), home.canonicalize().unwrap());
    assert_eq!(Path::new(given["MIDCALL_HOME"]), profile);
    assert!(passed.iter().all(|(name, value)| given[name] == *value), "{given:?}");
    assert!(kept_back.iter().all(|(name, value)| given.get(name) != Some(value)), "{given:?}");
}
