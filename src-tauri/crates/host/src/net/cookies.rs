//! The cookies of one connection, by which a load balancer keeps it on one machine. They are never stored.

use http::HeaderValue;
use midcall_credentials::HIDDEN;
use reqwest::cookie::{CookieStore, Jar};
use url::Url;

/// A shorter value names a machine or a language.
const SHORTEST_SECRET: usize = 8;

pub(crate) struct Cookies {
    /// The entry's own `Cookie` header. Sent as a header, it would keep the jar's cookies out.
    own: Option<HeaderValue>,
    jar: Jar,
}

impl Cookies {
    pub(crate) fn beside(own: Option<HeaderValue>) -> Self {
        Self { own, jar: Jar::default() }
    }

    /// `text` without the values of the cookies that `url` has given.
    pub(crate) fn hide(&self, url: &Url, text: &str) -> String {
        let given = self.jar.cookies(url);
        let pairs = given.iter().filter_map(|header| header.to_str().ok()).flat_map(|header| header.split("; "));
        let values = pairs.filter_map(|pair| Some(pair.split_once('=')?.1)).filter(|it| it.len() >= SHORTEST_SECRET);
        values.fold(text.to_owned(), |text, value| text.replace(value, HIDDEN))
    }
}

impl CookieStore for Cookies {
    fn set_cookies(&self, headers: &mut dyn Iterator<Item = &HeaderValue>, url: &Url) {
        self.jar.set_cookies(headers, url);
    }

    fn cookies(&self, url: &Url) -> Option<HeaderValue> {
        let given = self.jar.cookies(url);
        let all: Vec<&[u8]> = self.own.iter().chain(&given).map(HeaderValue::as_bytes).collect();
        let mut header = HeaderValue::from_bytes(&all.join(&b"; "[..])).ok().filter(|header| !header.is_empty())?;
        header.set_sensitive(true);
        Some(header)
    }
}
