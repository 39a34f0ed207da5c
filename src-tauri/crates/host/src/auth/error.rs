//! Why a sign-in cannot start, did not finish, or cannot be kept.

use std::error::Error;
use std::io;
use std::path::PathBuf;

use rmcp::transport::AuthError;

use super::tokens::{Refusal, Refused};
use crate::HostError;
use crate::net::Fault;
use crate::secrets::KeyringError;
use crate::text::shorten;

pub(super) type Result<T> = std::result::Result<T, SignInError>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SignInError {
    #[error("The server publishes no way to sign in. If it needs credentials, check the entry's headers.")]
    NotOffered,
    #[error("Signing in cannot start. {0}.")]
    CannotStart(String),
    #[error("The sign-in address {0} is not https, so it is not safe.")]
    NotHttps(String),
    #[error("{0}")]
    UnfitLink(midcall_form::Refusal),
    #[error("{site} does not say that it supports PKCE (S256), so signing in there is not safe.")]
    NoPkce { site: String },
    #[error("The PKCE verifier was lost.")]
    VerifierLost,
    #[error(
        "{site} does not let apps register themselves. Register Midcall there, and put the client's id in the entry's \"oauth\" as \"clientId\"."
    )]
    NoRegistration { site: String },
    #[error(
        "The entry's \"clientId\" belongs to {before}, but the server now signs in at {now}. If that is right, sign out first."
    )]
    IssuerChanged { before: String, now: String },
    #[error(
        "Midcall cannot listen on port {0} for the browser's reply: {1}. Free the port, or change \"callbackPort\"."
    )]
    Port(u16, io::Error),
    #[error("The sign-in was not finished within 10 minutes.")]
    TimedOut,
    #[error("The reply was rejected, because it does not name {0} as its issuer (iss).")]
    WrongIssuer(String),
    /// `detail` is empty, or in brackets after a space.
    #[error("Access was denied on {site}{detail}.")]
    Denied { site: String, detail: String },
    #[error("{site} refused the sign-in: {error}{detail}.")]
    Refused { site: String, error: String, detail: String },
    #[error("The reply from {site} holds no code.")]
    NoCode { site: String },
    #[error("{}", .0.cause)]
    NoToken(Refusal),
    #[error("{0} cannot be written: {1}.")]
    File(PathBuf, io::Error),
    #[error(transparent)]
    Keyring(#[from] KeyringError),
    /// A variable in the entry's `oauth` has no value.
    #[error(transparent)]
    Settings(#[from] HostError),
    #[error(transparent)]
    Request(#[from] Fault),
}

impl SignInError {
    /// Whether a new registration could mend it.
    pub(super) fn blames_client(&self) -> bool {
        match self {
            Self::Refused { error, .. } => {
                matches!(&**error, "invalid_client" | "unauthorized_client" | "invalid_scope")
            }
            Self::NoToken(refusal) => refusal.kind == Refused::Client,
            _ => false,
        }
    }

    /// For a request that could get no token because of this.
    pub(super) fn into_fault(self) -> Fault {
        Fault::Credentials(self.to_string())
    }
}

impl From<AuthError> for SignInError {
    fn from(error: AuthError) -> Self {
        let cause = std::iter::successors(error.source(), |error| (*error).source()).last();
        let said = cause.map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"));
        Self::CannotStart(shorten(said.trim_end_matches('.'), 500))
    }
}
