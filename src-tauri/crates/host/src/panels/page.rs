//! A panel's HTML as the webview gets it.

const POLICY: &str = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; \
    style-src 'unsafe-inline'; img-src data: blob:; media-src data: blob:; font-src data: blob:; \
    base-uri 'none'; form-action 'none'";

const PRELUDE: &str = include_str!("prelude.js");
const CONSOLE: &str = include_str!("console.js");

pub struct PanelPage {
    pub body: String,
    policy: String,
}

impl PanelPage {
    /// The page is isolated only when it is served with all of these.
    pub fn headers(&self) -> [(&str, &str); 5] {
        [
            ("content-type", "text/html; charset=utf-8"),
            ("content-security-policy", &self.policy),
            ("x-dns-prefetch-control", "off"),
            ("referrer-policy", "no-referrer"),
            ("cache-control", "no-store"),
        ]
    }

    pub(super) fn of(html: &str) -> Self {
        Self { body: format!("<!doctype html>{}{html}", on_one_line(PRELUDE)), policy: POLICY.to_owned() }
    }

    /// The page of `pack dev`, whose console the window shows.
    pub(super) fn in_development(html: &str) -> Self {
        Self::of(&(on_one_line(CONSOLE) + html))
    }

    /// A server's own page gets all that a panel does, and then its own `prelude`.
    pub(crate) fn of_app(html: &str, prelude: &str, policy: String) -> Self {
        Self { policy, ..Self::of(&(on_one_line(prelude) + html)) }
    }
}

/// It takes no line of its own, so the line numbers in a panel's errors stay right.
fn on_one_line(script: &str) -> String {
    let script: String = script.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    format!("<script>{script}</script>")
}
