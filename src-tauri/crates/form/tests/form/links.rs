//! How a URL is shown, and what it warns of.

use midcall_form::{Link, RequestKind, read};
use serde_json::json;

#[test]
fn the_real_domain_stands_out() {
    let table: [(&str, &str, &[&str]); 12] = [
        ("https://login.shop.example.co.uk:8443/a?b#c", "example.co.uk", &[]),
        ("https://bank.example.com.other.example/", "other.example", &[]),
        ("HTTPS://WWW.Example.COM./", "example.com.", &[]),
        ("https://someone.github.io/", "someone.github.io", &[]),
        ("https://other.example\\@bank.example/", "other.example", &[]),
        ("https://bank.example@other.example/", "other.example", &["user name"]),
        ("https://bücher.example/", "xn--bcher-kva.example", &["\"bücher.example\""]),
        ("https://example.com/\u{202e}fdp.exe", "example.com", &["invisible"]),
        ("http://localhost.example.com/", "example.com", &["plain http"]),
        ("http://localhost:3000/", "localhost", &[]),
        ("http://[::1]/", "[::1]", &[]),
        ("http://0x7f.1/", "127.0.0.1", &[]),
    ];
    for (text, domain, warnings) in table {
        let Link { url, model, .. } = Link::parse(text).unwrap();
        assert_eq!(model.domain, domain);
        assert_eq!([model.before, model.domain, model.after].concat(), url.as_str());
        assert!(url.as_str().bytes().all(|byte| byte.is_ascii_graphic()), "{text}");
        assert_eq!(model.warnings.len(), warnings.len(), "{text}");
        assert!(model.warnings.iter().zip(warnings).all(|(warning, words)| warning.contains(words)), "{text}");
    }
}

#[test]
fn only_well_formed_http_links_are_offered() {
    for text in ["", "example.com", "https://", "file:///notes.txt", "data:text/html,x", "https://a\u{202e}b.example/"]
    {
        assert_eq!(Link::parse(text).unwrap_err().field, "url", "{text}");
    }
}

#[test]
fn a_link_keeps_its_id() {
    let reading =
        read(&json!({ "mode": "url", "message": "Go.", "url": "https://example.com", "elicitationId": "e1" }));
    let RequestKind::Link(link) = reading.request.unwrap().kind else { panic!("not a link") };
    assert_eq!(link.elicitation_id.as_deref(), Some("e1"));
}
