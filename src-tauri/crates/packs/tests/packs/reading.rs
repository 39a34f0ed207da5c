use midcall_packs::{LARGEST_PACK, Pack};

use crate::support::*;

#[test]
fn folders_projects_and_zips_give_the_same_pack() {
    let json = &*manifest("a").to_string();
    let plain = [("pack.json", json), ("panel.html", HTML), ("README.md", "Hello")];
    let project = [("package.json", "{}"), ("pack.json", json), ("dist/pack.json", json), ("dist/panel.html", HTML)];
    let finder = [("a/pack.json", json), ("a/panel.html", HTML), ("__MACOSX/a/._pack.json", "x"), (".DS_Store", "x")];
    let powershell = [("a\\pack.json", json), ("a\\panel.html", HTML)];
    let dotted = [("./pack.json", json), ("./panel.html", HTML)];
    for read in [
        Pack::read(folder(&plain)),
        Pack::read(folder(&plain).path().join("pack.json")),
        Pack::read(folder(&project)),
        read_zip(&zip(&plain)),
        read_zip(&zip(&finder)),
        read_zip(&zip(&powershell)),
        read_zip(&zip(&dotted)),
        read_zip(&pack("a").to_zip().unwrap()),
    ] {
        assert_eq!(read, Ok(pack("a")));
    }
}

#[test]
fn a_missing_part_is_named() {
    let json = ("pack.json", &*manifest("a").to_string());
    for (files, cause) in [
        (&[("panel.html", HTML)][..], "There is no pack.json"),
        (&[("a/pack.json", json.1), ("b/panel.html", HTML)], "There is no pack.json"),
        (&[json], "\"entry\" names panel.html, which is not in the pack"),
        (&[json, ("panel.html", "\n")], "is empty"),
    ] {
        refused(Pack::read(folder(files)), cause);
        refused(read_zip(&zip(files)), cause);
    }
    refused(Pack::read(folder(&[json, ("package.json", "{}")])), "midcall pack build");
    refused(Pack::read(folder(&[]).path().join("gone.zip")), "gone.zip");
}

#[test]
fn any_zip_entry_that_leaves_its_folder_refuses_the_pack() {
    let json = manifest("a").to_string();
    let with = |name| read_zip(&zip(&[("pack.json", &json), ("panel.html", HTML), (name, "../x")]));
    for name in ["../x", "a/../../x", "/x", "..\\x", "C:/x", "__MACOSX/../../x"] {
        refused(with(name), "leaves the pack's folder");
    }
    refused(with("link@"), "symbolic link");
    refused(with("./panel.html"), "twice");
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed_only_inside_the_folder() {
    let json = manifest("a").to_string();
    let with = |link: &str, target: &str| {
        let files = [("pack.json", &*json), ("panel.html", HTML), ("in/pack.json", &json), ("in/real.html", HTML)];
        let root = folder(&files);
        let inner = root.path().join("in");
        std::os::unix::fs::symlink("real.html", inner.join("panel.html")).unwrap();
        let _ = std::fs::remove_file(inner.join(link));
        std::os::unix::fs::symlink(target, inner.join(link)).unwrap();
        Pack::read(inner)
    };
    assert_eq!(with("other", "real.html"), Ok(pack("a")));
    for (link, target) in [("panel.html", "../panel.html"), ("pack.json", "../pack.json"), ("other", "..")] {
        refused(with(link, target), &format!("{link} is a symbolic link that leaves"));
    }
}

#[test]
fn the_limit_counts_every_file() {
    let json = manifest("a").to_string();
    let room = LARGEST_PACK as usize - json.len() - HTML.len();
    let filler = " ".repeat(room + 1);
    let files = |size| [("pack.json", &*json), ("panel.html", HTML), ("notes.txt", &filler[..size])];
    assert_eq!(Pack::read(folder(&files(room))), Ok(pack("a")));
    assert_eq!(read_zip(&zip(&files(room))), Ok(pack("a")));
    refused(Pack::read(folder(&files(room + 1))), "over 20 MiB");
    refused(read_zip(&zip(&files(room + 1))), "over 20 MiB");
}

#[test]
fn a_zip_that_understates_its_size_is_refused() {
    let size = LARGEST_PACK as u32 + 1;
    let mut bytes = zip(&[("pack.json", &manifest("a").to_string()), ("panel.html", &"a".repeat(size as usize))]);
    let places: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(&size.to_le_bytes())).collect();
    assert_eq!(places.len(), 2, "the entry's header and the index");
    for at in places {
        bytes[at..at + 4].copy_from_slice(&100_u32.to_le_bytes());
    }
    assert!(read_zip(&bytes).is_err());
}

#[test]
fn a_damaged_zip_is_refused_or_read_right() {
    let whole = pack("a").to_zip().unwrap();
    refused(read_zip(&whole[..whole.len() / 2]), "not a usable zip");
    refused(read_zip(HTML.as_bytes()), "not a usable zip");
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 0xFF;
        assert!(read_zip(&bytes).ok().is_none_or(|read| read == pack("a")), "byte {at}");
    }
}
