//! Command lines: one that starts a server, or other apps' commands that add one, with a `cd` or `export` before them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{adding, links};
use crate::shell::{Command, PROJECT_FOLDER, Shell, assignment, is_variable_name, needs_a_shell};
use crate::translate::{Context, Purpose};
use crate::{Entry, Origin, Reading, Result};

/// The commands of one text, as far as they have been read.
struct Script<'a> {
    origin: Origin<'a>,
    shell: Shell<'a>,
    exported: Vec<String>,
    reading: Reading,
    /// A command that starts a server has to be the only one that gives any.
    has_started: bool,
    /// What ended the command before.
    joint: Option<&'static str>,
}

/// What a command gets from those before it.
pub(super) struct Surroundings {
    pub(super) env: Entry,
    pub(super) folder: Option<String>,
}

pub(super) fn read(text: &str, origin: Origin<'_>) -> Result<Reading> {
    let mut script = Script {
        origin,
        shell: Shell::new(origin.places.os, Some(&origin.places.home)),
        exported: Vec::new(),
        reading: Reading::default(),
        has_started: false,
        joint: None,
    };
    let is_one_line = text.trim().lines().nth(1).is_none();
    let (mut rest, mut number) = (text, 1);
    while !rest.is_empty() {
        let before = rest;
        script.line(&mut rest, number).map_err(|cause| {
            if is_one_line || cause.clause().starts_with("Line ") {
                cause
            } else {
                format!("Line {number}: {cause}").into()
            }
        })?;
        number += before[..before.len() - rest.len()].matches('\n').count();
    }
    if script.reading == Reading::default() {
        return Err("Paste a command line, a URL, an install link or an app's settings.".into());
    }
    Ok(script.reading)
}

