//! Makes a package's command. A listing may spell out any part of it, from `-y` to the whole line, and may put the
//! server's arguments among the launcher's. So its words are sorted by whom they are for, and put together again.

use serde_json::Value;

use super::filler::{Filler, Place};
use super::inputs::Inputs;
use super::json::{list, shown, word};
use super::launch::Program;
use super::package::{Package, Registry, is_plain, split_name};
use super::refusal;
use super::text::Text;
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flag {
    Switch,
    WithValue,
}

/// Each list but the first two is a text of words.
pub(super) struct Launcher {
    /// The first is the usual one.
    programs: &'static [&'static str],
    own_args: &'static [&'static str],
    /// Runtimes that take the same arguments.
    alike: &'static str,
    subcommands: &'static str,
    /// Switches that Midcall gives already, or that would take the server's input or output away.
    needless: &'static str,
    switches: &'static str,
    with_value: &'static str,
    /// Flags that name the package, so that the next word is one of its programs.
    package_flags: &'static str,
}

const NPX: Launcher = Launcher {
    programs: &["npx"],
    own_args: &["-y"],
    alike: "npm pnpx pnpm pnx bunx yarn",
    subcommands: "exec dlx",
    needless: "-y --yes",
    switches: "-q --quiet --silent --prefer-online --prefer-offline --ignore-scripts --legacy-peer-deps",
    with_value: "--registry --cache --userconfig --node-options --loglevel",
    package_flags: "--package -p",
};

const UVX: Launcher = Launcher {
    programs: &["uvx"],
    own_args: &[],
    alike: "uv pipx python python3",
    subcommands: "tool run",
    needless: "",
    switches: "-q --quiet -U --upgrade --refresh --reinstall --isolated -n --no-cache --no-progress --no-config \
               --native-tls --system-certs --managed-python --no-managed-python --no-python-downloads --no-build \
               --compile-bytecode",
    with_value: "-p --python -w --with --with-requirements --constraints --overrides --index --default-index \
                 --index-url --extra-index-url --find-links --index-strategy --prerelease --resolution \
                 --exclude-newer --refresh-package --upgrade-package --reinstall-package --torch-backend \
                 --python-preference --link-mode",
    package_flags: "--from --spec",
};

const DNX: Launcher = Launcher {
    programs: &["dnx"],
    own_args: &["--yes"],
    alike: "dotnet",
    subcommands: "tool exec",
    needless: "-y --yes",
    switches: "--prerelease --allow-roll-forward --ignore-failed-sources --no-http-cache --disable-parallel",
    with_value: "--source --add-source --configfile --framework --arch --verbosity --version",
    package_flags: "",
};

/// Docker has too many flags to list, so any other one before the image is taken for its own, with a value.
const DOCKER: Launcher = Launcher {
    programs: &["docker", "podman"],
    own_args: &["run", "-i", "--rm"],
    alike: "",
    subcommands: "container run",
    needless: "-i --interactive --rm -t --tty -it -ti -d --detach",
    switches: "--init --privileged --read-only -P --publish-all -q --quiet --no-healthcheck --oom-kill-disable",
    with_value: "-e --env --env-file -v --volume --mount -p --publish --network --name -u --user -w --workdir \
                 --platform --entrypoint --add-host --pull",
    package_flags: "",
};

fn has(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

impl Launcher {
    fn of(registry: Registry) -> &'static Self {
        match registry {
            Registry::Npm => &NPX,
            Registry::PyPi => &UVX,
            Registry::NuGet => &DNX,
            Registry::Oci => &DOCKER,
        }
    }

    /// `None` for a flag that is not known to be the launcher's.
    pub(super) fn flag(&self, flag: &str) -> Option<Flag> {
        if has(self.needless, flag) || has(self.switches, flag) {
            Some(Flag::Switch)
        } else if has(self.with_value, flag) || has(self.package_flags, flag) {
            Some(Flag::WithValue)
        } else {
            None
        }
    }

    fn is_runtime(&self, word: &str) -> bool {
        self.programs.contains(&word) || has(self.alike, word)
    }

    fn starts_line(&self, word: &str) -> bool {
        self.is_runtime(word) || has(self.subcommands, word)
    }

    /// Splits a word such as `run -i --rm`, in which a listing wrote several.
    fn split(&self, word: Text) -> Vec<Text> {
        let written = word.open().unwrap_or_default();
        match written.split_once(' ') {
            Some((first, _)) if self.starts_line(first) || self.flag(first).is_some() => {
                shell_words::split(&written).map_or(vec![word], |words| words.into_iter().map(Text::from).collect())
            }
            _ => vec![word],
        }
    }
}

/// A listing's words, by whom they are for.
#[derive(Default)]
struct Sorted {
    options: Vec<Text>,
    /// The values of the launcher's package flags.
    requirements: Vec<Text>,
    /// The word that named the package or its program.
    named: Option<String>,
    /// What follows the package.
    rest: Vec<Text>,
}

