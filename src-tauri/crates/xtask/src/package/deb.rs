//! The `.deb`, made with Debian's own tools. Unlike Tauri's bundler, they compress with xz and work out which library
//! versions the programs need.

use std::path::{Path, PathBuf};

use super::{NOTICES, mebibytes, notices, output, program, write_completions};
use crate::paths::{clear, copy};
use crate::process::{Run, command, on_path};
use crate::{Result, paths};

const LIMIT_MIB: f64 = 15.0;
const VERSION: &str = env!("CARGO_PKG_VERSION");
const MIT: &str = include_str!("../../../../../LICENSE-MIT");
const PROGRAMS: [&str; 3] = ["midcall-desktop", "midcall", "midcall-wrap"];

/// From the repository's root, to `/usr/share`.
const FILES: [(&str, &str); 7] = [
    ("src-tauri/packaging/midcall-desktop.desktop", "applications/midcall-desktop.desktop"),
    ("icons/32x32.png", "icons/hicolor/32x32/apps/midcall-desktop.png"),
    ("icons/128x128.png", "icons/hicolor/128x128/apps/midcall-desktop.png"),
    ("icons/128x128@2x.png", "icons/hicolor/256x256/apps/midcall-desktop.png"),
    ("icons/icon.png", "icons/hicolor/512x512/apps/midcall-desktop.png"),
    ("icons/icon.svg", "icons/hicolor/scalable/apps/midcall-desktop.svg"),
    ("docs/changelog.md", "doc/midcall/NEWS"),
];

const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/midcall"),
    ("fish", "fish/vendor_completions.d/midcall.fish"),
    ("zsh", "zsh/vendor-completions/_midcall"),
];

const COPYRIGHT: &str = "\
Copyright (c) The Midcall authors

The programs include the work of others. Its licences and copyright notices
are in /usr/share/doc/midcall/THIRD-PARTY-NOTICES.txt.

Use Midcall under the Apache License 2.0 or the MIT licence, as you choose.
The first is in /usr/share/common-licenses/Apache-2.0, and the second follows.
";

pub(super) fn make() -> Result<PathBuf> {
    if on_path("dpkg-shlibdeps").is_none() {
        return Err("A .deb needs the package dpkg-dev. For an .rpm, run `cargo xtask package rpm`.".into());
    }
    // dpkg-shlibdeps expects the layout of a source package.
    let source = output().join("deb");
    let tree = source.join("debian/midcall");
    clear(&source)?;
    paths::write(&source.join("debian/control"), "Source: midcall\n\nPackage: midcall\nArchitecture: any\n")?;
    lay_out(&tree)?;

    let ask = |program: &str, arguments: &[&str]| {
        let answer = command(program).args(arguments).current_dir(&source).read();
        answer.ok_or(format!("`{program} {}` failed in {}.", arguments.join(" "), source.display()))
    };
    let architecture = ask("dpkg", &["--print-architecture"])?;
    let usage = ask("du", &["--summarize", "--apparent-size", "--block-size=1K", "debian/midcall"])?;
    paths::write(&tree.join("DEBIAN/control"), "")?;
    let programs = PROGRAMS.map(|name| format!("debian/midcall/usr/bin/{name}"));
    let libraries = ask("dpkg-shlibdeps", &[&["-O"], &programs.each_ref().map(String::as_str)[..]].concat())?;
    let size = usage.split_whitespace().next().unwrap_or_default();
    let libraries = libraries.trim_start_matches("shlibs:Depends=");
    paths::write(&tree.join("DEBIAN/control"), &control(&architecture, size, libraries))?;
    // For `debsums`.
    let sums = ask("sh", &["-c", "cd debian/midcall && find usr -type f -exec md5sum {} +"])?;
    paths::write(&tree.join("DEBIAN/md5sums"), &(sums + "\n"))?;
    // The builder's umask must not decide who can read the installed files.
    command("chmod").args(["-R", "u=rwX,go=rX"]).arg(&tree).run()?;

    let deb = output().join(format!("midcall_{VERSION}_{architecture}.deb"));
    command("dpkg-deb").args(["--root-owner-group", "-Zxz", "-z9", "--build"]).arg(&tree).arg(&deb).run()?;
    match mebibytes(&deb)? {
        size if size > LIMIT_MIB => Err(format!("{} takes {size:.2} MiB. The limit is {LIMIT_MIB}.", deb.display())),
        _ => Ok(deb),
    }
}

fn lay_out(tree: &Path) -> Result {
    let share = tree.join("usr/share");
    for name in PROGRAMS {
        copy(&program(name), &tree.join("usr/bin").join(name))?;
    }
    for (from, to) in FILES {
        copy(&paths::root().join(from), &share.join(to))?;
    }
    for (shell, to) in COMPLETIONS {
        write_completions(shell, &share.join(to))?;
    }
    let docs = share.join("doc/midcall");
    copy(&notices(), &docs.join(NOTICES))?;
    command("gzip").args(["--best", "--no-name"]).arg(docs.join("NEWS")).run()?;
    paths::write(&docs.join("copyright"), &format!("{COPYRIGHT}\n{MIT}"))
}

/// No library names the certificates, which HTTPS servers are checked against.
fn control(architecture: &str, size: &str, libraries: &str) -> String {
    format!(
        "\
Package: midcall
Version: {VERSION}
Architecture: {architecture}
Maintainer: The Midcall authors
Installed-Size: {size}
Depends: ca-certificates, {libraries}
Recommends: gnome-keyring | kwallet6 | libkf5wallet-bin | keepassxc, xdg-utils
Suggests: npm
Section: devel
Priority: optional
Description: Run MCP tools and answer their questions
 Midcall is a desktop host for MCP servers. When a tool pauses to ask a
 question, Midcall shows it as a form, checks the answer and lets the tool
 go on. The command line, midcall, does the same in a terminal.
"
    )
}
