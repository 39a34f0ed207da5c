//! Which package a listing means: its kind, name, version and source.

use serde_json::Value;
use url::Url;

use super::json::{shown, word};
use super::refusal;
use crate::Result;
use crate::config::draft::parse_url;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Registry {
    Npm,
    PyPi,
    NuGet,
    Oci,
}

pub(super) struct Package {
    pub(super) registry: Registry,
    /// For an image, with its host and tag.
    pub(super) name: String,
    /// A Python package's `[extras]`, or nothing.
    pub(super) extras: String,
    pub(super) version: Option<String>,
    /// The flag that names a private source.
    pub(super) source: Option<String>,
}

/// The first schemas say `registry_name` and `docker`.
pub(super) fn package_type(package: &Value) -> String {
    let kind = word(package, "registryType").or_else(|| word(package, "registryName"));
    kind.unwrap_or_else(|| "unnamed".into()).to_lowercase().replace("docker", "oci")
}

impl Package {
    pub(super) fn parse(package: &Value) -> Result<Self> {
        let registry = match package_type(package).as_str() {
            "npm" => Registry::Npm,
            "pypi" => Registry::PyPi,
            "nuget" => Registry::NuGet,
            "oci" => Registry::Oci,
            other => return Err(refusal(format!("Midcall cannot start {} packages.", shown(other)))),
        };
        let identifier = word(package, "identifier").or_else(|| word(package, "name")).unwrap_or_default();
        let (name, rest) = match registry {
            Registry::Oci => (identifier.as_str(), ""),
            _ => split_name(&identifier),
        };
        let (extras, rest) = rest.split_at(rest.find(']').map_or(0, |end| end + 1));
        let own_version = rest.strip_prefix('@').or(rest.strip_prefix("=="));
        let has_valid_name = match (registry, name.strip_prefix('@').and_then(|scoped| scoped.split_once('/'))) {
            (Registry::Npm, Some((scope, name))) => is_plain(scope, "") && is_plain(name, ""),
            (Registry::Oci, _) => is_plain(name, "/:@"),
            _ => is_plain(name, ""),
        };
        let has_valid_extras = extras.is_empty()
            || registry == Registry::PyPi && extras.strip_prefix('[').is_some_and(|names| is_plain(names, ",]"));
        if !has_valid_name || !has_valid_extras || !rest.is_empty() && own_version.is_none() {
            return Err(refusal(format!("\"{}\" is not a package's name.", shown(&identifier))));
        }
        let version = own_version.map(str::to_owned).or_else(|| word(package, "version"));
        let is_exact = |version: &str| is_plain(version, if registry == Registry::Oci { "+:" } else { "+!" });
        if let Some(version) = version.as_ref().filter(|version| !is_exact(version)) {
            return Err(refusal(format!("\"{}\" is not an exact version.", shown(version))));
        }
        let base = word(package, "registryBaseUrl").map(|base| parse_url(&base).map_err(refusal)).transpose()?;
        if registry == Registry::Oci {
            let name = image(name, version, base)?;
            return Ok(Self { registry, name, extras: String::new(), version: None, source: None });
        }
        let source = base.filter(|base| !is_public(base)).map(|base| match registry {
            Registry::Npm => format!("--registry={base}"),
            Registry::PyPi => {
                format!("--default-index={}/simple", base.as_str().trim_end_matches('/').trim_end_matches("/simple"))
            }
            _ => format!("--source={base}"),
        });
        // Only npx and uvx know the word.
        let version = version.filter(|version| registry != Registry::NuGet || version != "latest");
        Ok(Self { registry, name: name.to_owned(), extras: extras.to_owned(), version, source })
    }

    /// The word that makes its launcher run the package's own program.
    pub(super) fn target(&self) -> String {
        self.version.as_ref().map_or_else(|| self.name.clone(), |version| format!("{}@{version}", self.name))
    }

