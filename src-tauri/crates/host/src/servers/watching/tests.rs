use std::path::Path;

use super::files::Files;
use crate::config::Command;

fn create(root: &Path, files: &str) {
    for file in files.split_whitespace().map(|file| root.join(file)) {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, "").unwrap();
    }
}

/// In `line`, `~` is the home folder.
fn files_of(home: &Path, line: &str, cwd: Option<&str>) -> Files {
    let words = shell_words::split(line).unwrap();
    let mut args: Vec<_> = words.iter().map(|word| word.replace('~', home.to_str().unwrap())).collect();
    let command = Command { program: args.remove(0), args, cwd: cwd.map(str::to_owned), ..Command::default() };
    Files::of_command(&command, home)
}

fn seen(files: &mut Files, home: &Path) -> String {
    let names =
        files.look().into_keys().map(|path| path.strip_prefix(home).unwrap().to_string_lossy().replace('\\', "/"));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_command_has_its_scripts_project_watched_and_no_data_or_packages() {
    let folder = tempfile::tempdir().unwrap();
    let home = &folder.path().canonicalize().unwrap();
    create(home, "package.json top.py Documents/other.py built/server");
    create(&home.join("py"), "server.py lib/util.py server.log data.json server.py~ .#server.py __pycache__/x.py");
    create(&home.join("py"), ".git/hook.py .venv/a.py env/pyvenv.cfg env/b.py");
    create(&home.join("js"), "package.json dist/index.js lib/a.mjs src/index.ts node_modules/x/index.js");
    let (python, built) = ("py/lib/util.py py/server.py", "js/dist/index.js js/lib/a.mjs");
    for (line, cwd, expected) in [
        ("python server.py", Some("py"), python),
        ("~/py/.venv/bin/python ~/py/server.py", None, python),
        ("uv --directory ~/py run server.py", None, python),
        ("uv run --directory=~/py weather", None, python),
        ("fastmcp run ./server.py:mcp", Some("py"), python),
        ("~/py/.venv/bin/python -m lib.util", Some("py"), python),
        ("sh -c 'exec python server.py'", Some("py"), python),
        ("node dist/index.js", Some("js"), built),
        ("npx tsx ~/js/src/index.ts", None, "js/dist/index.js js/lib/a.mjs js/src/index.ts"),
        ("python ~/top.py", None, "top.py"),
        ("~/built/server --stdio", None, "built/server"),
        ("npx -y docs vercel/next.js", None, ""),
    ] {
        let mut files = files_of(home, line, cwd);
        assert_eq!(seen(&mut files, home), expected, "{line}");
        assert_eq!(files.warning().is_some(), expected.is_empty(), "{line}");
    }
    let described = files_of(home, "python server.py", Some("py")).described();
    assert_eq!(described, [format!("*.py in {} and its subfolders", home.join("py").display())]);
}

#[test]
fn a_huge_folder_is_watched_without_its_subfolders_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let home = &folder.path().canonicalize().unwrap();
    create(home, "big/server.py big/util.py big/data/0.py");
    (1..10_000).for_each(|n| std::fs::write(home.join(format!("big/data/{n}")), "").unwrap());
    let mut files = files_of(home, "python server.py", Some("big"));
    assert_eq!(seen(&mut files, home), "big/server.py big/util.py");
    assert!(files.warning().unwrap().ends_with("holds over 10,000 files, so its subfolders are not watched."));
}
