//! The demo's tools for the example packs, in both eras and on both transports.

use serde_json::json;

use crate::demo::everywhere;
use crate::support::*;

#[test]
fn pick_seat_works_as_a_form_that_offers_only_free_seats() {
    everywhere(|home, era| {
        let take = |seat| home.call(era, "pick_seat", "{}", json!([accept(json!({ "seat": seat }))]));
        assert_eq!(take("8A").exits(0).structured(), json!({ "status": "reserved", "seat": "8A", "price_eur": 18 }));
        take("8C").exits(3).says("seat");
    });
}

#[test]
fn attach_files_asks_for_a_free_list() {
    everywhere(|home, era| {
        let attach = |paths| home.call(era, "attach_files", "{}", json!([accept(json!({ "paths": paths }))]));
        let attached = attach(json!(["/a/b.pdf"])).exits(0).structured();
        assert_eq!(attached, json!({ "status": "attached", "paths": ["/a/b.pdf"] }));
        attach(json!([])).exits(3).says("paths");
    });
}

#[test]
fn connect_account_has_no_schema_to_fall_back_on() {
    everywhere(|home, era| {
        let ran = home.call(era, "connect_account", "{}", json!([{ "action": "decline" }]));
        assert_eq!(ran.exits(0).says("midcall-account").structured(), json!({ "status": "declined" }));
    });
}
