//! Decides whether a `pattern` is ECMA-262, and respells it for the validator.
//!
//! `regress` knows the grammar exactly but can backtrack for ever, so it only parses. The validator's engine bounds
//! its work but reads a few constructs in Rust's way, so those are replaced by ones that both read alike.

use std::collections::HashMap;

use regress::{Flags, Regex};

const MAX_BYTES: usize = 10_000;
/// `regress` goes one level down the stack for each.
const MAX_ALTERNATIVES: usize = 1_000;
/// Sizes are in states of the compiled pattern, roughly.
const UNICODE_CLASS_SIZE: u64 = 400;
const SURELY_RUNS: u64 = 5_000;
const ENGINE_GIVES_UP: u64 = 100_000;
const MAX_TOTAL_SIZE: u64 = 2_000_000;
const BOUNDARY: &str = r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))";
const NO_BOUNDARY: &str = r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))";

/// Why a pattern is not checked. Each reads as a clause, to follow "because".
#[derive(Debug, Clone, thiserror::Error)]
pub(super) enum Unchecked {
    #[error("it is longer than {MAX_BYTES} bytes")]
    TooLong,
    #[error("it has more than {MAX_ALTERNATIVES} alternatives")]
    TooManyAlternatives,
    #[error("the form's patterns together are too large")]
    TooLargeTogether,
    #[error("it is not an ECMA-262 regular expression ({0})")]
    Malformed(regress::Error),
    #[error("it is beyond what Midcall can run")]
    BeyondTheEngine,
}

/// The patterns of one form, which together may take only so long to compile.
#[derive(Default)]
pub(super) struct Patterns<'a> {
    known: HashMap<&'a str, Result<String, Unchecked>>,
    total_size: u64,
}

impl<'a> Patterns<'a> {
    /// The pattern to give to the validator, or why there is none.
    pub(super) fn respell(&mut self, pattern: &'a str) -> Result<String, Unchecked> {
        self.known.entry(pattern).or_insert_with(|| respell(pattern, &mut self.total_size)).clone()
    }
}

fn respell(pattern: &str, total_size: &mut u64) -> Result<String, Unchecked> {
    if pattern.len() > MAX_BYTES {
        return Err(Unchecked::TooLong);
    }
    if pattern.matches('|').count() >= MAX_ALTERNATIVES {
        return Err(Unchecked::TooManyAlternatives);
    }
    let respelled = Speller { rest: pattern, spelled: String::new(), in_class: false }.run();
    let size = compiled_size(&respelled);
    *total_size += size.min(ENGINE_GIVES_UP).max(UNICODE_CLASS_SIZE * respelled.matches(r"\p").count() as u64);
    if *total_size > MAX_TOTAL_SIZE {
        return Err(Unchecked::TooLargeTogether);
    }
    // Parsing alone: the optimiser unrolls counted loops.
    Regex::with_flags(&respelled, Flags { unicode: true, no_opt: true, ..Flags::default() })
        .map_err(Unchecked::Malformed)?;
    // Compiling is slow, so it waits for the first answer unless the engine may turn the pattern down.
    let is_doubtful = size > SURELY_RUNS || [r"\uD", r"\ud", "(?<=", "(?<!"].iter().any(|part| pattern.contains(part));
    if is_doubtful && !can_run(&respelled) {
        return Err(Unchecked::BeyondTheEngine);
    }
    Ok(respelled)
}

/// Whether the validator's engine compiles it.
pub(crate) fn can_run(pattern: &str) -> bool {
    jsonschema::draft202012::new(&serde_json::json!({ "pattern": pattern })).is_ok()
}

