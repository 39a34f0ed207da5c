//! Finds the secrets in a text, word by word. A word is one, or introduces one.

use std::ops::Range;

use crate::names::{describes, is_secret_in_entry, is_switch, takes_modes};
use crate::shapes::{HIDDEN, SHORTEST_TOKEN, is_unlike_a_word, looks_random};
use crate::shapes::{is_like_a_password, is_plain_word, is_prefixed, is_reference, is_scheme, is_setting};
use crate::{is_secret_name, logins};

const SHORTEST_CREDENTIAL: usize = 8;
/// A look ahead that may find nothing stops here, which keeps the work linear.
const FARTHEST_LOOK: usize = 512;
/// In a URL's query, these are secrets too.
const QUERY_SECRETS: [&str; 4] = ["key", "sig", "signature", "x-amz-signature"];
/// In a URL's path, a key follows these.
const PATH_SECRETS: [&str; 3] = ["k", "key", "s"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Output or a message, which is mostly sentences, ids and hashes.
    Prose,
    /// A part of a server's entry, where whatever looks random may be a key.
    Entry,
}

/// Tokens, private keys, the secret parts of URLs, and what is assigned to a secret's name.
pub fn in_text(text: &str) -> Vec<Range<usize>> {
    scan(text, Kind::Prose)
}

pub(crate) fn scan(text: &str, kind: Kind) -> Vec<Range<usize>> {
    let (mut found, in_settings) = (Vec::new(), kind == Kind::Entry && is_connection_string(text));
    let (mut rest, mut before, mut in_url) = (text, "", false);
    while let Some(start) = rest.find(|c| script_of(c).is_some()) {
        let (gap, from) = rest.split_at(start);
        let script = from.chars().next().and_then(script_of);
        // The letter of an escape such as `\n` is no part of the word after it.
        let is_escape = gap.ends_with('\\') && from.starts_with(['n', 'r', 't']);
        let length = if is_escape { 1 } else { from.find(|c| script_of(c) != script).unwrap_or(from.len()) };
        in_url &= !gap.contains(|c: char| c.is_whitespace() || "\"'".contains(c));
        let word = Word { kind, before, gap, text: &from[..length], from, in_url, in_settings };
        in_url |= word.after().starts_with("://") && word.text != "file";

        let secret = word.secret();
        let at = text.len() - from.len();
        let is_real = |secret: &Range<usize>| {
            let value = &from[secret.clone()];
            !is_setting(value) && !is_reference(value) && value != HIDDEN
        };
        found.extend(secret.clone().filter(is_real).map(|secret| at + secret.start..at + secret.end));
        (rest, before) = (&from[secret.map_or(length, |secret| secret.end)..], word.text);
    }
    found
}

fn is_connection_string(text: &str) -> bool {
    let is_setting = |part: &str| {
        let name = part.split_once('=').map(|(name, _)| name);
        name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphabetic() || " _".contains(c)))
    };
    text.contains(';') && text.split(';').all(|part| part.trim().is_empty() || part.contains("://") || is_setting(part))
}

/// Thai, Chinese and Japanese put no space between a word and the key after it.
#[derive(PartialEq)]
enum Script {
    Spaced,
    Unspaced,
}

fn script_of(character: char) -> Option<Script> {
    match character {
        '-' | '_' | '.' | '\u{94d}' => Some(Script::Spaced),
        '\u{e01}'..='\u{e4e}' => Some(Script::Unspaced),
        _ if !character.is_alphanumeric() => None,
        ..'\u{2e80}' => Some(Script::Spaced),
        _ => Some(Script::Unspaced),
    }
}

/// Its ranges are those of `from`.
struct Word<'a> {
    kind: Kind,
    before: &'a str,
    /// What stands between `before` and it.
    gap: &'a str,
    text: &'a str,
    /// The word and all that follows.
    from: &'a str,
    in_url: bool,
    /// The text is a list of `name=value;`, whose values may hold any other character.
    in_settings: bool,
}

