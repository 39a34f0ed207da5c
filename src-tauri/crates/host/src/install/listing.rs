//! A `server.json`: its packages and remote addresses. All of it is a stranger's text.

use midcall_import::check_size;
use serde_json::{Map, Value};
use url::Url;

use super::inputs::{Inputs, Kind, Wanted};
use super::json::{at, is_on, list, scalar, shown, shown_at, word};
use super::launch::{Launch, Text};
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
                (label, shown_at(package, &["identifier"]))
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
            Self::Package(package) => command(package, inputs),
            Self::Remote(remote) => {
                let kind = word(remote, "type").or_else(|| word(remote, "transportType")).unwrap_or_default();
                let url = word(remote, "url").ok_or_else(|| refusal("The remote server has no URL."))?;
                let url = filled(&url, remote, true, inputs).unwrap_or_default();
                let headers = rows(list(remote, "headers"), inputs)?;
                Ok(Launch::Remote { url, headers, is_old_sse: kind.eq_ignore_ascii_case("sse") })
            }
        }
    }
}

fn package_type(package: &Value) -> String {
    word(package, "registryType").unwrap_or_else(|| "unnamed".into()).to_lowercase()
}

fn command(package: &Value, inputs: &mut Inputs) -> Result<Launch> {
    let kind = package_type(package);
    let (launchers, own_args): (&[&str], &[&str]) = match kind.as_str() {
        "npm" => (&["npx"], &["-y"]),
        "pypi" => (&["uvx"], &[]),
        "nuget" => (&["dnx"], &["--yes"]),
        "oci" => (&["docker", "podman"], &["run", "-i", "--rm"]),
        other => return Err(refusal(format!("Midcall cannot start {} packages.", shown(other)))),
    };
    if word(&package["transport"], "type").is_some_and(|transport| !transport.eq_ignore_ascii_case("stdio")) {
        return Err(refusal("The package listens on a port. Start it yourself, and add its URL."));
    }
    if word(package, "fileSha256").is_some() {
        return Err(refusal(format!("The package has a fileSha256, which {} cannot check.", launchers[0])));
    }
    let (source, target) = package_words(&kind, package)?;
    let hint = word(package, "runtimeHint");
    let hinted = launchers.iter().find(|launcher| hint.as_deref() == Some(launcher));
    let runtime_args = list(package, "runtimeArguments");
    if let Some(hint) = hint.as_ref().filter(|_| hinted.is_none() && !runtime_args.is_empty()) {
        return Err(refusal(format!("The package is set up for {}, which Midcall does not start.", shown(hint))));
    }

    let mut words: Vec<Text> =
        [hinted.unwrap_or(&launchers[0])].into_iter().chain(own_args).map(|it| (*it).into()).collect();
    words.extend(source.map(Text::from));
    let runtime_args = arguments(runtime_args, "Runtime argument", inputs);
    words.extend(runtime_args.into_iter().filter(|word| !own_args.contains(&word.masked().as_str())));
    let env = rows(list(package, "environmentVariables"), inputs)?;
    if kind == "oci" {
        words.extend(env.iter().flat_map(|(name, _)| ["-e".into(), name.as_str().into()]));
    }
    words.push(target.into());
    let package_args = arguments(list(package, "packageArguments"), "Argument", inputs);
    if kind == "nuget" && !package_args.is_empty() {
        words.push("--".into());
    }
    words.extend(package_args);
    Ok(Launch::Command { words, env, cwd: String::new() })
}

/// The flag that names a private package source, and the word that names the package.
fn package_words(kind: &str, package: &Value) -> Result<(Option<String>, String)> {
    let identifier = word(package, "identifier").unwrap_or_default();
    let is_valid = match (kind, identifier.strip_prefix('@').and_then(|scoped| scoped.split_once('/'))) {
        ("npm", Some((scope, name))) => is_plain(scope, "") && is_plain(name, ""),
        ("oci", _) => is_plain(&identifier, "/:@"),
        _ => is_plain(&identifier, ""),
    };
    if !is_valid {
        return Err(refusal(format!("\"{}\" is not a package's name.", shown(&identifier))));
    }
    let version = word(package, "version");
    if let Some(version) = version.as_ref().filter(|version| !is_plain(version, "+!")) {
        return Err(refusal(format!("\"{}\" is not an exact version.", shown(version))));
    }
    let base = word(package, "registryBaseUrl").map(|base| parse_url(&base).map_err(refusal)).transpose()?;
    if kind == "oci" {
        let has_host = identifier.split_once('/').is_some_and(|(first, _)| first.contains(['.', ':']));
        let host = base.filter(|_| !has_host).map(|base| format!("{}/", base.authority())).unwrap_or_default();
        let has_tag = identifier.rsplit('/').next().is_some_and(|name| name.contains([':', '@']));
        let tag = version.filter(|_| !has_tag).map(|version| format!(":{version}")).unwrap_or_default();
        let image = format!("{host}{identifier}{tag}");
        return if is_plain(&image, "/:@+") {
            Ok((None, image))
        } else {
            Err(refusal("The image's host is not valid."))
        };
    }
    // The public source is left to the launcher, so that the user's own mirror still applies.
    let is_public = |base: &Url| {
        let labels: Vec<&str> = base.host_str().unwrap_or_default().rsplit('.').take(2).collect();
        matches!(labels[..], ["org", "npmjs" | "pypi" | "nuget"])
    };
    let source = base.filter(|base| !is_public(base)).map(|base| match kind {
        "npm" => format!("--registry={base}"),
        "pypi" => format!("--default-index={}/simple", base.as_str().trim_end_matches('/').trim_end_matches("/simple")),
        _ => format!("--source={base}"),
    });
    Ok((source, version.map_or_else(|| identifier.clone(), |version| format!("{identifier}@{version}"))))
}

