//! Makes an edit's changes in the text as it was written, so that every other line keeps its bytes and its place.

use std::collections::{HashMap, VecDeque};

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// A line of the written text.
struct Line<'a> {
    /// `None` once the edit has removed it.
    text: Option<&'a str>,
    end: &'a str,
    added_below: Vec<&'a str>,
}

/// `unedited` is `written` as the editor writes it when it changes nothing: with line feeds, and in TOML with dotted
/// keys brought together and respaced. `edited` is what it wrote with the change.
pub(super) fn carry_over(written: &str, unedited: &str, edited: &str) -> String {
    let mut lines = split(written);
    let (old, new): (Vec<&str>, Vec<&str>) = (unedited.lines().collect(), edited.lines().collect());
    let mut by_content: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (index, line) in lines.iter().enumerate().skip(1) {
        by_content.entry(content(line.text.unwrap_or_default())).or_default().push_back(index);
    }
    let places: Vec<Option<usize>> = old.iter().map(|line| by_content.get_mut(&content(line))?.pop_front()).collect();
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, removed, added) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let above = places[..removed.end].iter().rev().find_map(|place| *place).unwrap_or(0);
        lines[above].added_below.extend(&new[added]);
        for place in places[removed].iter().flatten() {
            lines[*place].text = None;
        }
    }

    let usual_end = if 2 * written.matches("\r\n").count() > written.matches('\n').count() { "\r\n" } else { "\n" };
    let mut pieces = Vec::new();
    for line in &lines {
        let end = if line.end.is_empty() { usual_end } else { line.end };
        pieces.extend(line.text.into_iter().chain(line.added_below.iter().copied()).flat_map(|text| [text, end]));
    }
    if !written.is_empty() && !written.ends_with(['\n', '\r']) {
        pieces.pop();
    }
    pieces.concat()
}

/// The first of them stands for the place above the text.
fn split(mut text: &str) -> Vec<Line<'_>> {
    let mut lines = vec![Line { text: None, end: "", added_below: Vec::new() }];
    while !text.is_empty() {
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let (end, rest) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        lines.push(Line { text: Some(line), end, added_below: Vec::new() });
        text = rest;
    }
    lines
}

fn content(line: &str) -> String {
    line.replace([' ', '\t', '"', '\''], "")
}
