//! Keeps `ui/src/api/types.ts` equal to the Rust types. `UPDATE_TYPES=1` rewrites it.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() || self.by_name.contains_key(&T::ident(&self.config)) {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.by_name.insert(T::ident(&self.config), declaration);
        T::visit_dependencies(self);
    }
}

#[test]
fn typescript_types_are_current() {
    let mut declarations = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    declarations.visit::<super::Request>();
    declarations.visit::<super::Reply>();
    declarations.visit::<super::Event>();
    declarations.visit::<crate::HostError>();
    let body = declarations.by_name.into_values().collect::<Vec<_>>().join("\n");
    let expected = format!("// Generated from the host's Rust types by `cargo xtask types`. Do not edit.\n\n{body}");

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/api/types.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    let actual = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(actual == expected, "ui/src/api/types.ts is stale: run `cargo xtask types`");
}
