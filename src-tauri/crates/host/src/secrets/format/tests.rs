//! No keyring on Linux has Windows' limit or fails on cue, so these use a store in memory.

use std::collections::BTreeMap;

use secrecy::ExposeSecret;

use super::*;

const KEY: &str = "token";

#[derive(Clone, Default)]
struct Capped {
    entries: BTreeMap<String, Vec<u8>>,
    /// Every change after this many fails.
    changes_left: Option<usize>,
    /// Another process writes these values just before this many reads have passed.
    rival: Option<(usize, Vec<String>)>,
}

impl Capped {
    fn holding(value: Option<&str>) -> Self {
        let mut store = Self::default();
        write(&mut store, KEY, value).unwrap();
        store
    }

    fn value(&mut self) -> Option<String> {
        read(self, KEY).unwrap().map(|value| value.expose_secret().to_owned())
    }

    fn change(&mut self) -> Result<(), KeyringError> {
        if let Some(left) = &mut self.changes_left {
            *left = left.checked_sub(1).ok_or(KeyringError::Missing)?;
        }
        Ok(())
    }
}

impl Store for Capped {
    fn get(&mut self, name: &str) -> Result<Option<Vec<u8>>, KeyringError> {
        match self.rival.take() {
            Some((0, values)) => values.iter().try_for_each(|value| write(self, KEY, Some(value)))?,
            rival => self.rival = rival.map(|(reads, values)| (reads - 1, values)),
        }
        Ok(self.entries.get(name).cloned())
    }

    fn set(&mut self, name: &str, value: &[u8]) -> Result<(), KeyringError> {
        assert!(value.len() <= 2560, "{name} has {} bytes", value.len());
        assert!(str::from_utf8(value).is_ok(), "{name} is not text");
        self.change()?;
        self.entries.insert(name.to_owned(), value.to_vec());
        Ok(())
    }

    fn delete(&mut self, name: &str) -> Result<(), KeyringError> {
        self.change()?;
        self.entries.remove(name);
        Ok(())
    }
}

/// No two parts of it are alike.
fn token(label: &str, length: usize) -> String {
    (0..).flat_map(|number| format!("{label}{number}").into_bytes()).take(length).map(char::from).collect()
}

#[test]
fn values_of_every_size_come_back() {
    let lengths = [0, 1, 2560, 2561, 5120, 6144, 100_000].map(|length| token("t", length));
    for value in lengths.into_iter().chain(["鍵🔑".repeat(1000), "midcall-parts:1:a:0:0".to_owned()]) {
        assert_eq!(Capped::holding(Some(&value)).value(), Some(value));
    }
}

#[test]
fn the_stored_format_is_the_documented_one() {
    assert_eq!(Capped::holding(Some("short")).entries, [(KEY.to_owned(), b"short".to_vec())].into());

    let value = token("t", 6144);
    let documented = [
        ("part/a/0/token", &value[..2560]),
        ("part/a/1/token", &value[2560..5120]),
        ("part/a/2/token", &value[5120..]),
        ("token", &format!("midcall-parts:1:a:3:{}", digest(&value))),
    ];
    let documented = documented.map(|(name, value)| (name.to_owned(), value.as_bytes().to_vec()));
    assert_eq!(Capped::holding(Some(&value)).entries, documented.into());
}

#[test]
fn a_write_cut_off_at_any_step_leaves_one_whole_value_and_the_next_clears_up() {
    let values = |label| [None, Some(token(label, 9)), Some(token(label, 6144)), Some(token(label, 12_000))];
    let mut interruptions = 0;
    for (old, new) in values("old").into_iter().flat_map(|old| values("new").map(|new| (old.clone(), new))) {
        for changes in 0.. {
            let mut store = Capped { changes_left: Some(changes), ..Capped::holding(old.as_deref()) };
            let index = store.entries.get(KEY).cloned();
            let is_whole = write(&mut store, KEY, new.as_deref()).is_ok();
            store.changes_left = None;
            let expected = if is_whole || store.entries.get(KEY) != index.as_ref() { &new } else { &old };
            assert_eq!(&store.value(), expected);

            for next in values("next") {
                let mut store = store.clone();
                write(&mut store, KEY, next.as_deref()).unwrap();
                assert_eq!(store.entries.len(), Capped::holding(next.as_deref()).entries.len());
                assert_eq!(store.value(), next);
            }
            if is_whole {
                break;
            }
            interruptions += 1;
        }
    }
    assert!(interruptions > 50, "{interruptions}");
}

#[test]
fn a_reader_overtaken_by_writers_reads_again() {
    // Two writes bring the first generation back with other contents.
    for lengths in [&[6144][..], &[9], &[6144, 6144], &[12_000, 3000]] {
        let values: Vec<_> = lengths.iter().zip(["x", "y"]).map(|(length, label)| token(label, *length)).collect();
        for reads in 0..4 {
            let mut store = Capped { rival: Some((reads, values.clone())), ..Capped::holding(Some(&token("t", 6144))) };
            assert_eq!(store.value().as_ref(), values.last());
        }
    }
}

#[test]
fn an_unusable_value_is_named_and_never_taken_for_absent() {
    let faults: [(&str, &[u8], &str); 3] = [
        ("part/a/1/token", b"", "damaged"),
        (KEY, b"midcall-parts:2:a:3:0", "newer format"),
        (KEY, b"\xff", "not text"),
    ];
    for (name, bytes, fault) in faults {
        let mut store = Capped::holding(Some(&token("t", 6144)));
        store.entries.insert(name.to_owned(), bytes.to_vec());
        let error = read(&mut store, KEY).unwrap_err().to_string();
        assert!(error.contains(fault) && error.contains(KEY), "{error}");
    }
}
