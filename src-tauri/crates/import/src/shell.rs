//! Reads commands as a shell would, without running anything. What only a running shell could know is refused.

use std::collections::HashMap;
use std::path::Path;

use crate::{ImportError, Os, Result};

/// Stands for the folder that the command was typed in, which the person is asked for.
pub(crate) const PROJECT_FOLDER: &str = "${workspaceFolder}";
/// Each `A=$A$A` doubles a value, so a short text could take all memory.
const MOST_BYTES_FILLED_IN: usize = 1 << 20;
const UNCLOSED: &str = "The command has a quote that is never closed.";
/// READMEs put these into command lines too. They are filled in later.
const LATER_VARIABLES: [&str; 6] = ["env", "secret", "input", "userHome", "workspaceFolder", "workspaceFolderBasename"];

pub(crate) struct Shell<'a> {
    os: Os,
    /// `None` leaves `~`, variables and patterns as they are written, as an app does that only splits a line.
    home: Option<&'a Path>,
    /// What `$PWD` is.
    pub(crate) folder: String,
    /// Those that earlier commands of the text have set.
    pub(crate) variables: HashMap<String, String>,
    /// A copy from a terminal has `> ` before each line that continues a command.
    pub(crate) has_prompts: bool,
    filled_in: usize,
}

#[derive(Default)]
pub(crate) struct Command {
    /// The `NAME=value` words before the program.
    pub(crate) assignments: Vec<(String, String)>,
    pub(crate) words: Vec<String>,
    /// The `&&` or `;` that ends it.
    pub(crate) joint: Option<&'static str>,
}

pub(crate) fn needs_a_shell(operator: &str) -> ImportError {
    format!("Commands run without a shell, so {operator} has no effect. Wrap the line in sh -c '…'.").into()
}

/// A web page may have non-breaking spaces between words.
fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// Moves past `start`, if the text has it.
fn take(text: &mut &str, start: &str) -> bool {
    let rest = text.strip_prefix(start);
    *text = rest.unwrap_or(text);
    rest.is_some()
}

pub(crate) fn leading_name(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())]
}

impl<'a> Shell<'a> {
    pub(crate) fn new(os: Os, home: Option<&'a Path>) -> Self {
        let folder = PROJECT_FOLDER.to_owned();
        Self { os, home, folder, variables: HashMap::new(), has_prompts: false, filled_in: 0 }
    }

    /// Reads up to the end of the line, or a `&&` or `;`, and moves `text` past that.
    pub(crate) fn command(&mut self, text: &mut &str) -> Result<Command> {
        let mut command = Command::default();
        loop {
            self.skip_space(text);
            if text.starts_with('#') {
                *text = &text[text.find('\n').unwrap_or(text.len())..];
            }
            command.joint = ["&&", ";"].into_iter().find(|joint| take(text, joint));
            if command.joint.is_some() || text.is_empty() || take(text, "\n") {
                return Ok(command);
            }
            let name = leading_name(text);
            let assigns = !name.is_empty() && text[name.len()..].starts_with('=');
            let word = self.word(text, if assigns { name.len() + 1 } else { 0 })?;
            match assignment(&word) {
                Some(pair) if assigns && command.words.is_empty() => command.assignments.push(pair),
                _ => command.words.push(word),
            }
        }
    }

    /// Counts text that is copied from one place of the commands to another.
    pub(crate) fn copy(&mut self, text: &str) -> Result<String> {
        self.filled_in += text.len();
        if self.filled_in > MOST_BYTES_FILLED_IN {
            return Err(format!("Its variables come to more than {} MiB of text.", MOST_BYTES_FILLED_IN >> 20).into());
        }
        Ok(text.to_owned())
    }

    /// A line goes on after a last `\`, or the `^` of cmd, or the backtick of PowerShell.
    fn skip_space(&self, text: &mut &str) {
        loop {
            *text = text.trim_start_matches(is_blank);
            let Some(rest) = text.strip_prefix(['\\', '^', '`']).map(|rest| rest.trim_start_matches(is_blank)) else {
                return;
            };
            if !rest.is_empty() && !rest.starts_with('\n') {
                return;
            }
            *text = rest;
            self.take_line_end(text);
        }
    }

    fn take_line_end(&self, text: &mut &str) -> bool {
        let is_taken = take(text, "\n");
        if is_taken && self.has_prompts {
            take(text, "> ");
        }
        is_taken
    }

