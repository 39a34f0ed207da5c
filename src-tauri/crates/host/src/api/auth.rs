//! Signing in, as watchers see it. No token is ever part of it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SignInState {
    SignedOut,
    SignedIn {
        /// The host that signed the person in.
        site: String,
        scopes: Vec<String>,
    },
    /// Signed out, and signing in will not work until something is changed.
    Blocked {
        cause: String,
        setting: Option<SignInSetting>,
    },
    /// There is a sign-in, but the keyring does not give it out.
    Unreadable,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SignInStage {
    /// Nothing has been opened.
    Ready,
    /// The person is in the browser.
    Waiting {
        url: String,
        /// Where the browser is to come back to. A provider that does not know it shows an error, and never does.
        redirect_uri: String,
        /// Why the browser did not open. The URL still works.
        browser_problem: Option<String>,
        /// A reply came with the wrong `state`, and was ignored.
        stray_reply: bool,
    },
    /// The last try ended so. Opening the page starts another.
    Failed { cause: String, setting: Option<SignInSetting> },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SignedOut {
    WasNotSignedIn,
    /// The tokens are gone from this computer. `warning` says what else could not be done.
    Forgotten {
        warning: Option<String>,
    },
}

/// The one key of an entry's `oauth` that gets a sign-in past the check that stopped it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SignInSetting {
    AssumePkce,
    Issuer { issuer: String },
    Resource { resource: String },
    NoResource,
}

/// An entry's `oauth` as the settings screen edits it. An empty text means the default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SignInDraft {
    pub is_off: bool,
    pub client_id: String,
    pub client_secret: String,
    pub client_metadata_url: String,
    /// With spaces between them.
    pub scopes: String,
    pub redirect_uri: String,
    pub callback_port: String,
    /// A `name=value` on each line.
    pub params: String,
    pub assume_pkce: bool,
    pub issuer: String,
    pub resource: String,
    pub omits_resource: bool,
}
