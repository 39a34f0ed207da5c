//! Which of Midcall's variables a server does not get. One server's key is not for the others.

use std::collections::BTreeSet;
use std::ffi::OsString;

use midcall_credentials::in_value;
use midcall_form::visible;
use parking_lot::Mutex;

use crate::config::{Command, Entries, credentials};

/// These say where things are and who is asking. They pass even if a header names one, or a value looks like a key.
#[rustfmt::skip]
const ORDINARY: &[&str] = &[
    "APPDATA", "AWS_DEFAULT_REGION", "AWS_PROFILE", "AWS_REGION", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "HOME",
    "HOSTNAME", "LANG", "LOCALAPPDATA", "LOGNAME", "PATH", "SHELL", "SSH_AUTH_SOCK", "SYSTEMROOT", "TEMP", "TERM",
    "TMP", "TMPDIR", "TZ", "USER", "USERNAME", "USERPROFILE", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR",
];

/// These may hold a password, but `npx` and `uvx` cannot fetch a server without them. They come in either case.
#[rustfmt::skip]
const ROUTES: &[&str] = &[
    "ALL_PROXY", "FTP_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "NPM_CONFIG_HTTPS_PROXY", "NPM_CONFIG_PROXY",
    "NPM_CONFIG_REGISTRY", "PIP_EXTRA_INDEX_URL", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_EXTRA_INDEX_URL", "UV_INDEX",
    "UV_INDEX_URL",
];

#[derive(Default)]
pub(crate) struct Inheritance {
    /// The variables that the entries of `mcp.json` use as credentials.
    credentials: Mutex<BTreeSet<String>>,
}

impl Inheritance {
    pub(crate) fn follow(&self, sections: &[&Entries]) {
        *self.credentials.lock() = sections.iter().flat_map(|entries| credentials::variables_in(entries)).collect();
    }

    /// By name. One that the command's own `env` sets is not among them.
    pub(super) fn withheld_from(&self, command: &Command) -> BTreeSet<OsString> {
        if command.is_typed {
            return BTreeSet::new();
        }
        let credentials = self.credentials.lock();
        let mut withheld = BTreeSet::new();
        for (os_name, value) in std::env::vars_os() {
            let name = os_name.to_string_lossy();
            let is_this = |other: &str| if cfg!(windows) { other.eq_ignore_ascii_case(&name) } else { other == name };
            if ORDINARY.iter().any(|ordinary| is_this(ordinary))
                || ROUTES.iter().any(|route| route.eq_ignore_ascii_case(&name))
                || command.env.iter().any(|(own, _)| is_this(own))
            {
                continue;
            }
            if !in_value(&name, &value.to_string_lossy()).is_empty()
                || credentials.iter().any(|credential| is_this(credential))
            {
                withheld.insert(os_name);
            }
        }
        withheld
    }

    /// For a server that has failed. The example is a variable that its last `output` names, if there is one.
    pub(crate) fn advice(&self, command: &Command, output: &[String]) -> Option<String> {
        let withheld = self.withheld_from(command);
        let names: Vec<String> = withheld.iter().map(|name| visible(&name.to_string_lossy()).into_owned()).collect();
        let missed = names.iter().find(|name| output.iter().any(|line| line.contains(name.as_str())));
        let example = missed.or(names.first())?;
        Some(format!(
            "Midcall keeps variables that may be secret from servers, so this one did not get {}. To pass one on, add it to the \
             server's environment (\"env\" in mcp.json) with a value such as ${{env:{example}}}.",
            names.join(", ")
        ))
    }
}
