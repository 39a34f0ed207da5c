use std::fs;

use midcall_packs::{Installed, LARGEST_PACK, Pack, PackError, Store, conflicts};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

/// With the pack `a`, which the server `s` may use.
fn store() -> (TempDir, Store) {
    let home = TempDir::new().unwrap();
    let store = Store::at(&home);
    store.install(&pack("a")).unwrap();
    allow(&store, "a", "s").unwrap();
    (home, store)
}

fn allow(store: &Store, id: &str, server: &str) -> midcall_packs::Result<()> {
    store.change_consents(id, |consents| consents.allow(server, None))
}

fn find(store: &Store, id: &str) -> Installed {
    store.list().into_iter().find(|pack| pack.manifest.id == id).unwrap()
}

#[test]
fn the_seat_map_is_there_from_the_start_and_can_only_be_disabled() {
    let home = TempDir::new().unwrap();
    let store = Store::at(&home);
    let [seats] = &store.list()[..] else { panic!("{:?}", store.list()) };
    assert_eq!((seats.bundled, seats.enabled, &seats.problem), (true, true, &None));
    assert!(store.html("midcall-seats").unwrap().contains(&seats.manifest.handlers[0]));
    refused(store.remove("midcall-seats"), "Disable it");
    refused(store.install(&pack("midcall-seats")), "Choose another");
    store.set_enabled("midcall-seats", false).unwrap();
    assert!(!find(&store, "midcall-seats").enabled);
}

#[test]
fn the_layout_is_the_documented_one() {
    let (home, store) = store();
    let settings: Value = serde_json::from_slice(&fs::read(home.path().join("packs/settings.json")).unwrap()).unwrap();
    assert_eq!(settings, json!({ "version": 1, "packs": { "a": { "enabled": true, "allowed": ["s"] } } }));
    assert_eq!(Pack::read(store.folder().join("a.zip")), Ok(pack("a")));
}

#[test]
fn the_identities_of_the_release_move_into_the_settings_with_the_next_change() {
    let (_home, store) = store();
    let earlier = store.folder().join("consents.json");
    let consent = |allowed: bool, identity: &str| json!({ "allowed": allowed, "identity": identity });
    let servers = json!({ "s": consent(true, "1"), "t": consent(false, "2"), "struck off": consent(true, "3") });
    fs::write(&earlier, json!({ "a": servers }).to_string()).unwrap();
    let before = find(&store, "a").consents;
    store.set_enabled("a", false).unwrap();
    assert!(!earlier.exists());
    assert_eq!(find(&store, "a").consents, before);
    let settings: Value = serde_json::from_slice(&fs::read(store.folder().join("settings.json")).unwrap()).unwrap();
    let record = json!({ "enabled": false, "allowed": ["s"], "identities": { "s": "1" }, "refused": { "t": "2" } });
    assert_eq!(settings["packs"]["a"], record);
}

#[test]
fn an_update_keeps_the_choices_and_changes_the_revision() {
    let (_home, store) = store();
    store.set_enabled("a", false).unwrap();
    let before = find(&store, "a");
    assert_eq!(store.install(&pack("a")), Ok(before.clone()));
    store.install(&Pack { html: "<p>New</p>".into(), ..pack("a") }).unwrap();
    let after = find(&store, "a");
    assert_ne!(after.revision, before.revision);
    assert_eq!((after.enabled, after.consents.allowed), (false, vec!["s".to_owned()]));
    assert_eq!(store.html("a").unwrap(), "<p>New</p>");
}

#[test]
fn a_refused_update_leaves_the_installed_version() {
    let (_home, store) = store();
    let before = store.list();
    refused(store.install(&Pack { html: "a".repeat(LARGEST_PACK as usize), ..pack("a") }), "over 20 MiB");
    let mut renamed = pack("a");
    renamed.manifest.id = "../a".into();
    refused(store.install(&renamed), "\"id\"");
    assert_eq!(store.list(), before);
}

