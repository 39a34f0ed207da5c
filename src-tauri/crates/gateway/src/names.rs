//! The names that clients see. Each depends only on its server's name and its own, so nothing else can change it.

use sha2::{Digest, Sha256};

pub(crate) const WAIT_TOOL: &str = "midcall__wait";
/// The strictest limit among the model APIs, which also allow only these characters.
const LONGEST: usize = 64;
const LONGEST_SERVER_PART: usize = 20;
const SUFFIX: usize = 8;

pub(crate) fn outside_name(server: &str, name: &str) -> String {
    let plain = format!("{server}__{name}");
    // Otherwise `a__b` + `c` and `a` + `b__c` would be one name.
    let splits_one_way = !server.contains("__") && !server.ends_with('_');
    if splits_one_way && plain.len() <= LONGEST && plain.chars().all(is_allowed) && plain != WAIT_TOOL {
        return plain;
    }
    let mut readable = format!("{}__{}", server_part(server), allowed(name));
    readable.truncate(LONGEST - SUFFIX - 1);
    format!("{readable}_{}", &fingerprint(&format!("{server}\0{name}"))[..SUFFIX])
}

/// Every outside name of this server starts with it.
pub(crate) fn server_part(server: &str) -> String {
    allowed(server).chars().take(LONGEST_SERVER_PART).collect()
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

fn allowed(text: &str) -> String {
    text.chars().map(|c| if is_allowed(c) { c } else { '_' }).collect()
}

pub(crate) fn fingerprint(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