impl Script<'_> {
    /// Reads the first line of `text` with those that continue it, and moves past them.
    fn line(&mut self, text: &mut &str, number: usize) -> Result<()> {
        let (line, below) = text.split_once('\n').unwrap_or((text, ""));
        let prompt = prompt_length(line);
        self.shell.has_prompts = prompt > 0;
        let typed = line[prompt..].trim();
        let code = typed.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).filter(|code| !code.contains('`'));
        let link = links::unwrap(code.unwrap_or(typed));
        if links::is_link(link) {
            self.refuse_second(number)?;
            self.reading.append(links::read(link, self.origin)?);
            *text = below;
            Ok(())
        } else if let Some(mut code) = code {
            *text = below;
            self.commands(&mut code, number)
        } else {
            *text = &text[prompt..];
            self.commands(text, number)
        }
    }

    fn commands(&mut self, text: &mut &str, number: usize) -> Result<()> {
        loop {
            let command = self.shell.command(text)?;
            let joint = command.joint;
            self.run(command, number)?;
            self.joint = joint;
            if joint.is_none() {
                return Ok(());
            }
        }
    }

    fn run(&mut self, Command { mut assignments, mut words, .. }: Command, number: usize) -> Result<()> {
        if words.is_empty() && assignments.is_empty() {
            return Ok(());
        }
        self.refuse_second(number)?;
        match words.first().map(String::as_str) {
            None => {
                // `PATH` is exported already.
                self.exported.extend(assignments.iter().map(|(name, _)| name.clone()).filter(|name| name == "PATH"));
                self.shell.variables.extend(assignments);
                return Ok(());
            }
            Some("export") => return self.export(&words[1..]),
            Some("cd") => return self.change_folder(&words[1..]),
            Some("exec") if words.len() > 1 => drop(words.remove(0)),
            _ => {}
        }
        // With an option, `env` stays the program, and so does what it always does.
        let set: Vec<(String, String)> = words[1..].iter().map_while(|word| assignment(word)).collect();
        let has_program = words.get(set.len() + 1).is_some_and(|program| !program.starts_with('-'));
        if matches!(words[0].as_str(), "env" | "/usr/bin/env") && has_program {
            words.drain(..=set.len());
            assignments.extend(set);
        }
        let mut surroundings = self.surroundings()?;
        if let Some(added) = adding::read(&words, &assignments, &surroundings, self.origin) {
            self.reading.append(added?);
            return Ok(());
        }
        if matches!(&words[..], [only] if is_bare_address(only)) {
            return Err(format!(
                "Line {number} looks like a URL. Start it with https:// or http://, or with ./ if it is a program."
            )
            .into());
        }
        self.has_started = true;
        if self.reading != Reading::default() {
            return self.refuse_second(number);
        }
        surroundings.env.extend(assignments.into_iter().map(|(name, value)| (name, json!(value))));
        let entry = json!({ "command": words, "env": surroundings.env, "cwd": surroundings.folder });
        let mut context = Context::new(self.origin, None, &Value::Null);
        context.purpose = Purpose::CommandLine;
        self.reading = context.translate(None, &entry, None);
        Ok(())
    }

    fn refuse_second(&self, number: usize) -> Result<()> {
        match self.joint {
            _ if !self.has_started => Ok(()),
            Some(joint) => Err(needs_a_shell(joint)),
            None => {
                Err(format!("Line {number} starts another command. Keep only the one that starts the server.").into())
            }
        }
    }

    fn export(&mut self, words: &[String]) -> Result<()> {
        for word in words {
            match assignment(word) {
                Some((name, value)) => {
                    self.shell.variables.insert(name.clone(), value);
                    self.exported.push(name);
                }
                None if is_variable_name(word) => self.exported.push(word.clone()),
                None => return Err("After export, Midcall reads only NAME=value.".into()),
            }
        }
        Ok(())
    }

    fn change_folder(&mut self, args: &[String]) -> Result<()> {
        let target = match args {
            [] => self.origin.places.home.clone(),
            [folder] if folder.starts_with("${") => folder.into(),
            [folder] if !folder.starts_with('-') => Path::new(&self.shell.folder).join(folder),
            _ => return Err("After cd, Midcall reads only one folder. Put a path with spaces in quotes.".into()),
        };
        self.shell.folder = self.shell.copy(&target.components().collect::<PathBuf>().display().to_string())?;
        Ok(())
    }

    fn surroundings(&mut self) -> Result<Surroundings> {
        let mut env = Entry::new();
        for name in &self.exported {
            let value = self.shell.variables.get(name).cloned().unwrap_or_else(|| format!("${{env:{name}?}}"));
            env.insert(self.shell.copy(name)?, json!(self.shell.copy(&value)?));
        }
        let folder = self.shell.copy(&self.shell.folder.clone())?;
        Ok(Surroundings { env, folder: Some(folder).filter(|folder| folder != PROJECT_FOLDER) })
    }
}

/// Such as `$ `, `(venv) ada@box:~$ ` or `PS C:\> `. 0 for a line without a prompt.
fn prompt_length(line: &str) -> usize {
    let mut rest = line.trim_start();
    if let Some((_, after)) = rest.strip_prefix('(').and_then(|inside| inside.split_once(") ")) {
        rest = after;
    }
    let first = rest.split(' ').next().unwrap_or_default();
    let is_sign = ["$", "%", ">", "❯", "➜"].contains(&first) || first.contains('@') && first.ends_with('$');
    let typed = match rest.split_once('>') {
        _ if is_sign => &rest[first.len()..],
        Some((place, typed)) if place == "PS" || place.starts_with("PS ") => typed,
        Some((place, typed)) if place.get(1..3) == Some(":\\") && !place.contains(' ') => typed,
        _ => line,
    };
    line.len() - typed.len()
}

/// Such as `localhost:3000` or `example.com/mcp`.
fn is_bare_address(word: &str) -> bool {
    let (site, has_path) = word.split_once('/').map_or((word, false), |(site, _)| (site, true));
    let has_port = site.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_domain =
        site.rsplit_once('.').is_some_and(|(_, end)| end.len() > 1 && end.chars().all(|c| c.is_ascii_alphabetic()));
    site.starts_with(char::is_alphanumeric) && (has_port || has_path && is_domain)
}
