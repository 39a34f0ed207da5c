//! `envFile`. Midcall has no such key, so the file's values are copied into `env`.

use std::path::PathBuf;

use midcall_files::decode;
use serde_json::{Value, json};

use super::Translation;
use crate::shell::is_variable_name;
use crate::syntax::with_line_feeds;
use crate::{Entry, Result, expand_home, read_file};

impl Translation<'_> {
    pub(super) fn env_file(&mut self) -> Result<()> {
        let Some(written) = self.text(&["envFile"])? else { return Ok(()) };
        let expanded = self.expand(written, "envFile")?;
        let (path, text) = self
            .read_named(&expanded)
            .map_err(|cause| self.fault(&format!("Its \"envFile\" {written} cannot be read: {cause}")))?;
        let mut env = parse(&text).map_err(|line| format!("Line {line} of {} is not NAME=value.", path.display()))?;
        env.extend(self.server.entry.get("env").and_then(Value::as_object).cloned().unwrap_or_default());
        if !env.is_empty() {
            self.set("env", env);
        }
        self.note(format!(
            "Variables are copied from {}. Later changes to that file are not followed.",
            path.display()
        ));
        Ok(())
    }

    /// Reads a file that the entry names, from the project or beside the settings.
    pub(super) fn read_named(&self, written: &str) -> Result<(PathBuf, String)> {
        let origin = self.context.origin;
        let folder = self.context.project.as_deref().or_else(|| origin.file?.parent());
        let path = PathBuf::from(expand_home(written, &origin.places.home));
        let path = folder.map_or_else(|| path.clone(), |folder| folder.join(&path));
        if written.contains("${") || !path.is_absolute() {
            return Err("its folder is not known".into());
        }
        if !path.is_file() {
            return Err("there is no such file".into());
        }
        let bytes = read_file(&path).map_err(|cause| cause.to_string())?;
        let text = decode(&bytes).map_err(|cause| cause.to_string())?;
        Ok((path, with_line_feeds(&text)))
    }
}

/// The error is the number of the line at fault.
fn parse(text: &str) -> std::result::Result<Entry, usize> {
    let mut env = Entry::new();
    let mut lines = (1_usize..).zip(text.lines());
    while let Some((number, line)) = lines.next() {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let pair = line.strip_prefix("export ").unwrap_or(line).split_once('=');
        let (name, value) = pair
            .map(|(name, value)| (name.trim(), value.trim()))
            .filter(|(name, _)| is_variable_name(name))
            .ok_or(number)?;
        let value = match value.chars().next().filter(|first| ['"', '\''].contains(first)) {
            None => value.split(" #").next().unwrap_or(value).trim_end().to_owned(),
            Some(quote) => {
                let mut rest = value[1..].to_owned();
                loop {
                    if let Some(inside) = unquote(&rest, quote) {
                        break inside;
                    }
                    rest.extend(["\n", lines.next().ok_or(number)?.1]);
                }
            }
        };
        env.insert(name.to_owned(), json!(value));
    }
    Ok(env)
}

/// The text up to the closing quote, if there is one.
fn unquote(text: &str, quote: char) -> Option<String> {
    let mut inside = String::new();
    let mut chars = text.chars().peekable();
    loop {
        match chars.next()? {
            c if c == quote => return Some(inside),
            '\\' if quote == '"' => inside.push(match chars.next_if(|next| ['n', '"'].contains(next)) {
                Some('n') => '\n',
                escaped => escaped.unwrap_or('\\'),
            }),
            c => inside.push(c),
        }
    }
}
