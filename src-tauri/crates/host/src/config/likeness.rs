//! Which server on another computer is the same as this one.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Address;
use super::stash::without_own_names;
use super::variables::has_variables;

/// What two computers' entries must agree in, to be one server. Variables and headers count, since they often choose
/// the site or the database. The secrets that Midcall stored do not, since each computer names them differently.
///
/// `None` for an entry that is broken, or whose text does not say which program or host it is.
pub(crate) fn likeness(entry: &Value) -> Option<Value> {
    let sorted = |pairs: &[(String, String)]| -> BTreeMap<String, String> {
        pairs.iter().map(|(name, value)| (name.clone(), without_own_names(value))).collect()
    };
    match Address::of(entry)? {
        Address::Command(command) => {
            if has_variables(command.program.rsplit(['/', '\\']).next()?) {
                return None;
            }
            let args: Vec<_> = command.args.iter().map(|arg| without_own_names(arg)).collect();
            Some(json!([command.program, args, command.identifying_cwd(), sorted(&command.env)]))
        }
        // Each computer picks a port of its own for it.
        Address::Remote(_) if entry["demo"] == true => Some(json!("demo")),
        Address::Remote(remote) => {
            let authority = remote.url.split_once("://")?.1.split(['/', '?', '#']).next()?;
            if has_variables(authority.rsplit('@').next()?) {
                return None;
            }
            Some(json!([without_own_names(&remote.url), sorted(&remote.headers)]))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_secrets_and_the_order_of_variables_do_not_count_and_all_else_does() {
        let entry = |key: &str, site: &str| json!({ "command": "gitlab", "env": { "KEY": key, "SITE": site } });
        let here = likeness(&entry("${secret:midcall.git.KEY.0123456789ab}", "a.example"));
        let there = json!({ "command": "gitlab", "env": { "SITE": "a.example", "KEY": "${secret:midcall.git.KEY.ba9876543210}" } });
        assert!(here.is_some() && here == likeness(&there));
        assert_ne!(here, likeness(&entry("${secret:midcall.git.KEY.0123456789ab}", "b.example")));
        assert_ne!(here, likeness(&entry("${secret:work}", "a.example")));

        let demo = |port: u16| likeness(&json!({ "url": format!("http://127.0.0.1:{port}/mcp"), "demo": true }));
        assert!(demo(1).is_some() && demo(1) == demo(2));
    }

    #[test]
    fn a_variable_must_not_hide_the_program_or_the_host() {
        for (entry, can_tell) in [
            (json!({ "url": "${env:URL}" }), false),
            (json!({ "url": "https://${secret:site}/mcp" }), false),
            (json!({ "command": "${env:SERVER}" }), false),
            (json!({ "url": "https://a.example/mcp?key=${secret:key}" }), true),
            (json!({ "command": "${env:HOME}/bin/notes" }), true),
        ] {
            assert_eq!(likeness(&entry).is_some(), can_tell, "{entry}");
        }
    }
}
