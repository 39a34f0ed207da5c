//! What would only show once a panel runs. Reading built code is guesswork, so none of it fails a build.

use std::collections::BTreeSet;

use midcall_packs::Pack;

const MOST_ADDRESSES: usize = 10;
/// How far after its name the object is looked through.
const CAPABILITIES_LENGTH: usize = 120;
/// XML namespaces and React's error texts, which nothing loads.
const ONLY_NAMES: [&str; 3] = ["http://www.w3.org/", "https://react.dev/", "https://reactjs.org/"];

pub(super) fn of(Pack { manifest, html }: &Pack) -> Vec<String> {
    let unregistered = manifest.handlers.iter().filter(|handler| !html.contains(*handler));
    let mut warnings: Vec<_> = unregistered
        .map(|handler| format!("pack.json lists \"{handler}\", but the panel's code never names it."))
        .collect();
    let addresses = addresses(html);
    if !addresses.is_empty() {
        let listed: String = addresses.iter().take(MOST_ADDRESSES).map(|address| format!("\n  {address}")).collect();
        let more = addresses.len().checked_sub(MOST_ADDRESSES).filter(|more| *more > 0);
        warnings.push(format!(
            "The sandbox blocks the network, so only openLink can use these addresses. Import a file to include it.\
             {listed}{}",
            more.map(|more| format!("\n  and {more} more")).unwrap_or_default()
        ));
    }
    warnings
}

/// A host gives its question only to an app that says that it can answer one, which the first SDK did not say.
pub(super) fn as_app(Pack { html, .. }: &Pack) -> Option<&'static str> {
    let declares = |(start, _)| {
        let capabilities: String = html[start..].chars().take(CAPABILITIES_LENGTH).collect();
        capabilities.replace("elicitation/", "").contains("elicitation")
    };
    if html.match_indices("appCapabilities").any(declares) {
        return None;
    }
    Some(
        "The page does not seem to declare appCapabilities.elicitation, so a host will show its own form instead. \
         If the project has a midcall-sdk folder, replace it with the one from a new project.",
    )
}

fn addresses(html: &str) -> BTreeSet<&str> {
    let ends = |character: char| character.is_whitespace() || "\"'`()<>\\".contains(character);
    ["http://", "https://", "ws://", "wss://"]
        .into_iter()
        .flat_map(|scheme| html.match_indices(scheme))
        .filter(|(start, _)| !html[..*start].trim_end_matches(['"', '\'', '`']).ends_with("openLink("))
        .filter_map(|(start, scheme)| html[start..].split(ends).next().filter(|address| *address != scheme))
        .filter(|address| !ONLY_NAMES.iter().any(|name| address.starts_with(name)))
        .collect()
}
