//! The parts of an entry that could each go to the keyring, and which of them look secret.

use std::ops::Range;

use midcall_credentials::{HIDDEN, in_args, in_url, in_value, words};
use serde_json::{Map, Value};

use super::Address;
use super::variables::{Piece, pieces};

/// A shorter argument, such as `run`, is not worth a switch.
const SHORTEST: usize = 4;
/// How much of the text before a secret is searched for its name.
const FARTHEST_NAME: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place<'a> {
    Argument(usize),
    Url,
    Variable(&'a str),
    Header(&'a str),
}

pub(crate) struct Part<'a> {
    pub(super) place: Place<'a>,
    /// All that stands in that place.
    pub(super) text: &'a str,
    pub(super) range: Range<usize>,
    pub(crate) label: &'a str,
    pub(super) looks_secret: bool,
}

impl<'a> Part<'a> {
    pub(super) fn value(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        self.place == other.place && self.range.start <= other.range.start && other.range.end <= self.range.end
    }

    /// The variable or header, if it is the whole value of one.
    pub(super) fn row(&self) -> Option<&'a str> {
        match self.place {
            Place::Variable(name) | Place::Header(name) if self.range.len() == self.text.len() => Some(name),
            _ => None,
        }
    }
}

impl Place<'_> {
    fn in_entry(self, entry: &mut Map<String, Value>) -> Option<&mut Value> {
        match self {
            Self::Argument(index) => entry.get_mut("args")?.get_mut(index),
            Self::Url => entry.get_mut("url"),
            Self::Variable(name) => entry.get_mut("env")?.get_mut(name),
            Self::Header(name) => entry.get_mut("headers")?.get_mut(name),
        }
    }

    fn in_address(self, address: &mut Address) -> Option<&mut String> {
        let (rows, name) = match (self, address) {
            (Self::Argument(index), Address::Command(command)) => return command.args.get_mut(index),
            (Self::Url, Address::Remote(remote)) => return Some(&mut remote.url),
            (Self::Variable(name), Address::Command(command)) => (&mut command.env, name),
            (Self::Header(name), Address::Remote(remote)) => (&mut remote.headers, name),
            _ => return None,
        };
        rows.iter_mut().find(|(own, _)| own == name).map(|(_, value)| value)
    }
}

/// Each place with its text. The arguments come first, in their order.
pub(super) fn texts(address: &Address) -> Vec<(Place<'_>, &str)> {
    match address {
        Address::Command(command) => {
            let args = command.args.iter().enumerate().map(|(index, arg)| (Place::Argument(index), &**arg));
            args.chain(command.env.iter().map(|(name, value)| (Place::Variable(name), &**value))).collect()
        }
        Address::Remote(remote) => {
            let headers = remote.headers.iter().map(|(name, value)| (Place::Header(name), &**value));
            [(Place::Url, &*remote.url)].into_iter().chain(headers).collect()
        }
    }
}

/// Each place, its text, and the secrets in that.
fn scan(address: &Address) -> Vec<(Place<'_>, &str, Vec<Range<usize>>)> {
    let scanned = texts(address).into_iter().map(|(place, text)| match place {
        Place::Argument(_) => (place, text, Vec::new()),
        Place::Url => (place, text, in_url(text)),
        Place::Variable(name) | Place::Header(name) => (place, text, in_value(name, text)),
    });
    let mut scanned: Vec<_> = scanned.collect();
    if let Address::Command(command) = address {
        in_args(&command.args).into_iter().for_each(|(index, secret)| scanned[index].2.push(secret));
    }
    scanned
}

/// In each place, the secrets come first, and then the value that holds them, since more of it may be secret.
pub(super) fn parts(address: &Address) -> Vec<Part<'_>> {
    let (mut parts, mut flag) = (Vec::new(), "");
    for (place, text, mut secrets) in scan(address) {
        let part = |range, label| Part { place, text, range, label, looks_secret: false };
        let has_variables = drop_variables(text, &mut secrets);
        let (whole, label) = match place {
            Place::Variable(_) | Place::Header(_) if text.is_empty() => continue,
            Place::Variable(name) | Place::Header(name) if !has_variables => {
                parts.push(Part { looks_secret: !secrets.is_empty(), ..part(0..text.len(), name) });
                continue;
            }
            Place::Variable(name) | Place::Header(name) => (0..0, name),
            Place::Argument(_) => value_of_argument(std::mem::replace(&mut flag, text), text),
            Place::Url => (text.match_indices('/').nth(2).map_or(0..0, |(at, _)| at + 1..text.len()), "Path"),
        };
        // A password with a slash in it reaches into what looks like the path.
        let is_covered = secrets.iter().any(|secret| secret.start < whole.start && whole.start < secret.end)
            || matches!(&secrets[..], [secret] if is_all_that_is_named(text, &whole, secret));
        for secret in secrets {
            let label = if secret == whole { label } else { name_before(text, &secret).unwrap_or(label) };
            parts.push(Part { looks_secret: true, ..part(secret, label) });
        }
        if !has_variables && !is_covered && whole.len() >= SHORTEST {
            parts.push(part(whole, label));
        }
    }
    parts
}

