//! Finds the secrets in the parts of a server's entry.

use std::ops::Range;

use crate::names::{describes, is_secret_in_entry, is_switch, names_session, takes_modes};
use crate::shapes::{
    SHORTEST_TOKEN, is_like_a_password, is_plain_word, is_reference, is_scheme, is_setting, is_token, is_unlike_a_word,
    looks_random,
};
use crate::text::{Kind, scan};

/// Some proxies take a header's name and its value as two arguments.
const HEADER_FLAGS: [&str; 3] = ["-H", "--header", "--headers"];
const LOGIN_FLAGS: [&str; 3] = ["-u", "--user", "--login"];
const VARIABLE_FLAGS: [&str; 2] = ["-e", "--env"];

/// In the value of a variable or header.
pub fn in_value(name: &str, value: &str) -> Vec<Range<usize>> {
    let trimmed = value.trim();
    let is_named = is_secret_in_entry(name) && !(takes_modes(name) && is_plain_word(trimmed))
        || name.eq_ignore_ascii_case("key") && is_unlike_a_word(trimmed)
        || names_session(name) && trimmed.len() >= SHORTEST_TOKEN && is_like_a_password(trimmed);
    if is_named && !is_setting(trimmed) || is_token(trimmed) {
        return std::iter::once(0..value.len()).collect();
    }
    if describes(name) && looks_random(trimmed) { Vec::new() } else { scan(value, Kind::Entry) }
}

/// In a command's arguments, each with the index of its argument.
pub fn in_args(args: &[String]) -> Vec<(usize, Range<usize>)> {
    let before = |index: usize, back: usize| index.checked_sub(back).map_or("", |index| args[index].as_str());
    let mut found = Vec::new();
    for (index, arg) in args.iter().enumerate() {
        let flag = before(index, 1);
        let takes_value = flag.starts_with('-') && !flag.contains('=') && !is_switch(flag) && !arg.starts_with("--");
        let is_header_name = HEADER_FLAGS.contains(&before(index, 2)) && is_name(flag);
        let name = if takes_value || is_header_name { flag } else { "" };
        found.extend(in_argument(name, arg).into_iter().map(|secret| (index, secret)));
    }
    found
}

/// In a server's URL, where any long, random part may be its key.
pub fn in_url(url: &str) -> Vec<Range<usize>> {
    scan(url, Kind::Entry)
}

fn in_argument(flag: &str, arg: &str) -> Vec<Range<usize>> {
    let (mut name, mut value) = (flag, arg);
    // There may be two names, as in `--env=API_KEY=…`.
    for _ in 0..2 {
        if let Some(inner) = named(name, value)
            && !is_secret_in_entry(name)
        {
            (name, value) = inner;
        }
    }
    let mut at = arg.len() - value.len();
    if let Some(inside) = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote)) {
        (at, value) = (at + 1, inside);
    }
    if let Some((scheme, credential)) = value.split_once(' ').filter(|(word, _)| is_scheme(word) && is_token(value)) {
        (at, value, name) = (at + scheme.len() + 1, credential, "authorization");
    }
    if LOGIN_FLAGS.contains(&name)
        && let Some((user, password)) = value.split_once(':')
        && is_like_a_password(password)
    {
        (at, value, name) = (at + user.len() + 1, password, "password");
    }
    let is_short_flag = value.len() == 2 && value.starts_with('-');
    if is_reference(value) && !value.contains(' ') || is_short_flag {
        return Vec::new();
    }
    in_value(name.trim_start_matches('-'), value).into_iter().map(|it| at + it.start..at + it.end).collect()
}

/// The parts of an argument that is one `name=value` or `Name: value`, and not a list of them or a script.
fn named<'a>(flag: &str, arg: &'a str) -> Option<(&'a str, &'a str)> {
    let (name, value) = arg.split_once(['=', ':']).filter(|(name, _)| is_name(name))?;
    if arg[name.len()..].starts_with(':') {
        // Otherwise it is an image and its tag.
        let is_header = HEADER_FLAGS.contains(&flag) || value.starts_with(' ') || name.contains(char::is_uppercase);
        return (is_header && is_secret_in_entry(name)).then(|| (name, value.trim_start()));
    }
    let is_alone = name.starts_with('-') || VARIABLE_FLAGS.contains(&flag) && !name.contains(char::is_lowercase);
    let has_more = value.contains(' ') || value.split_once([';', '&', ',']).is_some_and(|(_, rest)| rest.contains('='));
    let is_padding_or_version = value.is_empty() || value.starts_with('=') && !name.starts_with('-');
    (!is_padding_or_version && (is_alone || !has_more)).then_some((name, value))
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}
