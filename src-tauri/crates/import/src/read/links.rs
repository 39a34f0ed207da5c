//! A server's URL, and the install links of Cursor, VS Code and Goose. A link is only read, never opened.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use url::Url;

use super::settings;
use crate::entry::is_entry;
use crate::syntax::Syntax;
use crate::translate::Context;
use crate::{App, Entry, Origin, Reading, Result, parse_url};

/// Whether a line is a URL, rather than a command that takes one.
pub(super) fn is_link(line: &str) -> bool {
    let is_scheme =
        |scheme: &str| scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-_".contains(c));
    line.split_once(':')
        .is_some_and(|(scheme, rest)| is_scheme(scheme) && (rest.starts_with("//") || rest.starts_with("mcp/")))
}

/// The address in `[text](address)` or `<address>`, as a README has it.
pub(super) fn unwrap(line: &str) -> &str {
    let in_markdown = line.strip_prefix('[').and_then(|rest| Some(rest.strip_suffix(')')?.rsplit_once("](")?.1));
    in_markdown.or_else(|| line.strip_prefix('<')?.strip_suffix('>')).filter(|inner| is_link(inner)).unwrap_or(line)
}

pub(super) fn read(link: &str, origin: Origin<'_>) -> Result<Reading> {
    let link = link.replace("&amp;", "&");
    let url = match Url::parse(&link) {
        Ok(url) => url,
        Err(_) => parse_url(&link)?,
    };
    let (host, path) = (url.host_str().unwrap_or_default().trim_start_matches("www."), url.path());
    // Not read as a form, since a `+` in base64 or JSON is no space.
    let raw_query = link.split_once('?').map_or("", |(_, query)| query);
    let parameter =
        |name: &str| raw_query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).map(unescape);
    let needed = |name: &str| parameter(name).ok_or_else(|| format!("The link has no \"{name}\". Copy all of it."));
    let name = url.query_pairs().find(|(key, _)| key == "name").map(|(_, name)| name.into_owned());
    let is_web = |domain: &str| url.scheme() == "https" && (host == domain || host.ends_with(&format!(".{domain}")));

    if matches!(url.scheme(), "cursor" | "lmstudio") || is_web("cursor.com") && path.ends_with("/install-mcp") {
        read_json(&from_base64(&needed("config")?)?, name, App::Cursor, None, origin)
    } else if matches!(url.scheme(), "vscode" | "vscode-insiders") {
        read_json(&unescape(raw_query), None, App::VsCode, None, origin)
    } else if is_web("vscode.dev") && path == "/redirect/mcp/install" {
        read_json(&needed("config")?, name, App::VsCode, parameter("inputs"), origin)
    } else if is_web("vscode.dev") && path == "/redirect" {
        let inner = needed("url")?;
        if inner.starts_with("vscode") {
            read(&inner, origin)
        } else {
            Err("The link does not install a server.".into())
        }
    } else if url.scheme() == "goose" {
        read_goose(&url, origin)
    } else if url.scheme() == "windsurf" {
        Err("A Windsurf link names a page and holds no settings. Paste the server's JSON instead.".into())
    } else if link.contains(char::is_whitespace) {
        Err("The URL has a space in it. Paste the URL alone.".into())
    } else {
        parse_url(&link)?;
        Ok(Context::new(origin, None, &Value::Null).translate(None, &json!({ "url": link }), None))
    }
}

fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn from_base64(text: &str) -> Result<String> {
    let standard = text.trim_end_matches('=').replace(['-', ' '], "+").replace('_', "/");
    let text = STANDARD_NO_PAD.decode(standard).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let text = text.ok_or("The link's \"config\" is not base64. Copy all of the link.")?;
    // Some sites escape the JSON before they encode it.
    Ok(if text.starts_with('%') { unescape(&text) } else { text })
}

pub(super) fn read_json(
    text: &str,
    name: Option<String>,
    app: App,
    inputs: Option<String>,
    origin: Origin<'_>,
) -> Result<Reading> {
    let mut tree = Syntax::Json.parse(text)?;
    if !is_entry(&tree.value) {
        return settings::read(&tree, origin);
    }
    if let Some(inputs) = inputs {
        tree.value["inputs"] = Syntax::Json.parse(&inputs)?.value;
    }
    let entry = &tree.value;
    Ok(Context::new(origin, Some(app), entry).translate(name.as_deref().or(entry["name"].as_str()), entry, None))
}

/// The values of `env` and `header` are hints, so they are asked for.
fn read_goose(url: &Url, origin: Origin<'_>) -> Result<Reading> {
    let all =
        |name: &'static str| url.query_pairs().filter(move |(key, _)| key == name).map(|(_, value)| value.into_owned());
    let mut inputs = Vec::new();
    let mut ask = |pair: String| {
        let (name, hint) = pair.split_once('=').unwrap_or((&pair, ""));
        let description = if hint.is_empty() { name.to_owned() } else { format!("{name}: {hint}") };
        inputs.push(json!({ "id": name, "description": description, "password": true }));
        (name.to_owned(), json!(format!("${{input:{name}}}")))
    };
    let mut entry = match (all("cmd").next(), all("url").next()) {
        (Some(program), _) => {
            json!({ "cmd": program, "args": all("arg").collect::<Vec<_>>(), "envs": all("env").map(&mut ask).collect::<Entry>() })
        }
        (None, Some(address)) => {
            json!({ "uri": address, "type": all("type").next(), "headers": all("header").map(&mut ask).collect::<Entry>() })
        }
        (None, None) => return Err("The link has no \"cmd\" and no \"url\". Copy all of it.".into()),
    };
    entry["timeout"] = json!(all("timeout").next());
    let name = all("id").chain(all("name")).next();
    Ok(Context::new(origin, Some(App::Goose), &json!({ "inputs": inputs })).translate(name.as_deref(), &entry, None))
}
