//! Whether a found server is one that Midcall already has.

use midcall_import::ImportError;
use serde_json::{Map, Value};

use crate::config::variables::expand_text;
use crate::config::{Address, Entries};
use crate::secrets::Secrets;

pub(super) struct Twin {
    pub(super) name: String,
    /// The saved entry has a secret that the found one has too.
    pub(super) shares_secret: bool,
}

/// Entries to compare with. Each is read once, however many it is compared with.
pub(super) struct Known {
    entries: Entries,
    texts: Vec<(String, Vec<String>)>,
}

impl Known {
    pub(super) fn new(saved: Entries) -> Self {
        let mut known = Self { entries: Entries::new(), texts: Vec::new() };
        saved.into_iter().for_each(|(name, entry)| known.add(name, entry));
        known
    }

    pub(super) fn add(&mut self, name: String, entry: Value) {
        self.texts.extend(entry.as_object().and_then(texts).map(|texts| (name.clone(), texts)));
        self.entries.insert(name, entry);
    }

    pub(super) fn entries(&self) -> &Entries {
        &self.entries
    }
}

/// With another token it is another account. The error is why the keyring cannot tell.
pub(super) async fn twin_of(
    name: &str,
    entry: &Map<String, Value>,
    known: &Known,
    secrets: &Secrets,
) -> Result<Option<Twin>, ImportError> {
    let Some(found) = texts(entry) else { return Ok(None) };
    'known: for (known_name, saved) in &known.texts {
        let may_match =
            |(saved, found): (&String, &String)| saved == found || saved.contains('$') || found.contains('$');
        if saved.len() != found.len() || !saved.iter().zip(&found).all(may_match) {
            continue;
        }
        let mut unlike: Vec<_> = saved.iter().zip(&found).filter(|(saved, found)| saved != found).collect();
        let is_namesake = known_name == name
            || known_name.rsplit_once('-').is_some_and(|(stem, number)| stem == name && number.parse::<u32>().is_ok());
        // An answer that was not given yet cannot be compared, so it matches only under the same name.
        unlike.retain(|(saved, found)| !(is_namesake && fits(found, "${input:", saved)));
        if !unlike.iter().all(|(saved, found)| fits(saved, "${secret:", found)) {
            continue;
        }
        for (saved, found) in &unlike {
            if expand_text(saved, secrets).await.map_err(|error| error.message)? != **found {
                continue 'known;
            }
        }
        return Ok(Some(Twin { name: known_name.clone(), shares_secret: !unlike.is_empty() }));
    }
    Ok(None)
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
