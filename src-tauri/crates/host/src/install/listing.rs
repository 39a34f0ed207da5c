//! A `server.json`: its packages and remote addresses. All of it is a stranger's text.

use midcall_import::check_size;
use serde_json::{Map, Value};
use url::Url;

use super::filler::{Filler, Place};
use super::inputs::Inputs;
use super::json::{list, shown, shown_at, word};
use super::launch::Launch;
use super::launcher::command;
use super::package::package_type;
use super::refusal;
use crate::Result;
use crate::api::{About, InstallWay};
use crate::config::draft::parse_url;

pub(super) enum Way {
    Package(Value),
    Remote(Value),
}

pub(super) struct Download {
    pub(super) url: Url,
    pub(super) sha256: String,
}

pub(super) fn about(document: &Value) -> About {
    About {
        title: word(document, "title").map_or_else(|| short_name(document), |title| shown(&title)),
        version: shown_at(document, &["version"]),
        publisher: shown_at(document, &["name"]),
        description: shown_at(document, &["description"]),
    }
}

/// `com.example/weather` gives `weather`, and `com.example/mcp` gives `example`.
pub(super) fn short_name(document: &Value) -> String {
    let name = shown_at(document, &["name"]);
    let (owner, own) = name.rsplit_once('/').unwrap_or(("", &name));
    let is_telling = |part: &&str| !["", "mcp", "server", "mcp-server"].contains(part);
    [own].into_iter().chain(owner.rsplit('.')).find(is_telling).unwrap_or("server").to_owned()
}

impl Way {
    pub(super) fn all(document: &Value) -> Vec<Self> {
        let packages = list(document, "packages").iter().cloned().map(Self::Package);
        packages.chain(list(document, "remotes").iter().cloned().map(Self::Remote)).collect()
    }

    pub(super) fn view(&self) -> InstallWay {
        let (label, detail) = match self {
            Self::Remote(remote) => ("Remote server".to_owned(), shown_at(remote, &["url"])),
            Self::Package(package) => {
                let label = match package_type(package).as_str() {
                    "mcpb" => "Bundle".to_owned(),
                    "oci" => "Container image".to_owned(),
                    "pypi" => "PyPI package".to_owned(),
                    "nuget" => "NuGet package".to_owned(),
                    other => shown(&format!("{other} package")),
                };
                (label, shown_at(package, &["identifier", "name"]))
            }
        };
        let downloads = self.download().and_then(|download| match download {
            Some(_) => Ok(true),
            None => self.launch(&mut Inputs::new(&Map::new())).map(|_| false),
        });
        InstallWay { label, detail, downloads: downloads == Ok(true), obstacle: downloads.err().map(|it| it.message) }
    }

    /// Set for a bundle, whose own manifest says how it runs.
    pub(super) fn download(&self) -> Result<Option<Download>> {
        let Self::Package(package) = self else { return Ok(None) };
        if package_type(package) != "mcpb" {
            return Ok(None);
        }
        let url = parse_url(&word(package, "identifier").unwrap_or_default()).map_err(refusal)?;
        let is_hash = |hash: &String| hash.len() == 64 && hash.chars().all(|c| c.is_ascii_hexdigit());
        let sha256 = word(package, "fileSha256").filter(is_hash).map(|hash| hash.to_lowercase());
        let sha256 = sha256.ok_or_else(|| refusal("The bundle has no valid fileSha256, so it cannot be checked."))?;
        Ok(Some(Download { url, sha256 }))
    }

    pub(super) fn launch(&self, inputs: &mut Inputs) -> Result<Launch> {
        let (Self::Package(description) | Self::Remote(description)) = self;
        check_size([description]).map_err(|excess| refusal(format!("Its description has {excess}.")))?;
        match self {
            Self::Package(package) => command(package, inputs).map(Launch::Command),
            Self::Remote(description) => remote(description, inputs),
        }
    }
}

fn remote(remote: &Value, inputs: &mut Inputs) -> Result<Launch> {
    let kind = word(remote, "type").or_else(|| word(remote, "transportType")).unwrap_or_default();
    let template = word(remote, "url").ok_or_else(|| refusal("The remote server has no URL."))?;
    let mut filler = Filler { inputs, env: &[] };
    let url = filler.url(&template, remote);
    let headers = filler.rows(list(remote, "headers"), Place::Header)?;
    Ok(Launch::Remote { url, headers, is_old_sse: kind.eq_ignore_ascii_case("sse") })
}