    /// `written` names the package. It gets the listing's version, unless it has an exact one.
    pub(super) fn pinned(&self, written: &str) -> String {
        let written = written.strip_suffix("@latest").unwrap_or(written);
        let has_version = !split_name(written).1.rsplit(']').next().unwrap_or_default().is_empty();
        match (self.version.as_deref(), self.registry) {
            (None, _) | (Some("latest"), Registry::PyPi) => written.to_owned(),
            _ if has_version => written.to_owned(),
            (Some(version), Registry::PyPi) => format!("{written}=={version}"),
            (Some(version), _) => format!("{written}@{version}"),
        }
    }

    /// Without its scope, or an image's host, owner and tag.
    pub(super) fn short_name(&self) -> &str {
        short_name(&self.name)
    }

    /// Whether a word of a command is this package, in any version.
    pub(super) fn is_named_by(&self, word: &str) -> bool {
        match self.registry {
            Registry::Oci => is_plain(word, "/:@+${}") && short_name(word) == self.short_name(),
            Registry::Npm => split_name(word).0 == self.name,
            Registry::PyPi | Registry::NuGet => normalized(split_name(word).0) == normalized(&self.name),
        }
    }

    /// Whether a word reads like another program of this package, as `tides-mcp` does for `tides`.
    pub(super) fn extends_to(&self, word: &str) -> bool {
        is_plain(word, "")
            && !word.contains('.')
            && normalized(word).starts_with(&(normalized(self.short_name()) + "-"))
    }

    /// Whether a word reads like a Python module of this package, as `tides.server` does for `tides-mcp`.
    pub(super) fn may_have_module(&self, word: &str) -> bool {
        self.resembles(&normalized(word))
    }

    /// Whether a word shares the telling part of this package's name, as `tides` does with `mcp-tides-client`.
    pub(super) fn resembles(&self, word: &str) -> bool {
        let stem =
            |name: &str| normalized(name).split('-').find(|part| !["mcp", "server"].contains(part)).map(str::to_owned);
        is_plain(word, "") && !word.contains('.') && stem(word).is_some() && stem(word) == stem(self.short_name())
    }
}

/// Splits off what follows a package's name: extras, a version or a range.
pub(super) fn split_name(word: &str) -> (&str, &str) {
    let end = word.match_indices(['@', '[', '=', '<', '>', '~']).map(|(at, _)| at).find(|at| *at > 0);
    word.split_at(end.unwrap_or(word.len()))
}

fn short_name(name: &str) -> &str {
    name.rsplit('/').next().and_then(|last| last.split([':', '@']).next()).unwrap_or(name)
}

fn normalized(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}

fn image(name: &str, version: Option<String>, base: Option<Url>) -> Result<String> {
    let has_host = name.split_once('/').is_some_and(|(first, _)| first.contains(['.', ':']));
    let host = match base.as_ref().map(Url::authority) {
        Some(_) if has_host => String::new(),
        // Docker Hub's website serves no images.
        Some("hub.docker.com") => "docker.io/".to_owned(),
        Some(host) => format!("{host}/"),
        None => String::new(),
    };
    let has_tag = name.rsplit('/').next().is_some_and(|last| last.contains([':', '@']));
    let tag = match version {
        Some(digest) if !has_tag && digest.starts_with("sha256:") => format!("@{digest}"),
        Some(version) if !has_tag => format!(":{version}"),
        _ => String::new(),
    };
    let image = format!("{host}{name}{tag}");
    if is_plain(&image, "/:@+") { Ok(image) } else { Err(refusal("The image's host is not valid.")) }
}

/// The public source is left to the launcher, so that the user's own mirror still applies.
fn is_public(base: &Url) -> bool {
    let labels: Vec<&str> = base.host_str().unwrap_or_default().rsplit('.').collect();
    match labels[..] {
        ["org", "pypi", "test"] => false,
        ["org", "npmjs" | "pypi" | "nuget", ..] | ["com", "npmjs", ..] | ["org", "python", "pypi"] => true,
        _ => false,
    }
}

/// It cannot pass for a flag, a path or a URL.
pub(super) fn is_plain(text: &str, also: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c) || also.contains(c))
}
