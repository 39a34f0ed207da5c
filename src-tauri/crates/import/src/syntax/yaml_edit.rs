//! Adds and removes whole lines of a YAML block, since no YAML writer keeps comments.

use serde_json::Value;

use super::yaml;
use crate::{Entry, Result};

pub(super) fn edit(text: &str, key: &str, before: &Entry, after: &Entry) -> Result<String> {
    let tree = yaml::parse(text)?;
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let header = match tree.keys.line(&[key]) {
        Some(line) => line - 1,
        None => {
            let end = lines.iter().position(|line| line.trim_end() == "...").unwrap_or(lines.len());
            let margin = lines.iter().find(|line| is_content(line)).map_or(0, |line| indent(line));
            lines.insert(end, format!("{}{key}:", " ".repeat(margin)));
            end
        }
    };
    let own_line = |name: &String| tree.keys.line(&[key, name]).map(|line| line - 1).filter(|line| *line > header);
    let not_a_block = || format!("{key} is not written as an indented block");
    let (name, rest) = lines.get(header).and_then(|line| line.split_once(':')).ok_or_else(not_a_block)?;
    let comment = rest.find(" #").map_or("", |start| &rest[start..]);
    if before.is_empty() != after.is_empty() {
        lines[header] = format!("{name}:{}{comment}", if after.is_empty() { " {}" } else { "" });
    } else if !rest[..rest.len() - comment.len()].trim().is_empty() {
        return Err(not_a_block());
    }

    let margin = indent(&lines[header]);
    let depth =
        before.keys().find_map(own_line).and_then(|line| lines.get(line)).map_or(margin + 2, |line| indent(line));
    let mut added = Vec::new();
    for (name, entry) in after.iter().filter(|(name, entry)| before.get(*name) != Some(entry)) {
        write(name, entry, depth, depth.saturating_sub(margin).max(1), &mut added);
    }
    let end = block_end(&lines, header);
    lines.splice(end..end, added);

    let leaving = before.keys().filter(|name| after.get(*name) != before.get(*name));
    let mut starts = leaving.map(own_line).collect::<Option<Vec<usize>>>().ok_or_else(not_a_block)?;
    starts.sort_unstable();
    for start in starts.into_iter().rev() {
        if start < lines.len() {
            lines.drain(start..block_end(&lines, start));
        }
    }
    Ok(lines.join("\n") + "\n")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#') && !line.starts_with("---")
}

/// The line after the last one that is indented below `start`.
fn block_end(lines: &[String], start: usize) -> usize {
    let content = lines.iter().enumerate().skip(start + 1).filter(|(_, line)| is_content(line));
    content.take_while(|(_, line)| indent(line) > indent(&lines[start])).last().map_or(start, |(index, _)| index) + 1
}

/// Whatever is not a map is written as JSON, which YAML includes.
fn write(key: &str, value: &Value, depth: usize, step: usize, lines: &mut Vec<String>) {
    let is_plain = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let start =
        format!("{}{}:", " ".repeat(depth), if is_plain { key.to_owned() } else { Value::from(key).to_string() });
    match value {
        Value::Object(map) if !map.is_empty() => {
            lines.push(start);
            map.iter().for_each(|(key, value)| write(key, value, depth + step, step, lines));
        }
        _ => lines.push(format!("{start} {value}")),
    }
}