fn sort(words: Vec<Text>, package: &Package) -> Sorted {
    let (launcher, is_image) = (Launcher::of(package.registry), package.registry == Registry::Oci);
    let mut sorted = Sorted::default();
    let mut words: Vec<Text> = words.into_iter().flat_map(|word| launcher.split(word)).collect();
    words.reverse();
    let is_package = |word: &Text| package.is_named_by(&word.masked());
    while let Some(word) = words.pop() {
        let written = word.masked();
        let (flag, attached) = written.split_once('=').map_or((written.as_str(), None), |(a, b)| (a, Some(b)));
        if has(launcher.needless, flag) || written == "--" {
            continue;
        }
        if !written.starts_with('-') {
            let is_first = sorted.rest.is_empty();
            if is_package(&word) || is_first && !sorted.requirements.is_empty() && is_plain(&written, "") {
                sorted.named = Some(written);
                break;
            }
            if !is_first || !launcher.starts_line(&written) {
                sorted.rest.push(word);
            }
        } else if has(launcher.package_flags, flag) {
            sorted.requirements.extend(attached.map(Text::from).or_else(|| words.pop()));
        } else {
            let known = launcher.flag(flag);
            // Whatever stands before the package was written for the launcher.
            let is_launchers = known.is_some() || is_image || flag != "-m" && words.iter().any(is_package);
            let takes = |next: &mut Text| match known {
                Some(known) => known == Flag::WithValue,
                // A container is often named like its image.
                None if is_image && !next.masked().contains(['/', ':']) => !next.masked().starts_with('-'),
                None => !next.masked().starts_with('-') && (flag == "-m" || !is_package(next)),
            };
            let value = if attached.is_none() { words.pop_if(takes) } else { None };
            let list = if is_launchers { &mut sorted.options } else { &mut sorted.rest };
            list.extend([word].into_iter().chain(value));
        }
    }
    // dnx also reads its flags after the package, up to a `--`.
    while package.registry == Registry::NuGet
        && let Some(flag) = words.pop_if(|word| launcher.flag(&word.masked()).is_some())
    {
        let value = words.pop_if(|_| launcher.flag(&flag.masked()) == Some(Flag::WithValue));
        if !has(launcher.needless, &flag.masked()) {
            sorted.options.extend([flag].into_iter().chain(value));
        }
    }
    sorted.rest.extend(words.into_iter().rev());
    sorted
}

/// Takes what a listing's `packageArguments` repeat of the launcher's line, and gives the rest.
fn without_launcher(args: Vec<Text>, package: &Package, sorted: &mut Sorted) -> Vec<Text> {
    let launcher = Launcher::of(package.registry);
    let written: Vec<String> = args.iter().map(Text::masked).collect();
    let first = written.first().and_then(|word| word.split([' ', '=']).next()).unwrap_or_default();
    let again = sort(args.clone(), package);
    let is_repeat = match package.registry {
        // A bare word may be the program that an image with no entry point is to run.
        Registry::Oci => again.named.as_ref().is_some_and(|image| image.contains(['/', ':'])),
        _ => again.named.is_some() || again.requirements.iter().any(|it| package.is_named_by(&it.masked())),
    };
    let starts_as_launcher = launcher.starts_line(first) || launcher.flag(first).is_some();
    let is_about_package = again.requirements.is_empty()
        || again.requirements.iter().any(|requirement| package.is_named_by(&requirement.masked()));
    if is_repeat && is_about_package && (starts_as_launcher || package.is_named_by(first)) {
        sorted.options.extend(again.options);
        sorted.requirements.extend(again.requirements);
        sorted.named = sorted.named.take().or(again.named);
        return again.rest;
    }
    let separator = written.iter().position(|word| !has(launcher.needless, word)).filter(|at| written[*at] == "--");
    match separator {
        Some(at) if package.registry == Registry::NuGet => args[at + 1..].to_vec(),
        _ => args,
    }
}

