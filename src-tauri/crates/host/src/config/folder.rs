//! The folder that a command runs in, when no AI app gives it one.

use std::path::Path;

use midcall_credentials::words;
use midcall_form::visible;
use serde_json::{Map, Value, json};

use super::entry::FOLLOW_CALLER;
use super::variables::has_variables;
use super::{Address, Command};
use crate::text::shorten;
use crate::{ErrorCode, HostError};

const LONGEST_SHOWN: usize = 80;
const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "fish", "cmd", "pwsh"];
const INTERPRETERS: [&str; 9] = ["node", "python", "py", "bun", "deno", "tsx", "ruby", "php", "uv"];
const DATA_ENDINGS: [&str; 9] = [".csv", ".db", ".duckdb", ".env", ".json", ".sqlite", ".sqlite3", ".toml", ".yaml"];
const SCRIPT_ENDINGS: [&str; 9] = ["js", "mjs", "cjs", "ts", "mts", "py", "rb", "php", "sh"];
/// An option whose name ends so takes a path, even one that looks like any word.
const PATH_OPTIONS: [&str; 7] = ["cwd", "dir", "directory", "file", "folder", "path", "root"];

/// Who starts a server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Starter {
    /// Its own folder and variables depend on how it was launched, and mean nothing to the person.
    App,
    CommandLine,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum FolderError {
    #[error("\"{0}\" is a relative path, and the server has no working folder.")]
    Unknown(String),
    #[error("An empty argument can mean the working folder, and the server has none.")]
    EmptyArgument,
    #[error("There is no home folder to run the server in. Give it a \"cwd\".")]
    NoHome,
}

/// Gives an expanded command its `cwd`.
pub(crate) fn settle(command: &mut Command, starter: Starter) -> Result<(), FolderError> {
    if command.callers_folder.is_some() {
        return Ok(());
    }
    if starter == Starter::CommandLine {
        if command.follows_caller() {
            command.cwd = None;
        }
        return Ok(());
    }
    if command.cwd.as_deref().is_some_and(|cwd| Path::new(cwd).is_absolute()) {
        return Ok(());
    }
    let home = etcetera::home_dir().map_err(|_| FolderError::NoHome)?;
    let folder = match (command.own_folder(), relative_path(command)) {
        (Some(folder), _) => home.join(folder),
        (None, Some(path)) if path.is_empty() => return Err(FolderError::EmptyArgument),
        (None, Some(path)) => return Err(FolderError::Unknown(shorten(&visible(&path), LONGEST_SHOWN))),
        (None, None) => home,
    };
    command.cwd = Some(folder.to_string_lossy().into_owned());
    Ok(())
}

/// Saves the person's answer to which folder is meant. For everyone but the window, the entry stays what it was.
pub(crate) fn choose(entry: &mut Map<String, Value>, folder: &str) -> crate::Result<()> {
    let refusal = |cause: String| HostError::new(ErrorCode::Config, cause);
    if has_variables(folder) {
        return Err(refusal(format!("The name of {folder} would be read as a variable. Rename the folder.")));
    }
    let Address::Command(command) = Address::parse(entry).map_err(|cause| refusal(cause.to_string()))? else {
        return Err(refusal("Only a server with a command has a working folder.".into()));
    };
    let is_first_choice = command.chosen_over.is_none();
    if is_first_choice && command.own_folder().is_some_and(|cwd| !has_variables(cwd)) {
        return Err(refusal("The server has been given a working folder meanwhile. Edit it to change that.".into()));
    }
    entry.insert("cwd".to_owned(), json!(folder));
    if is_first_choice {
        entry.insert(FOLLOW_CALLER.to_owned(), command.cwd.map_or(json!(true), Value::from));
    }
    Ok(())
}

/// The first word of a command that would mean something else in another folder.
fn relative_path(command: &Command) -> Option<String> {
    let in_env = || command.env.iter().map(|(_, value)| value).find(|value| holds_dotted_path(value)).cloned();
    in_words(&command.program, &command.args).or_else(in_env)
}

fn in_words(program: &str, args: &[String]) -> Option<String> {
    if program.contains(['/', '\\']) && is_unanchored(program) {
        return Some(program.to_owned());
    }
    let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_shell = SHELLS.contains(&name);
    let script = args.iter().find(|arg| !arg.starts_with('-') && *arg != "run").filter(|arg| is_script(arg));
    let script = if is_shell || INTERPRETERS.contains(&name) { script } else { None };

    let mut before = "";
    for arg in args {
        let (option, value) =
            arg.split_once('=').filter(|(option, _)| option.starts_with('-')).unwrap_or((before, arg));
        if is_shell && takes_script(before) {
            if let Some(path) = in_script(arg) {
                return Some(path);
            }
        } else if name == "uv" && option == "--directory" && !is_unanchored(value) {
            // uv moves there before it reads the rest.
            return None;
        } else if value.is_empty() && (takes_path(option) || !option.starts_with('-')) {
            // An optional variable leaves this behind, and servers resolve it as they do `.`.
            return Some(arg.clone());
        } else if holds_dotted_path(arg)
            || is_unanchored(value)
                && !value.contains([' ', '='])
                && DATA_ENDINGS.iter().any(|end| value.ends_with(end))
            || is_unanchored(value) && (takes_path(option) || value.ends_with(['/', '\\']) || script == Some(arg))
        {
            return Some(arg.clone());
        }
        before = if arg.contains('=') { "" } else { arg };
    }
    None
}