impl Word<'_> {
    fn secret(&self) -> Option<Range<usize>> {
        let is_token = self.text.len() >= SHORTEST_TOKEN && is_prefixed(self.text) && is_unlike_a_word(self.text);
        if is_token && !self.after().starts_with('=') {
            return Some(0..self.text.trim_end_matches('.').len());
        }
        self.private_key()
            .or_else(|| self.assigned())
            .or_else(|| self.credential())
            .or_else(|| self.login())
            .or_else(|| self.random())
    }

    fn after(&self) -> &str {
        &self.from[self.text.len()..]
    }

    fn until(&self, start: usize, is_end: impl Fn(char) -> bool) -> Range<usize> {
        start..self.from[start..].find(is_end).map_or(self.from.len(), |length| start + length)
    }

    fn bare(&self, start: usize, ends: &str) -> Range<usize> {
        self.until(start, |c| c.is_whitespace() || ends.contains(c))
    }

    /// What follows `start`, up to a space or a quote.
    fn ahead(&self, start: usize) -> &str {
        let ahead = &self.from[start..self.from.floor_char_boundary(start + FARTHEST_LOOK)];
        ahead.split(|c: char| c.is_whitespace() || c == '"').next().unwrap_or_default()
    }

    fn login(&self) -> Option<Range<usize>> {
        let length = self.text.len();
        if self.after().starts_with("://") {
            // An address that is a whole value may have a space in its password.
            let is_whole = self.kind == Kind::Entry && self.before.is_empty();
            let address =
                if is_whole { &self.from[..self.from.floor_char_boundary(FARTHEST_LOOK)] } else { self.ahead(0) };
            return logins::in_url(address, length);
        }
        let may_be_one = self.kind == Kind::Entry && !self.in_url && self.after().starts_with([':', '/']);
        if may_be_one { logins::without_scheme(self.ahead(0), length) } else { None }
    }

    fn private_key(&self) -> Option<Range<usize>> {
        let from = self.from;
        if self.text != "-----BEGIN" || !from[..from.floor_char_boundary(50)].contains("PRIVATE KEY") {
            return None;
        }
        // A key that was cut has no end of its own.
        let mut marks = from.match_indices(['"', '-']).map(|(at, _)| at);
        let stop = marks.find(|at| from[*at..].starts_with('"') || from[*at..].starts_with("-----END"));
        let stop = stop.unwrap_or(from.len());
        let last_line = from[stop..from.floor_char_boundary(stop + 50)].split('"').next().unwrap_or_default();
        Some(0..stop + last_line.find("KEY-----").map_or(0, |at| at + "KEY-----".len()))
    }

    fn credential(&self) -> Option<Range<usize>> {
        if !is_scheme(self.text) || !self.after().starts_with(' ') {
            return None;
        }
        let credential = self.bare(self.text.len() + 1, ",;)\"'\\");
        let value = &self.from[credential.clone()];
        let is_long = value.len() >= SHORTEST_CREDENTIAL;
        let is_surely_one = self.kind == Kind::Entry && self.text.eq_ignore_ascii_case("bearer");
        (is_long && (is_surely_one || is_unlike_a_word(value))).then_some(credential)
    }

    /// Where the value starts that is given to this word, and whether a sentence could go on there instead.
    fn assignment(&self) -> Option<(usize, bool)> {
        let after = self.after();
        let unquoted = after.trim_start_matches('\\').strip_prefix(['"', '\'']).unwrap_or(after);
        let (value, may_be_sentence) = match unquoted.trim_start_matches(' ') {
            signed if signed.starts_with("==") || signed.starts_with("::") || signed.starts_with("://") => return None,
            _ if after.starts_with('=') => (&after[1..], false),
            // An image and its tag, unlike a header or a key of an object.
            _ if after.starts_with(':') && !after.starts_with(": ") && self.is_like_a_package() => return None,
            signed if signed.starts_with(['=', ':', '：']) => {
                (signed.trim_start_matches(['=', '>', ':', '：', ' ']), unquoted.len() == after.len())
            }
            value if self.text.starts_with("--") && after.starts_with(' ') && !value.starts_with('-') => (value, true),
            _ => return None,
        };
        Some((self.from.len() - value.len(), may_be_sentence))
    }

    fn is_like_a_package(&self) -> bool {
        self.kind == Kind::Entry && !self.text.contains(char::is_uppercase) && !self.gap.contains(['{', ','])
    }

    fn assigned(&self) -> Option<Range<usize>> {
        let (start, may_be_sentence) = self.assignment()?;
        let in_query = self.gap.ends_with(['?', '&']);
        let is_named = match self.kind {
            _ if in_query && QUERY_SECRETS.iter().any(|name| self.text.eq_ignore_ascii_case(name)) => true,
            // Elsewhere it is the working folder.
            _ if self.text == "PWD" => self.gap.contains(';'),
            _ if self.text.starts_with("--") && is_switch(self.text) => false,
            Kind::Prose => is_secret_name(self.text),
            Kind::Entry => is_secret_in_entry(self.text),
        };
        if !is_named {
            return None;
        }
        let value = self.value(start)?;
        let text = &self.from[value.clone()];
        // As in "Failed to refresh token: ECONNREFUSED", and unlike a line of a printed object.
        let is_in_sentence = self.gap == " " && !self.before.is_empty() && !self.text.starts_with("--");
        let is_quoted = self.from[..value.start].ends_with(['"', '\'']);
        let is_value = match self.kind {
            _ if takes_modes(self.text) && is_plain_word(text) => false,
            Kind::Prose if may_be_sentence && is_in_sentence => is_like_a_password(text),
            Kind::Prose if may_be_sentence => is_quoted || is_unlike_a_word(text),
            _ => true,
        };
        // What is no value is passed over all the same, so that it is not read again.
        Some(if is_value { value } else { value.end..value.end })
    }

    fn value(&self, start: usize) -> Option<Range<usize>> {
        if let Some(quoted) = self.quoted(start) {
            return Some(self.without_scheme(quoted));
        }
        let start = self.without_scheme(start..self.from.len()).start;
        Some(match (self.gap.chars().next_back(), self.kind) {
            _ if self.from[start..].starts_with(['{', '[']) => return None,
            (Some('?' | '&'), _) => self.bare(start, "&#\"'\\"),
            _ if self.in_settings => self.until(start, |c| c == ';'),
            (Some(';'), Kind::Entry) => self.until(start, |c| ";\"\n".contains(c)),
            (Some('"' | '\'' | ','), _) | (_, Kind::Prose) => self.bare(start, "&;,)}]\"'\\"),
            (_, Kind::Entry) => self.bare(start, "&;|\"'"),
        })
    }

    /// The inside of a value in quotes, which JSON may have escaped, or in the braces of a connection string.
    fn quoted(&self, start: usize) -> Option<Range<usize>> {
        let value = &self.from[start..];
        let quote = ["\"", "'", "\\\"", "{"].into_iter().find(|quote| value.starts_with(quote))?;
        let (start, inside) = (start + quote.len(), &value[quote.len()..]);
        let is_tight = self.after().starts_with('=');
        if quote == "{" {
            return (is_tight && self.gap.contains(';')).then(|| self.until(start, |c| c == '}'));
        }
        // In JSON, `="` may as well be the end of a string.
        if is_tight && inside.starts_with([',', '}', ']', '\n']) {
            return Some(start..start);
        }
        let mut is_escaped = false;
        let closes = |&(at, character): &(usize, char)| {
            let closes = !is_escaped && inside[at..].starts_with(quote) || character == '\n';
            is_escaped = !is_escaped && character == '\\';
            closes
        };
        Some(start..start + inside.char_indices().find(closes).map_or(inside.len(), |(at, _)| at))
    }

    fn without_scheme(&self, value: Range<usize>) -> Range<usize> {
        let scheme = self.ahead(value.start);
        let end = value.start + scheme.len() + 1;
        let is_one = is_scheme(scheme) || scheme.eq_ignore_ascii_case("token");
        if is_one && end < value.end && self.from[..end].ends_with(' ') { end..value.end } else { value }
    }

    fn random(&self) -> Option<Range<usize>> {
        if self.kind == Kind::Prose || describes(self.before) {
            return None;
        }
        let in_path = self.in_url && self.gap.ends_with('/');
        // A hash in a file's path or after `@` says what runs.
        if !in_path && self.gap.ends_with(['/', '\\', '@', '#', '$', '{']) {
            return None;
        }
        let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c) || "+/=".contains(c) && !in_path;
        let word = self.ahead(0).split(|c| !is_part(c)).next().unwrap_or_default();
        let is_announced = PATH_SECRETS.contains(&self.before) || is_secret_name(self.before);
        let is_key_in_path = in_path && !word.contains('.') && is_unlike_a_word(word) && is_announced;
        let is_key = looks_random(word) || is_key_in_path && word.len() >= SHORTEST_CREDENTIAL;
        is_key.then(|| self.until(0, |c| !(is_part(c) || self.in_url && "%=".contains(c))))
    }
}