pub(super) fn command(description: &Value, inputs: &mut Inputs) -> Result<Program> {
    let package = Package::parse(description)?;
    let launcher = Launcher::of(package.registry);
    let transport = word(&description["transport"], "type").or_else(|| word(description, "transport"));
    if transport.is_some_and(|transport| !transport.eq_ignore_ascii_case("stdio")) {
        return Err(refusal("The package listens on a port. Start it yourself, and add its URL."));
    }
    if word(description, "fileSha256").is_some() {
        return Err(refusal(format!("The package has a fileSha256, which {} cannot check.", launcher.programs[0])));
    }
    let hint = word(description, "runtimeHint").unwrap_or_else(|| launcher.programs[0].to_owned()).to_lowercase();
    let program = launcher.programs.iter().find(|program| **program == hint).unwrap_or(&launcher.programs[0]);

    let mut filler = Filler { inputs, env: list(description, "environmentVariables") };
    let runtime_args = filler.arguments(list(description, "runtimeArguments"), "Runtime argument", Some(launcher));
    let mut sorted = sort(runtime_args, &package);
    if !launcher.is_runtime(&hint) && sorted.named.is_none() && !sorted.rest.is_empty() {
        return Err(refusal(format!("The package is set up for {}, which Midcall does not start.", shown(&hint))));
    }
    let env = filler.rows(filler.env, Place::Command)?;
    let package_args = filler.arguments(list(description, "packageArguments"), "Argument", None);
    let package_args = without_launcher(package_args, &package, &mut sorted);
    let is_said_twice = package_args.iter().map(Text::revealed).eq(sorted.rest.iter().map(Text::revealed));
    if !is_said_twice {
        sorted.rest.extend(package_args);
    }

    if hint.starts_with("python") && sorted.rest.first().is_some_and(|first| first.masked() == "-m") {
        sorted.rest.insert(0, "python".into());
    }

    let mut args: Vec<Text> = launcher.own_args.iter().map(|word| Text::from(*word)).collect();
    args.extend(package.source.clone().map(Text::from));
    args.append(&mut sorted.options);
    args.extend(match package.registry {
        Registry::Npm | Registry::PyPi => package_and_program(&package, &mut sorted),
        Registry::NuGet => tool(&package, &args, &sorted.rest),
        Registry::Oci => image(&package, &args, &env),
    });
    args.extend(sorted.rest);
    Ok(Program { program: (*program).into(), args, env, cwd: String::new() })
}

/// For npx and uvx, which run the program that is named like the package unless they are told both.
fn package_and_program(package: &Package, sorted: &mut Sorted) -> Vec<Text> {
    let is_python = package.registry == Registry::PyPi;
    let named = sorted.named.take().unwrap_or_else(|| format!("{}{}", package.name, package.extras));
    let mut requirements = std::mem::take(&mut sorted.requirements);
    let first = sorted.rest.first().map(Text::masked).unwrap_or_default();
    let program = if !package.is_named_by(&named) {
        Some(named.clone())
    } else if is_python && has("python python3", &first) {
        Some(sorted.rest.remove(0).masked())
    } else if is_python && first == "-m" && sorted.rest.get(1).is_some_and(|it| package.may_have_module(&it.masked())) {
        Some("python".to_owned())
    } else if package.extends_to(&first) || !requirements.is_empty() && package.resembles(&first) {
        Some(sorted.rest.remove(0).masked())
    } else {
        None
    };
    let is_own = |requirement: &Text| package.is_named_by(&requirement.masked());
    let has_extras = split_name(&named).1.starts_with('[');
    if program.is_none() && !has_extras && (requirements.is_empty() || !is_python && requirements.iter().all(is_own)) {
        return vec![package.target().into()];
    }
    if requirements.is_empty() || !is_python && !requirements.iter().any(is_own) {
        requirements.push(if has_extras { named.as_str() } else { package.name.as_str() }.into());
    }
    // uvx takes one, and the flag twice is an error.
    requirements.truncate(if is_python { 1 } else { usize::MAX });
    let mut words = Vec::new();
    for requirement in requirements {
        words.push(if is_python { "--from" } else { "--package" }.into());
        words.push(match requirement.open() {
            Some(written) if is_own(&requirement) => package.pinned(&written).into(),
            _ => requirement,
        });
    }
    let own_program = if is_python { split_name(&named).0 } else { package.short_name() };
    words.push(program.as_deref().unwrap_or(own_program).into());
    words
}

fn tool(package: &Package, options: &[Text], rest: &[Text]) -> Vec<Text> {
    let has_version = options.iter().any(|word| word.masked().starts_with("--version"));
    let mut words = vec![Text::from(if has_version { package.name.clone() } else { package.target() })];
    if rest.first().is_some_and(|first| first.masked() != "--") {
        words.push("--".into());
    }
    words
}

/// A container gets only the variables that `-e` names.
fn image(package: &Package, options: &[Text], env: &[(String, Text)]) -> Vec<Text> {
    let options: Vec<String> = options.iter().map(Text::masked).collect();
    let after_flag = options.windows(2).filter(|pair| has("-e --env", &pair[0])).map(|pair| pair[1].as_str());
    let passed = after_flag.chain(options.iter().filter_map(|word| word.strip_prefix("--env=")));
    let passed: Vec<&str> = passed.filter_map(|setting| setting.split('=').next()).collect();
    let unpassed = env.iter().map(|(name, _)| name.as_str()).filter(|name| !passed.contains(name));
    unpassed.flat_map(|name| ["-e", name]).chain([package.name.as_str()]).map(Text::from).collect()
}