/// In the text after `sh -c`, up to a `cd` that settles the folder.
fn in_script(script: &str) -> Option<String> {
    for line in script.split([';', '&', '|', '\n']) {
        let words = shell_words::split(line).unwrap_or_else(|_| line.split_whitespace().map(str::to_owned).collect());
        if let Some(word) = words.iter().find(|word| ["$PWD", "${PWD}", "$(pwd)"].iter().any(|it| word.contains(it))) {
            return Some(word.clone());
        }
        let start = words.iter().position(|word| word != "exec" && !word.contains('=')).unwrap_or(words.len());
        let found = match &words[start..] {
            [cd, folder, ..] if cd == "cd" => return Some(folder.clone()).filter(|folder| is_unanchored(folder)),
            [program, args @ ..] => in_words(program, args),
            [] => None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

fn takes_script(option: &str) -> bool {
    option.eq_ignore_ascii_case("/c") || option.starts_with('-') && !option.starts_with("--") && option.ends_with('c')
}

fn takes_path(option: &str) -> bool {
    option.starts_with("--") && words(option).last().is_some_and(|word| PATH_OPTIONS.contains(&word.as_str()))
}

fn is_script(word: &str) -> bool {
    let ending = word.rsplit_once('.').map(|(_, ending)| ending);
    !word.contains(['@', ':']) && ending.is_some_and(|ending| SCRIPT_ENDINGS.contains(&ending))
}

/// It starts neither at a root, a drive, the home folder or a variable, and is no URL, option or JSON.
fn is_unanchored(word: &str) -> bool {
    !word.is_empty() && !word.starts_with(['/', '\\', '~', '$', '%', '-', '@', '{']) && !word.contains(':')
}

/// `.`, `..` or a path that starts with one: alone, in `--root=.` or `-C.`, in a list, or in Docker's `.:/data`.
fn holds_dotted_path(word: &str) -> bool {
    let is_dotted = |part: &str| matches!(part.split(['/', '\\']).next(), Some("." | ".."));
    let is_short_option = word.starts_with('-') && !word.starts_with("--");
    let word = if is_short_option { word.get(2..).unwrap_or_default() } else { word };
    // SQLite's URLs take a fourth slash for the root.
    if let Some((_, path)) = word.split_once("sqlite:///") {
        return is_unanchored(path);
    }
    if word.starts_with('{') {
        return word.split('"').skip(1).step_by(2).any(is_dotted);
    }
    // Code holds dots for other reasons.
    let is_other_text = word.contains("://") || word.contains(['{', '(']);
    !is_other_text && word.split(['=', ',', ':', ';']).any(is_dotted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(line: &str) -> Option<String> {
        let mut args = shell_words::split(line).unwrap_or_default();
        relative_path(&Command { program: args.remove(0), args, ..Command::default() })
    }

    #[test]
    fn a_relative_path_is_found_however_it_is_written() {
        for (line, path) in [
            ("npx -y @scope/files .", "."),
            ("npx files /srv ..", ".."),
            ("files ./data", "./data"),
            (r"files '..\data'", r"..\data"),
            ("npx files ''", ""),
            ("files --root=", "--root="),
            ("files notes/", "notes/"),
            ("uvx git --repository=.", "--repository=."),
            ("tool -C.", "-C."),
            ("files --allow /srv,./notes", "/srv,./notes"),
            ("docker run -i -v .:/data mcp/files", ".:/data"),
            ("docker run --mount type=bind,src=.,dst=/data mcp/files", "type=bind,src=.,dst=/data"),
            ("uvx sqlite --db-path test.db", "test.db"),
            ("uvx sqlite --db app.db", "app.db"),
            ("alchemy --url sqlite:///./app.db", "sqlite:///./app.db"),
            (r#"files --config '{"root":"."}'"#, r#"{"root":"."}"#),
            ("node --no-warnings build/index.js", "build/index.js"),
            ("/usr/bin/python3.12 server.py", "server.py"),
            ("uv run server.py", "server.py"),
            (".venv/bin/server", ".venv/bin/server"),
            ("bash -lc '. ~/.profile && exec npx files .'", "."),
            (r#"sh -c 'docker run -v "$PWD":/data files'"#, "$PWD:/data"),
            ("sh -c 'cd srv; make'", "srv"),
            ("cmd /c npx files .", "."),
        ] {
            assert_eq!(found(line).as_deref(), Some(path), "{line}");
        }
    }

    #[test]
    fn packages_urls_and_anchored_paths_are_none() {
        for line in [
            "npx -y @modelcontextprotocol/server-everything",
            "npx docs vercel/next.js --repo owner/repo",
            "docker run -i ghcr.io/owner/image:1.2 --root /data",
            "npx mcp-remote https://example.com/a/../mcp/ --version 1.2",
            "uvx --from git+https://example.com/a.git@main tool",
            r"files /srv/./notes ~/notes 'C:\notes\' --dir=/srv --dir '~/x'",
            "python -m server.main --password '' --prefix=",
            "deno run npm:chart.js",
            r#"alchemy sqlite:////srv/app.db sqlite:///:memory: /srv/a.json '{"n":1.5}'"#,
            "uv --directory /srv/weather run weather.py",
            "node /srv/index.js --repo vercel/next.js",
            r#"node -e "console.error('no database at ./notes.db')""#,
            r#"sh -c '. "$HOME/.nvm/nvm.sh"; exec "$@"' sh npx tool"#,
            "sh -c 'cd /srv && ./run .'",
        ] {
            assert_eq!(found(line), None, "{line}");
        }
    }
}
