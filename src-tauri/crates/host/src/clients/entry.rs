//! What an AI app's config needs to start the gateway on this profile.

use std::collections::BTreeMap;
use std::path::Path;

use crate::Profile;
use crate::api::GatewayEntry;

/// Clients start servers with few of the user's variables, and these choose the profile.
const PROFILE_VARIABLES: [&str; 2] = ["XDG_CONFIG_HOME", "XDG_DATA_HOME"];

pub(crate) fn gateway_entry(profile: &Profile, own_program: &Path) -> GatewayEntry {
    let beside = own_program.with_file_name(format!("midcall{}", std::env::consts::EXE_SUFFIX));
    let command = if beside.is_file() { Some(beside) } else { which::which("midcall").ok() };
    let env = match profile.id() {
        Some(_) => BTreeMap::from([("MIDCALL_HOME".to_owned(), profile.data_dir().display().to_string())]),
        None => PROFILE_VARIABLES
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), std::env::var(name).ok()?)))
            .collect(),
    };
    let command = command.map_or_else(|| "midcall".to_owned(), |command| command.display().to_string());
    GatewayEntry { command, args: vec!["gateway".to_owned()], env }
}
