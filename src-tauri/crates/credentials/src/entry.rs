//! Finds the secrets in the parts of a server's entry.

use std::ops::Range;

use crate::shapes::{is_random, is_token};
use crate::text::SHORTEST_TOKEN;
use crate::{in_text, is_secret_name};

/// In the value of a variable or header.
pub fn in_value(name: &str, value: &str) -> Vec<Range<usize>> {
    if !value.is_empty() && (is_secret_name(name.trim()) || is_token(value.trim())) {
        return std::iter::once(0..value.len()).collect();
    }
    if url::Url::parse(value).is_ok_and(|url| url.password().is_some()) { in_text(value) } else { Vec::new() }
}

/// In a command's arguments, each with the index of its argument.
pub fn in_args(args: &[String]) -> Vec<(usize, Range<usize>)> {
    let mut found = Vec::new();
    let mut before = "";
    for (index, arg) in args.iter().enumerate() {
        let is_value_of_flag = before.starts_with('-') && !before.contains('=') && !arg.starts_with('-');
        let mut secrets = in_value(if is_value_of_flag { before } else { "" }, arg);
        if secrets.is_empty() {
            secrets = in_text(arg);
        }
        found.extend(secrets.into_iter().map(|secret| (index, secret)));
        before = arg;
    }
    found
}

/// In a server's URL, where any long, random part may be its key.
pub fn in_url(url: &str) -> Vec<Range<usize>> {
    let mut found = in_text(url);
    let mut at = url.match_indices(['/', '?']).nth(2).map_or(url.len(), |(at, _)| at);
    for part in url[at..].split(['/', '?', '&', '=']) {
        let end = at + part.len();
        if part.len() >= SHORTEST_TOKEN && is_random(part) && !found.iter().any(|it| it.start < end && at < it.end) {
            found.push(at..end);
        }
        at = end + 1;
    }
    found.sort_by_key(|secret| secret.start);
    found
}
