//! Changes the values of a JSON text. The space and comments around them stay, and new members copy their neighbours.

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ast, parse_to_ast};
use serde_json::Value;

use super::{DIALECT, SyntaxError, new_address_key, shared_end};
use crate::{Entry, Result};

/// What becomes of a comment at the end of a JSON line that is removed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comments {
    /// For a change that can be taken back.
    Stay,
    /// Left behind, it would read as a note on the next line.
    GoWithTheirLine,
}

struct Editor<'a> {
    comments: Comments,
    text: &'a str,
    /// Where each comma between members stands, in order.
    commas: Vec<usize>,
    /// One level of indent.
    step: &'a str,
    /// A file that a program wrote may have no space after its colons and commas.
    space: &'a str,
}

/// A member of an object or a list, with what stands around it.
#[derive(Default)]
struct Member {
    lead: String,
    text: String,
    before_comma: String,
    /// The rest of its line, if no other member follows there.
    tail: String,
    is_removed: bool,
}

/// The inside of an object or a list.
struct Members {
    /// The rest of the opening bracket's line, if no member stands there.
    head: String,
    list: Vec<Member>,
    has_last_comma: bool,
    closing: String,
}

pub(super) fn edit(text: &str, before: &Value, after: &Value, comments: Comments) -> Result<String> {
    let options = CollectOptions { comments: CommentCollectionStrategy::Off, tokens: true };
    let parsed =
        parse_to_ast(text, &options, &DIALECT).map_err(|cause| SyntaxError { cause, advice: "" }.to_string())?;
    let tokens = parsed.tokens.unwrap_or_default();
    let first_colon = tokens.iter().find(|it| it.token == Token::Colon);
    let first_key = text.lines().find(|line| line.starts_with([' ', '\t']) && line.trim_start().starts_with('"'));
    let editor = Editor {
        comments,
        text,
        commas: tokens.iter().filter(|it| it.token == Token::Comma).map(|it| it.range.start).collect(),
        step: first_key.map_or("  ", leading_space),
        space: if first_colon.is_some_and(|colon| !text[colon.range.end..].starts_with([' ', '\n'])) {
            ""
        } else {
            " "
        },
    };
    Ok(match parsed.value {
        Some(root) => {
            [&text[..root.start()], &editor.value(&root, before, after, Some("")), &text[root.end()..]].concat()
        }
        None if text.is_empty() || text.ends_with('\n') => format!("{text}{}\n", editor.write(after, Some(""))),
        None => format!("{text}\n{}\n", editor.write(after, Some(""))),
    })
}

fn leading_space(text: &str) -> &str {
    &text[..text.len() - text.trim_start().len()]
}

/// The indent of a member that starts a line, from what stands before it.
fn indent_after(lead: &str) -> Option<&str> {
    lead.rsplit_once('\n').map(|(_, line)| leading_space(line))
}

/// Parts what stands between two members into the rest of the first one's line, and all below that.
fn split_at_line_end(between: &str) -> (&str, &str) {
    match between.split_once('\n') {
        Some((line, _)) if line.matches("/*").count() <= line.matches("*/").count() => between.split_at(line.len()),
        _ => ("", between),
    }
}