/// It cannot pass for a flag, a path or a URL.
fn is_plain(text: &str, also: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c) || also.contains(c))
}

/// An argument whose value is left out is left out too, with its flag.
fn arguments(arguments: &[Value], untitled: &str, inputs: &mut Inputs) -> Vec<Text> {
    let mut words = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        let is_positional = word(argument, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("positional"));
        let flag = word(argument, "name").filter(|_| !is_positional);
        let flag = flag.map(|name| if name.starts_with('-') { name } else { format!("--{name}") });
        let name = flag.clone().or_else(|| word(argument, "valueHint")).or_else(|| word(argument, "name"));
        let name = name.unwrap_or_else(|| format!("{untitled} {}", index + 1));
        let Some(flag) = flag else {
            words.extend(values(&name, argument, inputs));
            continue;
        };
        let describes_a_value =
            ["value", "default", "description", "format", "valueHint", "choices", "placeholder", "isSecret"];
        if describes_a_value.iter().all(|key| at(argument, key).is_null()) {
            words.push(flag.into());
            continue;
        }
        for value in values(&name, argument, inputs) {
            match (kind_of(argument), value.masked().as_str()) {
                (Kind::Boolean, "false") => {}
                (Kind::Boolean, "true") | (_, "") => words.push(flag.as_str().into()),
                _ => words.extend([flag.as_str().into(), value]),
            }
        }
    }
    words
}

fn rows(rows: &[Value], inputs: &mut Inputs) -> Result<Vec<(String, Text)>> {
    let mut filled = Vec::new();
    for row in rows {
        let name = word(row, "name").unwrap_or_default();
        if !is_plain(name.trim_start_matches('_'), "") {
            return Err(refusal(format!("\"{}\" is not the name of a variable or a header.", shown(&name))));
        }
        let values = values(&name, row, inputs);
        filled.extend((!values.is_empty()).then(|| (name, Text::joined(values))));
    }
    Ok(filled)
}

/// A fixed `value` is not asked for, but the variables in it are.
fn values(name: &str, input: &Value, inputs: &mut Inputs) -> Vec<Text> {
    match scalar(&input["value"]) {
        Some(template) => filled(&template, input, is_on(input, "isRequired"), inputs).into_iter().collect(),
        None => inputs.ask(wanted(name, input)),
    }
}

/// `None` when one of its variables is unanswered.
fn filled(template: &str, owner: &Value, required: bool, inputs: &mut Inputs) -> Option<Text> {
    let (secret, mut is_complete) = (is_on(owner, "isSecret"), true);
    let text = Text::fill(template, "{", |name| {
        // Publishers often write `Bearer {key}` for a secret, and declare no variable.
        let variable = owner["variables"].get(name).or((secret && is_plain(name, "")).then_some(&Value::Null))?;
        if let Some(fixed) = scalar(&variable["value"]) {
            return Some(fixed.into());
        }
        let mut wanted = wanted(name, variable);
        wanted.required |= required;
        wanted.secret |= secret && wanted.choices.is_empty();
        wanted.description = wanted.description.or_else(|| word(owner, "description"));
        let answers = inputs.ask(wanted);
        is_complete &= !answers.is_empty();
        Some(Text::joined(answers))
    });
    is_complete.then_some(text)
}

fn kind_of(input: &Value) -> Kind {
    match word(input, "format").unwrap_or_default().to_lowercase().as_str() {
        "number" => Kind::Number,
        "boolean" => Kind::Boolean,
        "filepath" => Kind::Path,
        _ => Kind::Text,
    }
}

fn wanted(name: &str, input: &Value) -> Wanted {
    let example = word(input, "placeholder").map(|example| format!("Example: {example}"));
    let description: Vec<String> = word(input, "description").into_iter().chain(example).collect();
    Wanted {
        name: name.to_owned(),
        description: (!description.is_empty()).then(|| description.join("\n")),
        kind: kind_of(input),
        required: is_on(input, "isRequired"),
        secret: is_on(input, "isSecret"),
        several: is_on(input, "isRepeated"),
        defaults: scalar(&input["default"]).into_iter().collect(),
        choices: list(input, "choices").iter().filter_map(scalar).collect(),
        ..Wanted::default()
    }
}