#[test]
fn a_new_pack_inherits_no_server_from_a_removed_one() {
    let removals: [fn(&Store); 2] =
        [|store| store.remove("a").unwrap(), |store| fs::remove_file(store.folder().join("a.zip")).unwrap()];
    for remove in removals {
        let (_home, store) = store();
        remove(&store);
        assert_eq!(store.html("a"), Err(PackError::NotInstalled("a".into())));
        store.install(&pack("a")).unwrap();
        assert!(find(&store, "a").consents.allowed.is_empty());
    }
}

#[test]
fn an_id_names_only_an_installed_pack() {
    let (home, store) = store();
    fs::write(home.path().join("b.zip"), pack("b").to_zip().unwrap()).unwrap();
    for outcome in [store.remove("../b"), allow(&store, "../b", "s"), store.html("../b").map(drop)] {
        assert_eq!(outcome, Err(PackError::NotInstalled("../b".into())));
    }
}

#[test]
fn each_pack_has_its_own_grants() {
    let (_home, store) = store();
    store.install(&pack("b")).unwrap();
    allow(&store, "b", "t").unwrap();
    allow(&store, "a", "s").unwrap();
    allow(&store, "a", "u").unwrap();
    assert_eq!(find(&store, "a").consents.allowed, ["s", "u"]);
    assert_eq!(find(&store, "b").consents.allowed, ["t"]);
    store.change_consents("a", |consents| consents.forget("s")).unwrap();
    store.change_consents("a", |consents| consents.forget("u")).unwrap();
    assert!(find(&store, "a").consents.allowed.is_empty());
}

#[test]
fn a_damaged_pack_is_listed_and_can_be_installed_again_or_removed() {
    let (_home, store) = store();
    fs::rename(store.folder().join("a.zip"), store.folder().join("Copy of a.zip")).unwrap();
    fs::write(store.folder().join("a.zip"), "half").unwrap();
    assert!(find(&store, "a").problem.unwrap().contains("not a usable zip"));
    assert!(find(&store, "Copy of a").problem.unwrap().contains("holds the pack \"a\""));
    assert_eq!(store.install(&pack("a")).unwrap().consents.allowed, ["s"]);
    store.remove("Copy of a").unwrap();
    assert!(store.list().iter().all(|pack| pack.problem.is_none()));
}

#[test]
fn settings_that_cannot_be_understood_allow_nothing_and_are_left_alone() {
    for (text, cause) in [("{", "is damaged"), (r#"{"version": 2, "packs": []}"#, "newer Midcall")] {
        let (_home, store) = store();
        let path = store.folder().join("settings.json");
        fs::write(&path, text).unwrap();
        for outcome in [allow(&store, "a", "t"), store.remove("a"), store.install(&pack("b")).map(drop)] {
            refused(outcome, cause);
        }
        let listed = find(&store, "a");
        assert!(listed.consents.allowed.is_empty() && listed.problem.unwrap().contains(cause));
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn changes_made_at_once_all_count() {
    let (home, store) = store();
    std::thread::scope(|scope| {
        for number in 0..16 {
            let store = Store::at(&home);
            scope.spawn(move || allow(&store, "a", &number.to_string()).unwrap());
        }
    });
    assert_eq!(find(&store, "a").consents.allowed.len(), 17);
}

#[test]
fn two_enabled_packs_that_claim_one_type_conflict() {
    let (_home, store) = store();
    let mut rival = pack("b");
    rival.manifest.handlers.push("a:ask".into());
    store.install(&rival).unwrap();
    let named: Vec<_> = conflicts(&store.list()).iter().map(ToString::to_string).collect();
    assert_eq!(named, ["Café (a) and Café (b) each claim \"a:ask\". Disable or remove all but one."]);
    store.set_enabled("b", false).unwrap();
    assert_eq!(conflicts(&store.list()), []);
}
