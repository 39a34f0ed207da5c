//! Adds, removes and rewrites whole lines of YAML, since no YAML writer keeps comments.

use std::ops::Range;

use serde_json::Value;

use super::{Keys, members, new_address_key, shared_end, yaml};
use crate::{Entry, Result};

const STEP: usize = 2;

struct Editor<'a> {
    lines: Vec<&'a str>,
    keys: Keys,
    /// Lines of the text, and those that take their place.
    edits: Vec<(Range<usize>, Vec<String>)>,
}

pub(super) fn edit(text: &str, before: &Value, after: &Value) -> Result<String> {
    let mut editor = Editor { lines: text.lines().collect(), keys: yaml::parse(text)?.keys, edits: Vec::new() };
    let end = editor.lines.iter().position(|line| line.trim_end() == "...").unwrap_or(editor.lines.len());
    let margin = editor.lines.iter().find(|line| is_content(line)).map_or(0, |line| indent(line));
    editor.update_map(&[], members(before), members(after), margin, end)?;

    let (mut lines, mut next) = (Vec::new(), 0);
    // The sort is stable, so what a map gains comes before what the map around it gains.
    editor.edits.sort_by_key(|(old, _)| (old.start, old.end));
    for (old, new) in &editor.edits {
        lines.extend(editor.lines.get(next..old.start).ok_or("its keys do not have a line each")?);
        lines.extend(new.iter().map(String::as_str));
        next = old.end;
    }
    lines.extend(&editor.lines[next..]);
    Ok(lines.join("\n") + "\n")
}

