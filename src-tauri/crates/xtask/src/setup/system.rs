//! Linux system packages. Each is looked for by what it provides, so the check works on any distribution.

use std::process::Command;

use super::servers::find_python;
use crate::Result;
use crate::process::{Run, announce, command, on_path};

pub(super) struct Need {
    what: &'static str,
    present: fn() -> bool,
    /// Debian's package, then what other releases or Ubuntu call it.
    packages: &'static [&'static str],
}

const fn need(what: &'static str, present: fn() -> bool, packages: &'static [&'static str]) -> Need {
    Need { what, present, packages }
}

/// Chromium without its tabs and toolbars, which the whole browser builds anew for each test.
const HEADLESS_SHELL: &str = "chromium-headless-shell";

pub(super) const TO_BUILD: &[Need] = &[
    need("a C compiler", || program("cc"), &["build-essential"]),
    need("pkg-config", || program("pkg-config"), &["pkg-config"]),
    need("WebKitGTK 4.1 with its headers", || library("webkit2gtk-4.1"), &["libwebkit2gtk-4.1-dev"]),
    need("D-Bus headers", || library("dbus-1"), &["libdbus-1-dev"]),
];

pub(super) const TO_TEST: &[Need] = &[
    need("git", || program("git"), &["git"]),
    need("Xvfb", || program("Xvfb"), &["xvfb"]),
    need("Openbox", || program("openbox"), &["openbox"]),
    need("xdotool", || program("xdotool"), &["xdotool"]),
    need("xterm", || program("xterm"), &["xterm"]),
    need("xev and xprop", || program("xev") && program("xprop"), &["x11-utils"]),
    need("Python's D-Bus binding", || system_python_has("dbus"), &["python3-dbus"]),
    need("Python's GLib binding", || system_python_has("gi"), &["python3-gi"]),
    need("WebKitWebDriver", || program("WebKitWebDriver"), &["webkit2gtk-driver", "webkitgtk-webdriver"]),
    need("dbus-daemon", || program("dbus-daemon") && program("dbus-send"), &["dbus"]),
    need("GNOME Keyring", || program("gnome-keyring-daemon"), &["gnome-keyring"]),
    need("secret-tool", || program("secret-tool"), &["libsecret-tools"]),
    need("Chromium", chromium_for_tests, &[HEADLESS_SHELL, "chromium", "chromium-browser"]),
    need("fontconfig", || program("fc-list"), &["fontconfig"]),
    need("the DejaVu fonts", || font("DejaVu Sans"), &["fonts-dejavu-core"]),
    need("the Inter font", || font("Inter"), &["fonts-inter"]),
    need("Python 3.11 or newer with venv", || find_python().is_ok(), &["python3.11-venv", "python3-venv"]),
];

pub(super) const TO_BENCHMARK: &[Need] =
    &[need("Chromium with its window", chromium, &["chromium", "chromium-browser"])];

pub(super) const TO_ISOLATE: &[Need] = &[
    need("unshare", || program("unshare"), &["util-linux"]),
    need("ip", || program("ip") || std::path::Path::new("/sbin/ip").exists(), &["iproute2"]),
];

fn program(name: &str) -> bool {
    on_path(name).is_some()
}

fn chromium() -> bool {
    ["chromium", "chromium-browser", "google-chrome"].into_iter().any(program)
}

fn chromium_for_tests() -> bool {
    program(HEADLESS_SHELL) || chromium() && !offered(HEADLESS_SHELL)
}

fn system_python_has(module: &str) -> bool {
    command("/usr/bin/python3").args(["-c", &format!("import {module}")]).read().is_some()
}

fn library(name: &str) -> bool {
    command("pkg-config").args(["--exists", name]).read().is_some()
}

fn font(family: &str) -> bool {
    command("fc-list").args(["--quiet", family]).read().is_some()
}

pub(super) fn install(lists: &[&[Need]]) -> Result {
    // Elsewhere the webview is part of the system, and the compiler comes with a working Rust.
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let missing = || -> Vec<&Need> { lists.iter().copied().flatten().filter(|need| !(need.present)()).collect() };
    let needs = missing();
    if needs.is_empty() {
        return Ok(());
    }
    if !is_debian_like(&std::fs::read_to_string("/etc/os-release").unwrap_or_default()) {
        return Err(format!("Install these with your package manager, then run this again:{}", list(&needs)));
    }
    announce(&format!("Installing system packages with apt-get:{}", list(&needs)));
    // One unreachable source fails the update, and may have nothing to do with these packages.
    if let Err(cause) = apt_get()?.arg("update").run() {
        announce(&format!("{cause} Trying the package lists that are here."));
    }
    let packages =
        needs.iter().map(|need| need.packages.iter().find(|name| offered(name)).unwrap_or(&need.packages[0]));
    apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(packages).run()?;
    match missing().as_slice() {
        [] => Ok(()),
        left => Err(format!("apt-get did not provide these. Install them, then run this again:{}", list(left))),
    }
}

fn list(needs: &[&Need]) -> String {
    needs.iter().map(|need| format!("\n    {} ({})", need.what, need.packages.join(" or "))).collect()
}

fn is_debian_like(os_release: &str) -> bool {
    os_release
        .lines()
        .filter_map(|line| line.strip_prefix("ID=").or_else(|| line.strip_prefix("ID_LIKE=")))
        .flat_map(|value| value.trim_matches(['"', '\'']).split_whitespace())
        .any(|id| id == "debian" || id == "ubuntu")
}

fn offered(package: &str) -> bool {
    let policy = command("apt-cache").env("LC_ALL", "C").args(["policy", package]).read().unwrap_or_default();
    policy.starts_with(&format!("{package}:")) && !policy.contains("Candidate: (none)")
}

fn apt_get() -> Result<Command> {
    let is_root = command("id").arg("-u").read().as_deref() == Some("0");
    if !is_root && !program("sudo") {
        return Err("There is no `sudo`. Install the packages above as root, then run this again.".into());
    }
    let mut apt_get = command(if is_root { "env" } else { "sudo" });
    apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--option", "DPkg::Lock::Timeout=300"]);
    Ok(apt_get)
}

#[cfg(test)]
mod tests {
    use super::is_debian_like;

    #[test]
    fn apt_is_used_on_debian_and_its_descendants_only() {
        assert!(is_debian_like("NAME=\"Debian GNU/Linux\"\nID=debian\n"));
        assert!(is_debian_like("ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n"));
        assert!(!is_debian_like("ID=fedora\nVARIANT_ID=debian\n"));
        assert!(!is_debian_like(""));
    }
}
