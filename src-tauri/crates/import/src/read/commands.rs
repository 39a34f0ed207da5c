//! Command lines: one that starts a server, or another app's command that adds one.

use serde_json::{Value, json};

use super::links;
use crate::command_line::{assignment, open_quote};
use crate::translate::Context;
use crate::{App, CommandLine, Entry, Origin, Reading, Result, split_command};

pub(super) fn read(text: &str, origin: Origin<'_>) -> Result<Reading> {
    let commands = join_lines(text);
    let mut reading = Reading::default();
    for (index, (number, line)) in commands.iter().enumerate() {
        let place = |cause: String| if commands.len() > 1 { format!("Line {number}: {cause}") } else { cause };
        let link = links::unwrap(line);
        if links::is_link(link) {
            reading.append(links::read(link, origin).map_err(place)?);
            continue;
        }
        let command = split_command(line, Some(&origin.places.home)).map_err(place)?;
        match read_adding(&command, origin) {
            Some(part) => reading.append(part.map_err(place)?),
            None if command.args.is_empty() && is_bare_address(&command.program) => {
                return Err(format!(
                    "Line {number} looks like a URL. Start it with https:// or http://, or with ./ if it is a program."
                ));
            }
            None if commands.len() == 1 => reading.append(read_plain(command, origin)),
            None => {
                let second = commands[index.max(1)].0;
                return Err(format!("Line {second} starts another command. Keep only the one that starts the server."));
            }
        }
    }
    if commands.is_empty() {
        Err("Paste a command line, a URL, an install link or an app's settings.".into())
    } else {
        Ok(reading)
    }
}

/// Each command with its first line's number. A command goes on after `\`, `^` or a backtick, and inside quotes.
fn join_lines(text: &str) -> Vec<(usize, String)> {
    let mut commands: Vec<(usize, String)> = Vec::new();
    let (mut joint, mut quote) = (None, "");
    for (index, line) in text.lines().enumerate() {
        let trimmed = line.trim();
        let part = match joint {
            Some(_) => line.trim_end(),
            None if trimmed.is_empty() || trimmed.starts_with('#') => continue,
            None => {
                commands.push((index + 1, String::new()));
                let bare = ["$ ", "% ", "> "].iter().find_map(|prompt| trimmed.strip_prefix(prompt)).unwrap_or(trimmed);
                bare.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(bare)
            }
        };
        let Some((_, command)) = commands.last_mut() else { continue };
        command.extend([joint.unwrap_or_default(), part]);
        quote = if joint.is_none() && links::is_link(part) { "" } else { open_quote(quote, part) };
        joint = if [" \\", " ^", " `"].iter().any(|end| command.ends_with(end)) {
            command.pop();
            Some("")
        } else {
            (!quote.is_empty()).then_some("\n")
        };
    }
    commands
}

/// Such as `localhost:3000` or `example.com/mcp`.
fn is_bare_address(word: &str) -> bool {
    let (site, has_path) = word.split_once('/').map_or((word, false), |(site, _)| (site, true));
    let has_port = site.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_domain =
        site.rsplit_once('.').is_some_and(|(_, end)| end.len() > 1 && end.chars().all(|c| c.is_ascii_alphabetic()));
    site.starts_with(char::is_alphanumeric) && (has_port || has_path && is_domain)
}

fn read_plain(command: CommandLine, origin: Origin<'_>) -> Reading {
    let env: Entry = command.env.into_iter().map(|(name, value)| (name, json!(value))).collect();
    let entry = json!({ "command": command.program, "args": command.args, "env": env });
    Context::new(origin, None, &Value::Null).translate(None, &entry, None)
}

/// `None` when the command is not one that adds a server to an app.
fn read_adding(command: &CommandLine, origin: Origin<'_>) -> Option<Result<Reading>> {
    let args: Vec<&str> = command.args.iter().map(String::as_str).collect();
    Some(match (command.program.as_str(), &args[..]) {
        ("code" | "code-insiders", ["--add-mcp", json]) => links::read_json(json, None, App::VsCode, None, origin),
        ("claude", ["mcp", "add-json", rest @ ..]) => read_add(App::ClaudeCode, rest, true, origin),
        ("claude", ["mcp", "add", rest @ ..]) => read_add(App::ClaudeCode, rest, false, origin),
        ("codex", ["mcp", "add", rest @ ..]) => read_add(App::Codex, rest, false, origin),
        ("gemini", ["mcp", "add", rest @ ..]) => read_add(App::Gemini, rest, false, origin),
        _ => return None,
    })
}

/// `[options] NAME [options] [--] COMMAND ARGS…`, or a URL or JSON in the command's place.
fn read_add(app: App, args: &[&str], takes_json: bool, origin: Origin<'_>) -> Result<Reading> {
    let mut entry = json!({ "env": {}, "headers": {} });
    let mut plain: Vec<&str> = Vec::new();
    let mut args = args.iter().copied().peekable();
    while let Some(arg) = args.next() {
        let has_program = plain.get(1).is_some_and(|target| !takes_json && !links::is_link(target));
        if arg == "--" {
            plain.extend(args.by_ref());
        } else if has_program || !arg.starts_with('-') {
            plain.push(arg);
        } else if arg != "--trust" {
            let (flag, value) =
                arg.split_once('=').map_or_else(|| (arg, args.next()), |(flag, value)| (flag, Some(value)));
            apply_option(flag, value.ok_or_else(|| format!("{flag} needs a value."))?, &mut entry)?;
            // Claude Code takes several variables after one flag.
            while let Some(more) = args.next_if(|next| matches!(flag, "-e" | "--env") && assignment(next).is_some()) {
                apply_option(flag, more, &mut entry)?;
            }
        }
    }
    match plain[..] {
        [name, json] if takes_json => return links::read_json(json, Some(name.to_owned()), app, None, origin),
        [_] if entry["url"].is_string() => {}
        [_, url] if links::is_link(url) => entry["url"] = json!(url),
        [_, program, ref args @ ..] => (entry["command"], entry["args"]) = (json!(program), json!(args)),
        _ => return Err("The command needs the server's name, and then its command or URL.".into()),
    }
    Ok(Context::new(origin, Some(app).filter(|app| *app == App::Gemini), &Value::Null).translate(
        plain.first().copied(),
        &entry,
        None,
    ))
}

fn apply_option(flag: &str, value: &str, entry: &mut Value) -> Result<()> {
    match flag {
        "-e" | "--env" => {
            let (name, value) = assignment(value).ok_or_else(|| format!("{flag} needs NAME=value."))?;
            entry["env"][name] = json!(value);
        }
        "-H" | "--header" => {
            let (name, value) = value.split_once(':').ok_or_else(|| format!("{flag} needs \"Name: value\"."))?;
            entry["headers"][name.trim()] = json!(value.trim());
        }
        "-t" | "--transport" => entry["type"] = json!(value),
        "--url" | "--timeout" => entry[&flag[2..]] = json!(value),
        "--bearer-token-env-var" => entry["bearer_token_env_var"] = json!(value),
        "--client-id" => entry["oauth"]["clientId"] = json!(value),
        "--callback-port" => entry["oauth"]["callbackPort"] = json!(value),
        "-s" | "--scope" | "--description" => {}
        _ => return Err(format!("Midcall does not know the option {flag}. Take it out, or paste the server's JSON.")),
    }
    Ok(())
}
