//! Whether a found server is one that Midcall already has.

use serde_json::{Map, Value};

use crate::config::{Address, Entries};

pub(super) struct Twin {
    pub(super) name: String,
    /// Values that were taken to be equal because the saved one is in the keyring: as saved, and as found.
    pub(super) unchecked: Vec<(String, String)>,
}

/// A secret or an answer cannot be compared, so an entry with one matches only under the same name.
pub(super) fn twin_of(name: &str, entry: &Map<String, Value>, known: &Entries) -> Option<Twin> {
    let found = texts(entry)?;
    known.iter().find_map(|(known_name, known)| {
        let saved = texts(known.as_object()?).filter(|saved| saved.len() == found.len())?;
        let unchecked: Vec<_> = saved.into_iter().zip(found.clone()).filter(|(saved, found)| saved != found).collect();
        let is_namesake = known_name == name
            || known_name.rsplit_once('-').is_some_and(|(stem, number)| stem == name && number.parse::<u32>().is_ok());
        let is_alike =
            |(saved, found): &(String, String)| fits(saved, "${secret:", found) || fits(found, "${input:", saved);
        (unchecked.is_empty() || is_namesake && unchecked.iter().all(is_alike))
            .then(|| Twin { name: known_name.clone(), unchecked })
    })
}

/// All that decides which server an entry reaches and as whom, in a fixed order.
fn texts(entry: &Map<String, Value>) -> Option<Vec<String>> {
    let (mut texts, mut rows) = match Address::parse(entry).ok()? {
        Address::Command(command) => {
            ([vec![command.program, command.cwd.unwrap_or_default()], command.args].concat(), command.env)
        }
        Address::Remote(remote) => (vec![remote.url.trim_end_matches('/').to_owned()], remote.headers),
    };
    rows.sort();
    let client = entry.get("oauth").and_then(|oauth| oauth["clientId"].as_str());
    rows.extend(client.map(|id| ("oauth.clientId".to_owned(), id.to_owned())));
    texts.extend(rows.into_iter().map(|(name, value)| format!("{name}={value}")));
    Some(texts)
}

fn fits(pattern: &str, gap: &str, text: &str) -> bool {
    let ends = pattern.split_once(gap).and_then(|(start, rest)| Some((start, rest.rsplit_once('}')?.1)));
    ends.is_some_and(|(start, end)| text.starts_with(start) && text.ends_with(end))
}
