//! Splits one command line as a shell would. No shell runs it.

use std::path::Path;

use crate::shell::{Command, PROJECT_FOLDER, Shell, assignment, needs_a_shell};
use crate::{Os, Result};

pub struct CommandLine {
    pub program: String,
    pub args: Vec<String>,
    /// The `NAME=value` words before the program.
    pub env: Vec<(String, String)>,
}

/// With a `home`, an unquoted `~` becomes that and `$NAME` becomes `${env:NAME}`. Without, both stay as they are.
pub fn split_command(line: &str, home: Option<&Path>) -> Result<CommandLine> {
    let mut shell = Shell::new(Os::current(), home);
    let mut rest = line.trim_start();
    let Command { assignments, words, joint } = shell.command(&mut rest)?;
    if !rest.trim().is_empty() {
        return Err(needs_a_shell(joint.unwrap_or("a second line")));
    }
    let mut texts = words.iter().chain(assignments.iter().map(|(_, value)| value));
    if !line.contains(PROJECT_FOLDER) && texts.any(|text| text.contains(PROJECT_FOLDER)) {
        return Err("Midcall has no current folder to put in the place of $PWD or $(pwd). Write the path out.".into());
    }
    let mut words = words.into_iter();
    let program = words.next().filter(|program| !program.is_empty()).ok_or("Enter a command to run.")?;
    Ok(CommandLine { program, args: words.collect(), env: assignments })
}

/// Cursor lets `command` hold the arguments too. A path with a space in it is no such line.
pub(crate) fn is_whole_line(command: &str) -> bool {
    command
        .trim()
        .split_once(' ')
        .is_some_and(|(first, _)| assignment(first).is_some() || !first.contains(['/', '\\', '$']))
}

pub fn expand_home(path: &str, home: &Path) -> String {
    match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => format!("{}{rest}", home.display()),
        None => path.to_owned(),
    }
}