impl Editor<'_> {
    /// `indent` is that of the value's line, and `None` where it shares the line with other members.
    fn value(&self, node: &ast::Value<'_>, before: &Value, after: &Value, indent: Option<&str>) -> String {
        match (node, before, after) {
            _ if before == after => self.text[node.start()..node.end()].to_owned(),
            (ast::Value::Object(object), Value::Object(before), Value::Object(after)) => {
                format!("{{{}}}", self.object(object, before, after, indent))
            }
            (ast::Value::Array(array), Value::Array(before), Value::Array(after)) => {
                format!("[{}]", self.array(array, before, after))
            }
            _ => self.write(after, indent),
        }
    }

    fn object(&self, object: &ast::Object<'_>, before: &Entry, after: &Entry, indent: Option<&str>) -> String {
        let mut members = self.members(object.range, object.properties.iter().map(|property| property.range));
        let renamed = new_address_key(before, after);
        for (member, property) in members.list.iter_mut().zip(&object.properties) {
            let old_name = property.name.as_str();
            let name = renamed.filter(|(from, _)| *from == old_name).map_or(old_name, |(_, to)| to);
            let (Some(old), Some(new)) = (before.get(old_name), after.get(name)) else {
                member.is_removed = true;
                continue;
            };
            let key = &self.text[property.name.start()..property.name.end()];
            let key = if name == old_name { key.to_owned() } else { Value::from(name).to_string() };
            let colon = &self.text[property.name.end()..property.value.start()];
            member.text = format!("{key}{colon}{}", self.value(&property.value, old, new, indent_after(&member.lead)));
        }

        let is_new = |name: &str| !before.contains_key(name) && renamed.is_none_or(|(_, to)| to != name);
        for (name, value) in after.iter().filter(|(name, _)| is_new(name)) {
            let lead = match (members.list.last(), indent) {
                (Some(last), _) => self.separator(last),
                (None, Some(indent)) => {
                    let (comments, space) = members.closing.split_at(members.closing.trim_end().len());
                    let lead = format!("{comments}\n{indent}{}", self.step);
                    members.closing = if space.contains('\n') { space.to_owned() } else { format!("\n{indent}") };
                    lead
                }
                (None, None) => self.first_lead(&members.closing),
            };
            let text = self.write_member(name, value, indent_after(&lead));
            members.list.push(Member { lead, text, ..Member::default() });
        }
        members.join(self.comments)
    }

    /// Items that stay or change keep their place, and so their comments.
    fn array(&self, array: &ast::Array<'_>, before: &[Value], after: &[Value]) -> String {
        let mut members = self.members(array.range, array.elements.iter().map(Ranged::range));
        let first_lead = members.list.first().map_or_else(|| self.first_lead(&members.closing), |it| it.lead.clone());
        let add = |list: &mut Vec<Member>, values: &[Value]| {
            for value in values {
                let lead = match (list.last(), indent_after(&first_lead)) {
                    (Some(last), _) => self.separator(last),
                    (None, Some(indent)) => format!("\n{indent}"),
                    (None, None) => leading_space(&first_lead).to_owned(),
                };
                list.push(Member { lead, text: self.write(value, None), ..Member::default() });
            }
        };
        let shared = shared_end(before, after);
        let (mut list, mut wanted) = (Vec::new(), &after[..after.len() - shared]);
        for (index, mut member) in members.list.into_iter().enumerate() {
            if index >= before.len() - shared {
                add(&mut list, std::mem::take(&mut wanted));
            } else if let Some(place) = wanted.iter().position(|value| *value == before[index]) {
                add(&mut list, &wanted[..place]);
                wanted = &wanted[place + 1..];
            } else if let Some((new, rest)) = wanted.split_first()
                && !before[index..].contains(new)
            {
                (member.text, wanted) = (self.write(new, None), rest);
            } else {
                member.is_removed = true;
            }
            if index == 0 && !list.is_empty() && !member.lead.contains('\n') {
                member.lead = format!("{}{}", self.space, member.lead.trim_start());
            }
            list.push(member);
        }
        add(&mut list, wanted);
        members.list = list;
        members.join(self.comments)
    }

    /// What goes before a new member between brackets that hold none.
    fn first_lead(&self, closing: &str) -> String {
        indent_after(closing).map(|indent| format!("\n{indent}{}", self.step)).unwrap_or_default()
    }

    /// What goes before a new member that follows `member`.
    fn separator(&self, member: &Member) -> String {
        match indent_after(&member.lead) {
            Some(indent) => format!("\n{indent}"),
            // A comment may end its line.
            None if !member.tail.trim().is_empty() => format!("\n{}", self.step),
            None => self.space.to_owned(),
        }
    }

    fn members(&self, brackets: Range, ranges: impl Iterator<Item = Range>) -> Members {
        let mut members =
            Members { head: String::new(), list: Vec::new(), has_last_comma: false, closing: String::new() };
        let mut done = brackets.start + 1;
        // An empty range at the closing bracket takes in what stands after the last member.
        for range in ranges.chain([Range { start: brackets.end - 1, end: brackets.end - 1 }]) {
            let comma =
                self.commas.get(self.commas.partition_point(|comma| *comma < done)).filter(|it| **it < range.start);
            let (tail, lead) = split_at_line_end(&self.text[comma.map_or(done, |comma| comma + 1)..range.start]);
            match members.list.last_mut() {
                Some(last) => {
                    last.before_comma = self.text[done..comma.copied().unwrap_or(done)].to_owned();
                    last.tail = tail.to_owned();
                }
                None => members.head = tail.to_owned(),
            }
            members.has_last_comma = comma.is_some();
            let text = self.text[range.start..range.end].to_owned();
            members.list.push(Member { lead: lead.to_owned(), text, ..Member::default() });
            done = range.end;
        }
        members.closing = members.list.pop().unwrap_or_default().lead;
        members
    }

    /// An object gets a line for each member, unless it has no `indent`.
    fn write(&self, value: &Value, indent: Option<&str>) -> String {
        let space = self.space;
        match (value, indent) {
            (Value::Array(items), _) => {
                let items: Vec<String> = items.iter().map(|item| self.write(item, None)).collect();
                format!("[{}]", items.join(&format!(",{space}")))
            }
            (Value::Object(map), Some(indent)) if !map.is_empty() => {
                let inner = format!("{indent}{}", self.step);
                let lines: Vec<String> =
                    map.iter().map(|(name, it)| self.write_member(name, it, Some(&inner))).collect();
                format!("{{\n{inner}{}\n{indent}}}", lines.join(&format!(",\n{inner}")))
            }
            (Value::Object(map), None) if !map.is_empty() => {
                let members: Vec<String> = map.iter().map(|(name, it)| self.write_member(name, it, None)).collect();
                format!("{{{space}{}{space}}}", members.join(&format!(",{space}")))
            }
            _ => value.to_string(),
        }
    }

    fn write_member(&self, name: &str, value: &Value, indent: Option<&str>) -> String {
        format!("{}:{}{}", Value::from(name), self.space, self.write(value, indent))
    }
}

