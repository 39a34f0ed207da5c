//! Signing in, as watchers see it. No token is ever part of it.

use serde::Serialize;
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
        /// Why the browser did not open. The URL still works.
        browser_problem: Option<String>,
        /// A reply came with the wrong `state`, and was ignored.
        stray_reply: bool,
    },
    /// The last try ended so. Opening the page starts another.
    Failed { cause: String },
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
