//! A pasted command means what it meant in the shell, or is refused with the cause.

use midcall_import::{Origin, Os, Places, read, split_command};
use serde_json::{Value, json};

use crate::support::*;

const ASKED: &str = "${input:workspaceFolder}";

#[track_caller]
fn entry(text: &str) -> Value {
    let mut reading = by_content(text).unwrap_or_else(|cause| panic!("{text}: {cause}"));
    assert_eq!((reading.servers.len(), &reading.skipped[..]), (1, &[][..]), "{text}");
    Value::Object(reading.servers.remove(0).entry)
}

#[cfg(unix)]
#[test]
fn words_come_out_as_bash_gives_them() {
    let lines = [
        r#"~ ~/a "~/a" '~' \~ a~ --dir=~/a DIR=~/a:~/b ~/"a b""#,
        r#"$HOME/a "${HOME}/a b" '$HOME' \$HOME "\$HOME" '${LEVEL}' 5$ "$" 100%"#,
        r#"a\ b "a\"b" "a\b" 'a\' "it's" '' a''b "a;b" '|' \& a#b # c"#,
        "a \\\n  b c\\\nd \"e\\\nf\" 'g\\\nh' \"i\nj\"",
        "https://a.example/x?y=1 pkg[extra] --allow=* '*' \"{a,b}\" {a} @scope/pkg@^1",
    ];
    let empty = tempfile::TempDir::new().unwrap();
    for line in lines {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", &format!("printf '%s\\0' {line}")]).env("HOME", "/home/ada").current_dir(empty.path());
        let printed = String::from_utf8(bash.output().unwrap().stdout).unwrap();
        let words: Vec<&str> = printed.split_terminator('\0').collect();
        assert_eq!(entry(&format!("x {line}"))["args"], json!(words), "{line}");
        assert_eq!(entry(&format!("codex mcp add a -- x {line}"))["args"], json!(words), "{line}");
    }
}

#[test]
fn variables_stay_variables_and_the_current_folder_is_asked_for() {
    let cases = [
        (
            "$KEY \"a ${KEY}b\" $env:KEY ${KEY:?missing}",
            json!(["${env:KEY}", "a ${env:KEY}b", "${env:KEY}", "${env:KEY}"]),
        ),
        ("${A:-a b} ${A:-$HOME/a} ${A:-}", json!(["${env:A:-a b}", "${env:A:-/home/ada/a}", "${env:A:-}"])),
        ("${env:A} ${secret:b}", json!(["${env:A}", "${secret:b}"])),
        ("\"$(pwd)\" `pwd`/a $PWD ${PWD}", json!([ASKED, format!("{ASKED}/a"), ASKED, ASKED])),
    ];
    for (words, args) in cases {
        for start in ["x", "claude mcp add a -- x", "gemini mcp add a x"] {
            assert_eq!(entry(&format!("{start} {words}"))["args"], args, "{start} {words}");
        }
    }
    assert_eq!(entry("x $(pwd)")["cwd"], ASKED);
    // The shell leaves it to Claude Code.
    assert_eq!(entry("claude mcp add a -- x '${A}'")["args"], json!(["${env:A}"]));
}

#[test]
fn a_folder_and_variables_that_are_set_before_the_command_reach_it() {
    let expected = json!({ "command": "x", "args": ["/home/ada/a b"], "env": { "A": "1" }, "cwd": "/home/ada/a b" });
    for text in [
        "cd ~/'a b' && A=1 x \"$PWD\"",
        "cd ~; cd \"a b\"; env A=1 x \"$(pwd)\";",
        "$ cd \"$HOME/a b\"\n$ export A=1 # one\n$ exec x \\\n> \"$PWD\"\n",
        "D=~/a\\ b\ncd \"$D\" &&\n  A=1 x \"$D\"",
        "(venv) ada@box:~$ cd ~/a\\ b && claude mcp add n x \"$PWD\" --env A=1",
        "export A=1; cd ~/a\\ b; claude mcp add-json n \"{\\\"command\\\": \\\"x\\\", \\\"args\\\": [\\\"$PWD\\\"]}\"",
    ] {
        assert_eq!(entry(text), expected, "{text}");
    }
    assert_eq!(entry("cd srv && x")["cwd"], format!("{ASKED}/srv"));
    assert_eq!(entry("PATH=~/bin:$PATH x")["env"]["PATH"], "/home/ada/bin:${env:PATH}");
    assert_eq!(entry("env -u A x"), json!({ "command": "env", "args": ["-u", "A", "x"] }));
    assert_eq!(entry("cd /srv && claude mcp add -s user a -- x"), json!({ "command": "x" }));
}

