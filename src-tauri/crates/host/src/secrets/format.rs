//! How a value lies in the keyring, where Windows holds 2,560 bytes an entry. `docs/reference/data.md` promises it.
//!
//! A short value is one plain entry. A long one is cut into parts, and its entry holds an index of them. New parts go
//! into the generation that the index does not name, and the index is written last, so a write happens whole or not at
//! all.

use secrecy::SecretString;

use super::KeyringError;
use crate::text::digest;

const ENTRY_SIZE: usize = 2560;
const INDEX_MARK: &str = "midcall-parts:";
const VERSION: &str = "1";
const GENERATIONS: [&str; 2] = ["a", "b"];
/// A read starts again only when a whole write overtook it.
const MOST_READS: usize = 20;

pub(super) trait Store {
    fn get(&mut self, name: &str) -> Result<Option<Vec<u8>>, KeyringError>;
    fn set(&mut self, name: &str, value: &[u8]) -> Result<(), KeyringError>;
    /// Deleting what is not there succeeds.
    fn delete(&mut self, name: &str) -> Result<(), KeyringError>;
}

struct Index<'a> {
    generation: &'a str,
    count: usize,
    digest: &'a str,
}

impl<'a> Index<'a> {
    fn parse(entry: &'a [u8]) -> Option<Self> {
        let fields: Vec<&str> = str::from_utf8(entry).ok()?.strip_prefix(INDEX_MARK)?.split(':').collect();
        let [VERSION, generation, count, digest] = fields[..] else { return None };
        Some(Self { generation, count: count.parse().ok()?, digest })
    }
}

fn part_name(key: &str, generation: &str, number: usize) -> String {
    format!("part/{generation}/{number}/{key}")
}

pub(super) fn read(store: &mut impl Store, key: &str) -> Result<Option<SecretString>, KeyringError> {
    let unreadable = |fault| KeyringError::Unreadable { key: key.to_owned(), fault };
    let text = |bytes| String::from_utf8(bytes).map_err(|_| unreadable("is not text. Store it again"));
    for _ in 0..MOST_READS {
        let Some(entry) = store.get(key)? else { return Ok(None) };
        if !entry.starts_with(INDEX_MARK.as_bytes()) {
            return Ok(Some(text(entry)?.into()));
        }
        let index = Index::parse(&entry)
            .ok_or_else(|| unreadable("is in a newer format. Update Midcall, or store it again"))?;
        let mut value = Vec::new();
        for number in 0..index.count {
            let Some(part) = store.get(&part_name(key, index.generation, number))? else { break };
            value.extend(part);
        }
        if digest(&value) == index.digest {
            return Ok(Some(text(value)?.into()));
        }
    }
    Err(unreadable("has a missing or damaged part. Store it again"))
}

/// `None` deletes the value.
pub(super) fn write(store: &mut impl Store, key: &str, value: Option<&str>) -> Result<(), KeyringError> {
    let mut in_use = None;
    match value {
        None => store.delete(key)?,
        Some(value) if value.len() <= ENTRY_SIZE && !value.starts_with(INDEX_MARK) => {
            store.set(key, value.as_bytes())?;
        }
        Some(value) => in_use = Some(write_parts(store, key, value)?),
    }
    for generation in GENERATIONS {
        let first_stale = in_use.filter(|(used, _)| *used == generation).map_or(0, |(_, count)| count);
        delete_parts(store, key, generation, first_stale)?;
    }
    Ok(())
}

/// Gives the generation and the number of parts.
fn write_parts(store: &mut impl Store, key: &str, value: &str) -> Result<(&'static str, usize), KeyringError> {
    let old = store.get(key)?;
    let holds_first = old.as_deref().and_then(Index::parse).is_some_and(|index| index.generation == GENERATIONS[0]);
    let generation = GENERATIONS[usize::from(holds_first)];
    let (mut rest, mut count) = (value, 0);
    while !rest.is_empty() {
        // Some keyrings hold only text.
        let (part, after) = rest.split_at(rest.floor_char_boundary(ENTRY_SIZE));
        store.set(&part_name(key, generation, count), part.as_bytes())?;
        (rest, count) = (after, count + 1);
    }
    store.set(key, format!("{INDEX_MARK}{VERSION}:{generation}:{count}:{}", digest(value)).as_bytes())?;
    Ok((generation, count))
}

/// Deletes from the end, so that whatever an interruption leaves has no gap and is found next time.
fn delete_parts(store: &mut impl Store, key: &str, generation: &str, first: usize) -> Result<(), KeyringError> {
    let mut end = first;
    while store.get(&part_name(key, generation, end))?.is_some() {
        end += 1;
    }
    (first..end).rev().try_for_each(|number| store.delete(&part_name(key, generation, number)))
}

#[cfg(test)]
mod tests;