/// Counts each character once for every time that the counted loops around it repeat it.
fn compiled_size(pattern: &str) -> u64 {
    let (mut size, mut atom) = (0_u64, 0_u64);
    let mut before_groups = Vec::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let added = match character {
            '(' | '[' => {
                before_groups.push(size);
                continue;
            }
            ')' | ']' => {
                atom = size - before_groups.pop().unwrap_or(0);
                continue;
            }
            '{' => {
                let bounds: String = characters.by_ref().take_while(|next| *next != '}').collect();
                let times = bounds.split(',').filter_map(|bound| bound.parse::<u64>().ok()).max().unwrap_or(1);
                size = size.saturating_add(atom.saturating_mul(times.saturating_sub(1)));
                continue;
            }
            '\\' if matches!(characters.next(), Some('p' | 'P')) => UNICODE_CLASS_SIZE,
            _ => 1,
        };
        atom = added;
        size = size.saturating_add(added);
    }
    size
}

/// Also accepts the slips that JavaScript allows without the `u` flag and that mean the same in every dialect:
/// escaped punctuation, a lone brace or bracket, and `[\w-.]`.
struct Speller<'a> {
    rest: &'a str,
    spelled: String,
    in_class: bool,
}

impl Speller<'_> {
    fn run(mut self) -> String {
        while let Some(character) = self.next() {
            match character {
                '\\' => self.escape(),
                ']' if self.in_class => {
                    self.in_class = false;
                    self.spelled.push(']');
                }
                '-' if self.in_class && starts_with_set(self.rest) => self.literal('-'),
                '[' | '&' | '~' if self.in_class => self.literal(character),
                _ if self.in_class => self.spelled.push(character),
                '[' if self.skip("^]") => self.spelled.push_str(r"[\s\S]"),
                '[' if self.skip("]") => self.spelled.push_str(r"[^\s\S]"),
                '[' => {
                    self.in_class = true;
                    self.spelled.push('[');
                }
                '{' if self.rest.starts_with(|next: char| next.is_ascii_digit() || next == ',') => {
                    self.spelled.push('{');
                    self.copy_through('}');
                }
                // After `[[:alpha:]` it ends a POSIX class, which JavaScript would misread.
                ']' if self.spelled.ends_with(":]") => self.spelled.push(']'),
                '{' | '}' | ']' => self.literal(character),
                _ => self.spelled.push(character),
            }
        }
        self.spelled
    }

    fn escape(&mut self) {
        let is_set = self.rest.starts_with(is_set_letter);
        match self.next() {
            Some('b') if !self.in_class => self.spelled.push_str(BOUNDARY),
            Some('B') if !self.in_class => self.spelled.push_str(NO_BOUNDARY),
            Some(character) if !character.is_ascii_alphanumeric() => self.literal(character),
            Some('u') if self.surrogate_pair() => {}
            letter => {
                self.spelled.push('\\');
                self.spelled.extend(letter);
                if matches!(letter, Some('p' | 'P' | 'u')) && self.rest.starts_with('{') {
                    self.copy_through('}');
                }
            }
        }
        if is_set && self.in_class && self.skip("-") {
            self.literal('-');
        }
    }

    /// Joins `\uD83D\uDE00` into the character that it stands for.
    fn surrogate_pair(&mut self) -> bool {
        let unit = |digits: Option<&str>| u16::from_str_radix(digits?, 16).ok();
        let low = self.rest.get(4..10).and_then(|escape| escape.strip_prefix(r"\u"));
        let Some(units) = unit(self.rest.get(..4)).zip(unit(low)) else { return false };
        match char::decode_utf16([units.0, units.1]).next() {
            Some(Ok(character)) if character.len_utf16() == 2 => {
                self.spelled.push(character);
                self.rest = &self.rest[10..];
                true
            }
            _ => false,
        }
    }

    fn literal(&mut self, character: char) {
        if character.is_ascii() {
            self.spelled.push_str(&format!(r"\x{:02x}", u32::from(character)));
        } else {
            self.spelled.push(character);
        }
    }

    fn copy_through(&mut self, last: char) {
        let end = self.rest.find(last).map_or(self.rest.len(), |at| at + 1);
        self.spelled.push_str(&self.rest[..end]);
        self.rest = &self.rest[end..];
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }
}

fn is_set_letter(letter: char) -> bool {
    "dDsSwWpP".contains(letter)
}

fn starts_with_set(text: &str) -> bool {
    text.strip_prefix('\\').is_some_and(|escape| escape.starts_with(is_set_letter))
}
