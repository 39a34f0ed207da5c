//! The cookies of one connection, by which a load balancer keeps it on one machine. They are never stored.

use http::HeaderValue;
use reqwest::cookie::{CookieStore, Jar};
use url::Url;

pub(crate) struct Cookies {
    /// The entry's own `Cookie` header. Sent as a header, it would keep the jar's cookies out.
    own: Option<HeaderValue>,
    jar: Jar,
}

impl Cookies {
    pub(crate) fn beside(own: Option<HeaderValue>) -> Self {
        Self { own, jar: Jar::default() }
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
