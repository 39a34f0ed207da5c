//! Splits a command line as a shell would. No shell runs it.

use std::collections::HashSet;
use std::path::Path;

use crate::Result;

const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>&1"];

pub struct CommandLine {
    pub program: String,
    pub args: Vec<String>,
    /// The `NAME=value` words before the program.
    pub env: Vec<(String, String)>,
}

/// An unquoted `~` becomes `home`.
pub fn split_command(line: &str, home: Option<&Path>) -> Result<CommandLine> {
    let words = words_and_bareness(line)?;
    if let Some((operator, _)) =
        words.iter().find(|(word, is_bare)| *is_bare && SHELL_OPERATORS.contains(&word.as_str()))
    {
        return Err(format!("Commands run without a shell, so {operator} has no effect. Wrap the line in sh -c '…'."));
    }
    let expand = |(word, is_bare): (String, bool)| match home.filter(|_| is_bare) {
        Some(home) => expand_home(&word, home),
        None => word,
    };
    let mut words = words.into_iter().map(expand).peekable();
    let mut env = Vec::new();
    while let Some(pair) = words.peek().and_then(|word| assignment(word)) {
        env.push(pair);
        words.next();
    }
    let program = words.next().filter(|program| !program.is_empty()).ok_or("Enter a command to run.")?;
    Ok(CommandLine { program, args: words.collect(), env })
}

pub(crate) fn words(line: &str) -> Result<Vec<String>> {
    let line = if cfg!(windows) { keep_backslashes(line) } else { line.to_owned() };
    shell_words::split(&line).map_err(|_| "The command has a quote that is never closed.".to_owned())
}

/// Cursor lets `command` hold the arguments too. A path with a space in it is no such line.
pub(crate) fn is_whole_line(command: &str) -> bool {
    command
        .trim()
        .split_once(' ')
        .is_some_and(|(first, _)| assignment(first).is_some() || !first.contains(['/', '\\', '$']))
}

/// A bare word is one that is written without quotes or escapes.
fn words_and_bareness(line: &str) -> Result<Vec<(String, bool)>> {
    let written: HashSet<&str> = line.split_whitespace().collect();
    // A character after each quote changes exactly the words that have one.
    let marked = words(&line.replace('\'', "'_").replace('"', "\"_"))?;
    let judge = |(word, marked): (String, String)| {
        let is_bare = word == marked && written.contains(word.as_str());
        (word, is_bare)
    };
    Ok(words(line)?.into_iter().zip(marked).map(judge).collect())
}

/// The quote that is open at the end of `line`, given the one that was open before it.
pub(crate) fn open_quote(before: &str, line: &str) -> &'static str {
    ["", "'", "\""].into_iter().find(|quote| words(&format!("{before}{line}\n{quote}")).is_ok()).unwrap_or_default()
}

pub(crate) fn expand_home(path: &str, home: &Path) -> String {
    match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => format!("{}{rest}", home.display()),
        None => path.to_owned(),
    }
}

pub(crate) fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub(crate) fn assignment(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    is_variable_name(name).then(|| (name.to_owned(), value.to_owned()))
}

/// On Windows a backslash is part of a path, not an escape. Inside single quotes it already is.
fn keep_backslashes(line: &str) -> String {
    let mut quote = None;
    let mut escaped = String::new();
    for c in line.chars() {
        match (c, quote) {
            ('\'' | '"', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            ('\\', None | Some('"')) => escaped.push('\\'),
            _ => {}
        }
        escaped.push(c);
    }
    escaped
}