    /// `value_start` is where the value of a `NAME=value` word starts, and 0 for any other word.
    fn word(&mut self, text: &mut &str, value_start: usize) -> Result<String> {
        let whole = *text;
        let mut word = String::new();
        // The characters outside of quotes, which a shell may take for a pattern.
        let mut bare = String::new();
        while let Some(c) = text.chars().next().filter(|c| !c.is_whitespace()) {
            let offset = whole.len() - text.len();
            if self.home.is_some() && (c == ';' || text.starts_with("&&")) {
                break;
            }
            self.refuse_operator(text, &whole[..offset])?;
            *text = &text[c.len_utf8()..];
            let starts_path = offset == value_start || value_start > 0 && whole[..offset].ends_with(':');
            match c {
                '\'' => {
                    let (inside, rest) = text.split_once('\'').ok_or(UNCLOSED)?;
                    word += &if self.has_prompts { inside.replace("\n> ", "\n") } else { inside.to_owned() };
                    *text = rest;
                }
                '"' => word += &self.quoted(text)?,
                // On Windows a backslash is part of a path.
                '\\' if self.os != Os::Windows => {
                    if !self.take_line_end(text) {
                        let mut chars = text.chars();
                        word.push(chars.next().unwrap_or(c));
                        *text = chars.as_str();
                    }
                }
                '~' if starts_path => word += &self.tilde(text)?,
                '$' if self.home.is_some() && text.starts_with(['\'', '"']) => {
                    return Err("Midcall does not read the quotes $'…' and $\"…\". Take the $ out.".into());
                }
                '$' | '`' | '%' => word += &self.expansion(c, text)?,
                _ => {
                    word.push(c);
                    bare.push(c);
                }
            }
        }
        if self.home.is_some() && value_start == 0 {
            self.refuse_pattern(&bare)?;
        }
        Ok(word)
    }

    /// `before` is the part of the word that stands before `text`.
    fn refuse_operator(&self, text: &str, before: &str) -> Result<()> {
        // An app that only splits a line passes these on when they stand inside a word.
        if self.home.is_none() && !matches!(before, "" | "2") {
            return Ok(());
        }
        if text.starts_with(['“', '”', '‘', '’']) && (before.is_empty() || before.ends_with('=')) {
            return Err("The command has curly quotes. Replace them with straight ones.".into());
        }
        let operator = &text[..text.find(|c| !"|&<>".contains(c)).unwrap_or(text.len())];
        let placeholder =
            text.split_inclusive('>').next().filter(|start| start.starts_with('<') && start.ends_with('>'));
        match placeholder {
            Some(placeholder) if !placeholder.contains('\n') && !placeholder.starts_with("< ") && operator == "<" => {
                Err(format!("Replace {placeholder} with its value, or put it in quotes.").into())
            }
            _ if operator == "&" && before.contains("://") => {
                Err("A shell would end the URL at its &. Put the URL in quotes.".into())
            }
            _ if !operator.is_empty() => Err(needs_a_shell(operator)),
            _ if self.home.is_some() && text.starts_with(['(', ')']) => {
                Err("A shell gives ( and ) a meaning. Put the word in quotes, or wrap the line in sh -c '…'.".into())
            }
            _ => Ok(()),
        }
    }

