//! A panel's HTML as the webview gets it.

const POLICY: &str = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; \
    style-src 'unsafe-inline'; img-src data: blob:; media-src data: blob:; font-src data: blob:; \
    base-uri 'none'; form-action 'none'";

const PRELUDE: &str = include_str!("prelude.js");
const CONSOLE: &str = include_str!("console.js");

pub struct PanelPage {
    pub body: String,
}

impl PanelPage {
    /// The page is isolated only when it is served with all of these.
    pub const HEADERS: [(&str, &str); 5] = [
        ("content-type", "text/html; charset=utf-8"),
        ("content-security-policy", POLICY),
        ("x-dns-prefetch-control", "off"),
        ("referrer-policy", "no-referrer"),
        ("cache-control", "no-store"),
    ];

    pub(super) fn of(html: &str) -> Self {
        Self { body: format!("<!doctype html>{}{html}", on_one_line(PRELUDE)) }
    }

    /// The page of `pack dev`, whose console the window shows.
    pub(super) fn in_development(html: &str) -> Self {
        Self::of(&(on_one_line(CONSOLE) + html))
    }
}

/// It takes no line of its own, so the line numbers in a panel's errors stay right.
fn on_one_line(script: &str) -> String {
    let script: String = script.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    format!("<script>{script}</script>")
}