impl Members {
    /// A removed member leaves its place on the line to the member after it.
    fn join(self, comments: Comments) -> String {
        let last_kept = self.list.iter().rposition(|member| !member.is_removed);
        let mut text = self.head;
        let mut left_behind: Option<String> = None;
        for (index, member) in self.list.into_iter().enumerate() {
            let lead = match left_behind.take() {
                Some(left) if member.lead.starts_with('\n') => left.trim_end().to_owned() + &member.lead,
                Some(left) => left + member.lead.trim_start_matches(' '),
                None => member.lead,
            };
            if member.is_removed {
                // Where commas come first, the line began before the comma.
                let starts_line = lead.contains('\n') || text.trim_end_matches([' ', '\t', ',']).ends_with('\n');
                if starts_line && comments == Comments::GoWithTheirLine {
                    left_behind = Some(lead + split_at_line_end(&member.before_comma).1.trim_start());
                    continue;
                }
                left_behind = Some(lead + member.before_comma.trim_start() + member.tail.trim_start());
                continue;
            }
            let comma = if Some(index) != last_kept || self.has_last_comma { "," } else { "" };
            text.extend([lead.as_str(), &member.text, &member.before_comma, comma, &member.tail]);
        }
        match left_behind {
            Some(left) if self.closing.starts_with('\n') || left.trim_matches(' ').is_empty() => {
                text += left.trim_end()
            }
            Some(left) => text += &left,
            None => {}
        }
        text + &self.closing
    }
}