/// A secret is never expanded, so none can hold a variable. True if the text has one.
fn drop_variables(text: &str, secrets: &mut Vec<Range<usize>>) -> bool {
    let (mut plain, mut at) = (Vec::new(), 0);
    for piece in pieces(text) {
        at += match piece {
            Piece::Text(text) => {
                plain.push(at..at + text.len());
                text.len()
            }
            Piece::Env(name) => "${env:}".len() + name.len(),
            Piece::Secret(name) => "${secret:}".len() + name.len(),
        };
    }
    let is_plain = |secret: &Range<usize>| {
        let piece = plain.get(plain.partition_point(|piece| piece.end <= secret.start));
        piece.is_some_and(|piece| piece.start <= secret.start && secret.end <= piece.end)
    };
    secrets.retain(is_plain);
    plain.iter().map(Range::len).sum::<usize>() < text.len()
}

fn value_of_argument<'a>(before: &'a str, argument: &'a str) -> (Range<usize>, &'a str) {
    match argument.split_once('=') {
        Some((flag, _)) if flag.starts_with("--") => (flag.len() + 1..argument.len(), flag),
        _ if argument.starts_with('-') && !argument.contains([' ', '=']) => (0..0, before),
        _ if before.starts_with("--") && !before.contains('=') => (0..argument.len(), before),
        _ => (0..argument.len(), "Argument"),
    }
}

/// As in `API_KEY="…"` or `Authorization: Bearer …`.
fn is_all_that_is_named(text: &str, whole: &Range<usize>, secret: &Range<usize>) -> bool {
    let before = text.get(whole.start..secret.start).unwrap_or_default();
    secret.end + 1 >= whole.end && before.matches(['=', ':']).count() <= 1 && !before.contains('/')
}

fn name_before<'a>(text: &'a str, secret: &Range<usize>) -> Option<&'a str> {
    if text[secret.end..].starts_with('@') {
        return Some("Password");
    }
    let before = &text[text.ceil_char_boundary(secret.start.saturating_sub(FARTHEST_NAME))..secret.start];
    if before.ends_with('/') {
        return Some("Key");
    }
    let mut names = before.rsplit(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    names.find(|name| !matches!(&*words(name).concat(), "" | "bearer" | "basic"))
}

/// `chosen` are in their order, and none is inside another.
fn rewritten<'a>(chosen: &[&Part<'a>], mut stand_in: impl FnMut(&Part<'a>) -> String) -> Vec<(Place<'a>, String)> {
    let rewrite = |parts: &[&Part<'a>]| {
        let (mut text, mut done) = (String::new(), 0);
        for part in parts {
            text += &part.text[done..part.range.start];
            text += &stand_in(part);
            done = part.range.end;
        }
        (parts[0].place, text + &parts[0].text[done..])
    };
    chosen.chunk_by(|one, other| one.place == other.place).map(rewrite).collect()
}

pub(super) fn replace_in_entry<'a>(
    entry: &mut Map<String, Value>,
    chosen: &[&Part<'a>],
    stand_in: impl FnMut(&Part<'a>) -> String,
) {
    for (place, text) in rewritten(chosen, stand_in) {
        if let Some(slot) = place.in_entry(entry) {
            *slot = text.into();
        }
    }
}

pub(super) fn replaced<'a>(
    address: &Address,
    chosen: &[&Part<'a>],
    stand_in: impl FnMut(&Part<'a>) -> String,
) -> Address {
    let mut address = address.clone();
    for (place, text) in rewritten(chosen, stand_in) {
        if let Some(slot) = place.in_address(&mut address) {
            *slot = text;
        }
    }
    address
}

/// Replaces each part that looks secret.
pub(crate) fn replace_secrets(entry: &mut Map<String, Value>, stand_in: impl FnMut(&Part<'_>) -> String) {
    if let Ok(address) = Address::parse(entry) {
        let parts = parts(&address);
        replace_in_entry(entry, &parts.iter().filter(|part| part.looks_secret).collect::<Vec<_>>(), stand_in);
    }
}

impl Address {
    /// The command line or the URL, with a mask for each key in it.
    pub(crate) fn masked(&self) -> String {
        let parts = parts(self);
        let secrets: Vec<_> = parts.iter().filter(|part| part.looks_secret).collect();
        let mut address = replaced(self, &secrets, |_| HIDDEN.to_owned());
        let texts = match &mut address {
            Self::Command(command) => &mut command.args[..],
            Self::Remote(remote) => std::slice::from_mut(&mut remote.url),
        };
        texts.iter_mut().for_each(|text| *text = super::stash::without_own_names(text));
        address.display()
    }

    /// For an address whose variables are filled in.
    pub(super) fn secrets(&self) -> impl Iterator<Item = &str> {
        scan(self).into_iter().flat_map(|(_, text, secrets)| secrets.into_iter().map(move |secret| &text[secret]))
    }
}
