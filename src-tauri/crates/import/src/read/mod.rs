//! Tells from its content what a text is: settings, a piece of them, a README, a command line, a URL or a link.

mod adding;
mod commands;
mod links;
mod settings;

use midcall_files::decode;

use crate::names::is_launcher;
use crate::shell::is_variable_name;
use crate::syntax::{Syntax, with_line_feeds};
use crate::{Origin, Reading, Result, Skipped};

const WHERE_TO_INSTALL: &str = "on Settings > Servers in Midcall's window";
/// Reading a code block takes time for each line above it.
const MOST_LINES_ABOVE_BLOCKS: usize = 1_000_000;

pub fn read_bytes(bytes: &[u8], origin: Origin<'_>) -> Result<Reading> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(format!(
            "This is an archive, not settings. To install a bundle, drop its .mcpb file {WHERE_TO_INSTALL}."
        )
        .into());
    }
    check_length(bytes)?;
    read(&decode(bytes).map_err(|cause| format!("It cannot be read: {cause}."))?, origin)
}

pub fn read(text: &str, origin: Origin<'_>) -> Result<Reading> {
    check_length(text.as_bytes())?;
    let text = with_line_feeds(text.trim_start_matches('\u{feff}'));
    if text.contains('\0') {
        return Err("This is not text.".into());
    }
    if let Some(app) = origin.app {
        return settings::read(&app.syntax().parse(&text)?, origin);
    }
    if origin.file.is_some() && text.trim().is_empty() {
        return Err("It is empty.".into());
    }
    let text = with_plain_indents(&text);
    let blocks = code_blocks(&text);
    if blocks.is_empty() {
        return read_piece(&text, origin);
    }
    // Settings can hold a code block too, in a long string.
    let is_full = |reading: &Reading| !reading.servers.is_empty();
    match syntax_of(&text).and_then(|_| read_piece(&text, origin).ok()).filter(is_full) {
        Some(reading) => Ok(reading),
        None => read_blocks(&blocks, origin),
    }
}

fn check_length(bytes: &[u8]) -> Result<()> {
    midcall_files::check_length(bytes.len()).map_err(|cause| format!("It cannot be read: {cause}.").into())
}

/// Web pages indent with non-breaking spaces.
fn with_plain_indents(text: &str) -> String {
    let plain = |line: &str| {
        let content = line.trim_start_matches([' ', '\u{a0}']);
        line[..line.len() - content.len()].replace('\u{a0}', " ") + content
    };
    text.split_inclusive('\n').map(plain).collect()
}

fn read_piece(text: &str, origin: Origin<'_>) -> Result<Reading> {
    let Some(syntax) = syntax_of(text) else { return commands::read(text, origin) };
    let tree = match syntax {
        Syntax::Json if json_start(text).starts_with('"') => syntax.parse(&format!("{{{text}\n}}"))?,
        // One entry cut from a list keeps its comma.
        Syntax::Json => syntax.parse(text.trim_end().strip_suffix(',').unwrap_or(text))?,
        _ => syntax.parse(text)?,
    };
    settings::read(&tree, origin)
}

/// `None` for commands and links.
fn syntax_of(text: &str) -> Option<Syntax> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let first = lines.next().filter(|first| !links::is_link(links::unwrap(first)))?;
    let quoted_key = first.strip_prefix('"').and_then(|rest| rest.split_once('"')).map(|(_, after)| after.trim_start());
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-.\"'".contains(c));
    let opens_table = first.strip_prefix('[').is_some_and(|rest| {
        rest.trim_start_matches(['[', ' ']).starts_with(|c: char| c.is_alphabetic() || c == '"') && rest.contains(']')
    });
    // `NAME=value` starts a command line too.
    let assigns = first.split_once('=').is_some_and(|(key, _)| {
        is_key(key.trim())
            && (!is_variable_name(key) || Syntax::Toml.parse(text).is_ok() || text.contains("[mcp_servers"))
    });
    let maps = first
        .split_once(':')
        .is_some_and(|(key, rest)| is_key(key) && (rest.is_empty() || rest.starts_with(char::is_whitespace)));
    if opens_table || assigns {
        Some(Syntax::Toml)
    } else if ["{", "[", "//", "/*"].iter().any(|start| first.starts_with(start)) {
        Some(Syntax::Json)
    } else if quoted_key.is_some_and(|after| after.starts_with(':')) {
        Some(if Syntax::Json.parse(&format!("{{{text}\n}}")).is_err() && !text.contains('{') {
            Syntax::Yaml
        } else {
            Syntax::Json
        })
    } else if maps || ["---", "%YAML", "- "].iter().any(|start| first.starts_with(start)) {
        Some(Syntax::Yaml)
    } else {
        None
    }
}

/// The text after its leading comments.
fn json_start(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

struct Block {
    line: usize,
    text: String,
}

impl Block {
    /// An empty line stands for each one above it, so that messages give the lines of the whole text.
    fn read(&self, origin: Origin<'_>) -> Result<Reading> {
        read_piece(&("\n".repeat(self.line) + &self.text), origin)
    }
}

fn code_blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open: Option<Block> = None;
    for (index, line) in text.lines().enumerate() {
        let is_fence = ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        match &mut open {
            Some(_) if is_fence => blocks.extend(open.take()),
            Some(block) => block.text.extend([line, "\n"]),
            None if is_fence => open = Some(Block { line: index + 1, text: String::new() }),
            None => {}
        }
    }
    blocks.extend(open);
    blocks.retain(|block| !block.text.trim().is_empty());
    blocks
}

/// Most blocks of a README are about something else, so only those that speak of a server count. A bare command
/// counts only where nothing else does.
fn read_blocks(blocks: &[Block], origin: Origin<'_>) -> Result<Reading> {
    if let [only] = blocks {
        return only.read(origin);
    }
    const SIGNS: [&str; 9] = [
        "mcpServers",
        "opencode.ai/config",
        "mcp_servers",
        "context_servers",
        "\"servers\"",
        "\"command\"",
        "extensions:",
        " mcp add",
        "--add-mcp",
    ];
    let mut chosen: Vec<&Block> =
        blocks.iter().filter(|block| SIGNS.iter().any(|sign| block.text.contains(sign))).collect();
    if chosen.is_empty() {
        chosen.extend(
            blocks
                .iter()
                .filter(|block| block.text.split_whitespace().find(|word| *word != "$").is_some_and(is_launcher)),
        );
    }
    match chosen[..] {
        [] => Err("None of the code blocks describes a server. Paste just the one that does.".into()),
        [only] => only.read(origin),
        _ if chosen.iter().map(|block| block.line).sum::<usize>() > MOST_LINES_ABOVE_BLOCKS => {
            Err("The text has too many lines and code blocks. Paste just the block that describes the server.".into())
        }
        _ => {
            let mut reading = Reading::default();
            for block in chosen {
                match block.read(origin) {
                    Ok(part) => reading.append(part),
                    Err(reason) => {
                        let name = format!("The block on line {}", block.line);
                        reading.skipped.push(Skipped { name, reason: reason.into() })
                    }
                }
            }
            Ok(reading)
        }
    }
}
