//! Handler types that more than one pack claims. Midcall never picks between packs by itself.

use std::collections::BTreeMap;
use std::fmt;

use crate::{Installed, Manifest};

#[derive(Debug, Clone, PartialEq)]
pub struct Conflict {
    pub handler: String,
    /// Two or more.
    pub packs: Vec<Manifest>,
}

/// Only packs that are enabled and whole count.
pub fn conflicts(packs: &[Installed]) -> Vec<Conflict> {
    let mut claims = BTreeMap::<&str, Vec<&Manifest>>::new();
    for Installed { manifest, .. } in packs.iter().filter(|pack| pack.enabled && pack.problem.is_none()) {
        for handler in &manifest.handlers {
            claims.entry(handler).or_default().push(manifest);
        }
    }
    claims
        .into_iter()
        .filter(|(_, packs)| packs.len() > 1)
        .map(|(handler, packs)| Conflict { handler: handler.to_owned(), packs: packs.into_iter().cloned().collect() })
        .collect()
}

impl fmt::Display for Conflict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.packs.iter().map(|pack| format!("{} ({})", pack.name, pack.id)).collect();
        write!(out, "{} each claim \"{}\". Disable or remove all but one.", names.join(" and "), self.handler)
    }
}