    /// A shell passes on a pattern that fits no file, as a flag or a URL does not.
    fn refuse_pattern(&self, bare: &str) -> Result<()> {
        let in_braces = bare.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}')).map(|(inside, _)| inside);
        if self.os == Os::Windows {
            Ok(())
        } else if bare.contains('*') && !bare.starts_with('-') && !bare.contains("://") {
            Err("A shell would replace * with the names of files. Write them out, or put the word in quotes.".into())
        } else if in_braces.is_some_and(|inside| inside.contains(',') || inside.contains("..")) {
            Err("A shell would make several words of {…}. Write them out, or put the word in quotes.".into())
        } else {
            Ok(())
        }
    }

    /// The rest of a text in double quotes.
    fn quoted(&mut self, text: &mut &str) -> Result<String> {
        let mut inside = String::new();
        loop {
            let c = text.chars().next().ok_or(UNCLOSED)?;
            *text = &text[c.len_utf8()..];
            match c {
                '"' => return Ok(inside),
                '\\' if self.os != Os::Windows => {
                    if !self.take_line_end(text) {
                        inside += ["\"", "\\", "$", "`"].into_iter().find(|sign| take(text, sign)).unwrap_or("\\");
                    }
                }
                // Before the closing quote, a backslash ends a path.
                '\\' if text.starts_with('"') && text[1..].starts_with(|c: char| !c.is_whitespace()) => {
                    inside.push('"');
                    *text = &text[1..];
                }
                '$' | '`' | '%' => inside += &self.expansion(c, text)?,
                _ => inside.push(c),
            }
        }
    }

    /// `text` follows the `~`.
    fn tilde(&mut self, text: &str) -> Result<String> {
        match (self.home, leading_name(text)) {
            (Some(_), user) if user.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                Err(format!("Midcall does not know the folder ~{user}. Write its path out.").into())
            }
            (Some(home), _) if text.chars().next().is_none_or(|c| c.is_whitespace() || "/\\:;&".contains(c)) => {
                self.copy(&home.display().to_string())
            }
            _ => Ok("~".to_owned()),
        }
    }

    /// `text` follows `sign`, and moves past what that stands for.
    fn expansion(&mut self, sign: char, text: &mut &str) -> Result<String> {
        let runs_command = |form: &str| {
            format!("Midcall does not run the command in {form}. Put its result there, or wrap the line in sh -c '…'.")
        };
        let name = leading_name(text);
        match sign {
            _ if self.home.is_none() => Ok(sign.into()),
            '%' if self.os == Os::Windows && is_variable(name) && text[name.len()..].starts_with('%') => {
                *text = &text[name.len() + 1..];
                self.variable(if name.eq_ignore_ascii_case("cd") { "PWD" } else { name }, None)
            }
            '%' => Ok(sign.into()),
            '`' if take(text, "pwd`") => self.variable("PWD", None),
            '`' => Err(runs_command("`…`").into()),
            _ if take(text, "(pwd)") => self.variable("PWD", None),
            _ if text.starts_with('(') => Err(runs_command("$(…)").into()),
            _ if take(text, "{") => self.braced(text),
            _ if is_variable(name) => {
                // PowerShell writes `$env:NAME`.
                let name = if take(text, "env:") { leading_name(text) } else { name };
                *text = &text[name.len()..];
                self.variable(name, None)
            }
            _ => match text.chars().next() {
                Some(c) if c.is_ascii_digit() || "$@*#?!-".contains(c) => {
                    Err(format!("A shell would replace ${c}. If it is meant as text, put the word in single quotes.")
                        .into())
                }
                _ => Ok(sign.into()),
            },
        }
    }

    /// The rest of `${…}`.
    fn braced(&mut self, text: &mut &str) -> Result<String> {
        let unknown = "Midcall reads ${NAME} and ${NAME:-text}, and no other ${…}. Put its value there.";
        let name = leading_name(text);
        let after = &text[name.len()..];
        if LATER_VARIABLES.contains(&name) && !after.starts_with(":-") {
            let (inside, rest) = text.split_once('}').ok_or(unknown)?;
            *text = rest;
            return Ok(format!("${{{inside}}}"));
        }
        if !is_variable(name) {
            return Err(unknown.into());
        }
        *text = after;
        if take(text, "}") {
            return self.variable(name, None);
        }
        let operator = [":-", "-", ":?", "?"].into_iter().find(|operator| take(text, operator)).ok_or(unknown)?;
        let home = self.home.map(|home| home.display().to_string()).unwrap_or_default();
        let start = if ["~", "$HOME", "${HOME}"].iter().any(|form| take(text, form)) { home } else { String::new() };
        let (default, rest) = text.split_once('}').ok_or(unknown)?;
        if default.contains(['$', '`', '"', '\'', '\\']) {
            return Err(unknown.into());
        }
        *text = rest;
        if operator.ends_with('?') { self.variable(name, None) } else { self.variable(name, Some(start + default)) }
    }

    /// What is not known now becomes a variable of `mcp.json`, so that a key in it is never copied.
    fn variable(&mut self, name: &str, default: Option<String>) -> Result<String> {
        let value = match (self.variables.get(name), name, default) {
            (Some(value), _, Some(default)) if value.is_empty() => default,
            (Some(value), ..) => value.clone(),
            (None, "HOME", _) => self.home.map(|home| home.display().to_string()).unwrap_or_default(),
            (None, "PWD" | "pwd", _) => self.folder.clone(),
            (None, _, Some(default)) => format!("${{env:{name}:-{default}}}"),
            (None, _, None) => format!("${{env:{name}}}"),
        };
        self.copy(&value)
    }
}

fn is_variable(name: &str) -> bool {
    is_variable_name(name) && !name.starts_with(|c: char| c.is_ascii_digit())
}

pub(crate) fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub(crate) fn assignment(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    is_variable_name(name).then(|| (name.to_owned(), value.to_owned()))
}