#[test]
fn what_only_a_running_shell_could_do_is_refused() {
    let cases = [
        ("x|tee log", "so | has no effect"),
        ("x 2>/dev/null", "so > has no effect"),
        ("x &", "so & has no effect"),
        ("x < in", "so < has no effect"),
        ("npm ci && x", "so && has no effect"),
        ("source .venv/bin/activate; x", "so ; has no effect"),
        ("x --key <YOUR KEY>", "Replace <YOUR KEY> with its value"),
        ("x https://a.example?b=1&c=2", "Put the URL in quotes"),
        ("x \"$(gh auth token)\"", "does not run the command in $(…)"),
        ("claude mcp add a -e K=`cat key` -- x", "does not run the command"),
        ("x pa$$word", "would replace $$"),
        ("x ${A%/*}", "and no other"),
        ("x ${A:-$B}", "and no other"),
        ("x $'a\\n'", "does not read the quotes"),
        ("x ~root/a", "~root"),
        ("x ~/notes/*.md", "names of files"),
        ("x a/{b,c}", "several words"),
        ("x “a b”", "curly quotes"),
        ("(cd a; x)", "( and )"),
        ("cd a b && x", "only one folder"),
        ("export A=1\nx \"a", "Line 2: The command has a quote"),
        ("kiro-cli mcp add --name a --command x", "an app that Midcall does not know"),
        (&format!("A=abcd\n{}x", "A=$A$A\n".repeat(60)), "more than 1 MiB"),
    ];
    for (text, part) in cases {
        let cause = by_content(text).unwrap_err().to_string();
        assert!(cause.contains(part), "{text}: {cause}");
    }
    let skipped = by_content(r#"{"a": {"command": "cd /srv && x"}}"#).unwrap().skipped;
    assert!(skipped[0].reason.contains("without a shell"), "{skipped:?}");
}

#[test]
fn windows_commands_keep_their_backslashes() {
    let places = Places::under(Os::Windows, r"C:\Users\ada");
    let args = |text: &str| {
        read(text, Origin { places: &places, app: None, file: None }).unwrap().servers[0].entry["args"].clone()
    };
    assert_eq!(args("PS C:\\> x ~\\a `\n  \"C:\\b c\\\" $env:A"), json!([r"C:\Users\ada\a", r"C:\b c\", "${env:A}"]));
    assert_eq!(args("C:\\a>x %APPDATA%\\b ^\n 5%"), json!([r"${env:APPDATA}\b", "5%"]));
    assert_eq!(args(r#"code --add-mcp "{\"command\":\"x\",\"args\":[\"a\"]}""#), json!(["a"]));
}

#[test]
fn each_apps_add_command_keeps_its_options() {
    let cases = [
        (
            "copilot mcp add --tools a,b --timeout 5000 n --env A=1 -- x -e B",
            json!({ "command": "x", "args": ["-e", "B"], "env": { "A": "1" }, "timeout": 5, "enabledTools": ["a", "b"] }),
        ),
        (
            "gemini mcp add n x -v --exclude-tools a --trust",
            json!({ "command": "x", "args": ["-v"], "disabledTools": ["a"] }),
        ),
        ("codex mcp add n x --env A=1", json!({ "command": "x", "args": ["--env", "A=1"] })),
        (
            "opencode mcp add n --url https://a.example --header X-Team=blue",
            json!({ "url": "https://a.example", "headers": { "X-Team": "blue" } }),
        ),
        (
            "claude mcp add -t http n \"$URL\" -H \"Authorization: Bearer $KEY\" 'X-Team: blue'",
            json!({ "url": "${env:URL}", "headers": { "Authorization": "Bearer ${env:KEY}", "X-Team": "blue" } }),
        ),
        (
            "claude mcp add --client-id desk --client-secret n https://a.example",
            json!({ "url": "https://a.example", "oauth": { "clientId": "desk", "clientSecret": "${input:client-secret}", "redirectUri": "http://localhost/callback" } }),
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(entry(text), expected, "{text}");
    }
}

#[test]
fn a_line_that_is_typed_in_the_editor_follows_the_same_rules() {
    let split = |line: &str| split_command(line, Some("/home/ada".as_ref())).map(|line| line.args);
    assert_eq!(split("x $HOME/a $B '$C' ${secret:d}").unwrap(), ["/home/ada/a", "${env:B}", "$C", "${secret:d}"]);
    assert!(split("x $(pwd)").unwrap_err().to_string().contains("Write the path out"));
    assert!(split("cd a && x").unwrap_err().to_string().contains("without a shell"));
}