impl Editor<'_> {
    /// The map at `path` is an indented block. New keys go to line `end`, `depth` spaces in.
    fn update_map(&mut self, path: &[&str], before: &Entry, after: &Entry, depth: usize, end: usize) -> Result<()> {
        let renamed = new_address_key(before, after);
        let mut added = Vec::new();
        for (key, old) in before {
            let path = [path, &[key.as_str()]].concat();
            let name = renamed.filter(|(from, _)| from == key).map_or(key.as_str(), |(_, to)| to);
            let line = self.keys.line(&path).map(|line| line - 1).filter(|line| *line < self.lines.len());
            match (line, after.get(name)) {
                (_, Some(new)) if new == old && name == key => {}
                (Some(line), Some(new)) => self.update(&path, name, line, old, new)?,
                (Some(line), None) => self.edits.push((line..self.end_of(line), Vec::new())),
                // It came from another map, through `<<`. A key of its own takes precedence.
                (None, Some(new)) => write(name, new, depth, &mut added),
                (None, None) => return Err(format!("{key} comes from an anchor").into()),
            }
        }
        for (key, new) in after.iter().filter(|(key, _)| !before.contains_key(*key)) {
            if renamed.is_none_or(|(_, to)| to != key) {
                write(key, new, depth, &mut added);
            }
        }
        self.edits.push((end..end, added));
        Ok(())
    }

    fn update(&mut self, path: &[&str], name: &str, line: usize, before: &Value, after: &Value) -> Result<()> {
        let end = self.end_of(line);
        let below: Vec<usize> = (line + 1..end).filter(|below| is_content(self.lines[*below])).collect();
        let depth = below.first().map(|first| indent(self.lines[*first]));
        let rest = self.lines[line].split_once(':').map_or("", |(_, rest)| rest.trim());
        let is_block = (rest.is_empty() || rest.starts_with(['#', '&']))
            && below.first().is_some_and(|first| !self.lines[*first].trim_start().starts_with(['[', '{']));
        match (before, after, depth) {
            (Value::Object(before), Value::Object(after), Some(depth)) if is_block && !after.is_empty() => {
                self.update_map(path, before, after, depth, end)
            }
            (Value::Array(before), Value::Array(after), Some(depth)) if is_block && !after.is_empty() => {
                let starts_item = |line: &usize| indent(self.lines[*line]) == depth;
                let items: Vec<usize> = below.into_iter().filter(starts_item).collect();
                let shared = shared_end(before, after);
                let new = after[..after.len() - shared].iter().map(|item| format!("{}- {item}", " ".repeat(depth)));
                self.edits.push((line + 1..line + 1, new.collect()));
                for start in items.into_iter().take(before.len() - shared) {
                    self.edits.push((start..self.end_of(start), Vec::new()));
                }
                Ok(())
            }
            _ if !is_block && self.edit_in_brackets(line..end, before, after) => Ok(()),
            _ => self.rewrite(name, line..end, after),
        }
    }

    /// Puts new members right after the `[` or `{`, or takes them from there again. False if more has to change.
    fn edit_in_brackets(&mut self, old: Range<usize>, before: &Value, after: &Value) -> bool {
        let opens = |line: &usize| self.lines[*line].contains(['[', '{']) && is_content(self.lines[*line]);
        let Some(line) = old.into_iter().find(opens) else { return false };
        let text = self.lines[line];
        let (start, rest) = text.split_at(text.find(['[', '{']).map_or(0, |bracket| bracket + 1));
        let is_last = !is_content(rest);
        let (space, rest) = rest.split_at(if is_last { 0 } else { indent(rest) });
        let edited = match (front_members(before, after), front_members(after, before)) {
            (Some(added), _) => Some(format!("{added},{}{rest}", if is_last { "" } else { " " })),
            (_, Some(removed)) => rest
                .strip_prefix(&format!("{removed},"))
                .map(|kept| if is_content(kept) { kept.trim_start() } else { kept }.to_owned()),
            _ => None,
        };
        let Some(edited) = edited else { return false };
        self.edits.push((line..line + 1, vec![format!("{start}{space}{edited}")]));
        true
    }

    /// Writes a key and its value anew. Lines that hold only a comment stay, and so does the first line's comment.
    fn rewrite(&mut self, name: &str, old: Range<usize>, value: &Value) -> Result<()> {
        let (first, further) = (self.lines[old.start], &self.lines[old.start + 1..old.end]);
        if !matches!(value, Value::Array(items) if items.is_empty())
            && further.iter().any(|line| is_content(line) && line.contains(" #"))
        {
            return Err(format!("a comment inside {name}, from line {} on, would be lost", old.start + 1).into());
        }
        let mut new = Vec::new();
        write(name, value, indent(first), &mut new);
        // Inside quotes, ` #` starts no comment.
        let is_whole = |start: &usize| first[..*start].ends_with(['[', '{']) || yaml::parse(&first[..*start]).is_ok();
        if let Some(start) = first.match_indices(" #").map(|(start, _)| start).take(16).find(is_whole) {
            new[0] += &first[start..];
        }
        new.extend(further.iter().filter(|line| line.trim_start().starts_with('#')).map(|line| (*line).to_owned()));
        self.edits.push((old, new));
        Ok(())
    }

    /// The line after the last one of the key or item on line `start`. A key's list may stand at the key's own indent.
    fn end_of(&self, start: usize) -> usize {
        let depth = indent(self.lines[start]);
        let is_item = |line: &str| line.trim_start().starts_with("- ");
        let belongs = |line: &str| match indent(line).cmp(&depth) {
            std::cmp::Ordering::Equal => {
                is_item(line) && !is_item(self.lines[start]) || line.trim_start().starts_with([']', '}'])
            }
            order => order.is_gt(),
        };
        let content = self.lines.iter().enumerate().skip(start + 1).filter(|(_, line)| is_content(line));
        content.take_while(|(_, line)| belongs(line)).last().map_or(start, |(index, _)| index) + 1
    }
}

/// What `larger` has beyond all of `smaller`, as it is written inside brackets.
fn front_members(smaller: &Value, larger: &Value) -> Option<String> {
    let members: Vec<String> = match (smaller, larger) {
        (Value::Array(old), Value::Array(new)) if !old.is_empty() => {
            new.strip_suffix(old.as_slice())?.iter().map(Value::to_string).collect()
        }
        (Value::Object(old), Value::Object(new))
            if !old.is_empty() && old.iter().all(|(key, it)| new.get(key) == Some(it)) =>
        {
            let added = new.iter().filter(|(key, _)| !old.contains_key(*key));
            added.map(|(key, value)| format!("{}: {value}", spelled_key(key))).collect()
        }
        _ => return None,
    };
    Some(members.join(", "))
}

fn spelled_key(key: &str) -> String {
    let is_plain = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_plain { key.to_owned() } else { Value::from(key).to_string() }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#') && !line.starts_with("---")
}

/// Whatever is not a map is written as JSON, which YAML includes.
fn write(key: &str, value: &Value, depth: usize, lines: &mut Vec<String>) {
    let start = format!("{}{}:", " ".repeat(depth), spelled_key(key));
    match value {
        Value::Object(map) if !map.is_empty() => {
            lines.push(start);
            map.iter().for_each(|(key, value)| write(key, value, depth + STEP, lines));
        }
        Value::Array(items) => {
            lines.push(format!("{start} [{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")));
        }
        _ => lines.push(format!("{start} {value}")),
    }
}
