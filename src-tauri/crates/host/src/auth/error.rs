//! Why a sign-in cannot start, did not finish, or cannot be kept.

use std::io;
use std::path::PathBuf;

use http::StatusCode;

use super::store::Record;
use super::tokens::{Refusal, Refused};
use crate::HostError;
use crate::api::SignInSetting;
use crate::net::Fault;
use crate::secrets::KeyringError;
use crate::text::shorten;

pub(super) type Result<T> = std::result::Result<T, SignInError>;

/// A longer name is no issuer or resource, and is neither shown whole nor offered.
const LONGEST_NAME: usize = 300;
const OWN_CLIENT: &str = "Register Midcall there, and put the client's id in the entry's \"oauth\" as \"clientId\".";

#[derive(Debug, thiserror::Error)]
pub(crate) enum SignInError {
    #[error("The server publishes no way to sign in. If it needs credentials, check the entry's headers.")]
    NotOffered,
    #[error(
        "The server has not asked for a sign-in, and publishes no way to do one. If only some of its tools need one, call such a tool first."
    )]
    NotAskedFor,
    #[error("The server signs in at {}, which publishes no metadata. Tell whoever runs the server.", name(.0))]
    NoMetadata(String),
    #[error("Signing in cannot start, because {origin} answered HTTP {status}.")]
    Outage { origin: String, status: StatusCode },
    #[error("The sign-in address {0} is not https, so it is not safe.")]
    NotHttps(String),
    #[error("The sign-in address {0} is on a private network, and the server is not, so it is not safe.")]
    PrivateAddress(String),
    #[error("{0}")]
    UnfitLink(midcall_form::Refusal),
    #[error("{site} does not support PKCE with S256, so signing in there is not safe.")]
    NoPkce { site: String },
    #[error(
        "{site} does not say that it supports PKCE, which makes a stolen sign-in code useless. Some providers, such as Microsoft Entra and Amazon Cognito, support it without saying so. If this one does, {}",
        set(&SignInSetting::AssumePkce)
    )]
    PkceNotListed { site: String },
    #[error("The metadata of {} names no issuer, so signing in there is not safe.", name(.0))]
    NoIssuer(String),
    #[error(
        "The server signs in at {}, which calls itself {}. Such an issuer mismatch is usual with Microsoft Entra and Atlassian, but can also mean that one service poses as another. If you trust both names, {}",
        name(expected), name(stated), set(&SignInSetting::Issuer { issuer: name(stated) })
    )]
    OtherIssuer { expected: String, stated: String },
    #[error(
        "The server asks for a token for {}, which is not its own address. It could use that token there in your name. If that is another name for this server, {}",
        name(.0), set(&SignInSetting::Resource { resource: name(.0) })
    )]
    OtherResource(String),
    #[error("{site} does not let apps register themselves. {OWN_CLIENT}")]
    NoRegistration { site: String },
    #[error("{site} refused to register Midcall: {detail}. {OWN_CLIENT}")]
    RegistrationRefused { site: String, detail: String },
    #[error(
        "The entry's \"clientId\" belongs to {before}, but the server now signs in at {now}. If that is right, sign out first."
    )]
    IssuerChanged { before: String, now: String },
    #[error(
        "Midcall cannot listen on port {0} for the browser's reply: {1}. Free the port, or change \"callbackPort\" or \"redirectUri\"."
    )]
    Port(u16, io::Error),
    #[error("The sign-in was not finished within 10 minutes.")]
    TimedOut,
    /// `sibling` is the issuer that it does name, if that is on the site of the token endpoint.
    #[error(
        "The reply was rejected, because it does not name {} as its issuer (iss).{}",
        name(issuer), sibling.as_deref().map(offer_sibling).unwrap_or_default()
    )]
    WrongIssuer { issuer: String, sibling: Option<String> },
    /// `detail` is empty, or in brackets after a space.
    #[error("Access was denied on {site}{detail}.")]
    Denied { site: String, detail: String },
    #[error("{site} refused the sign-in: {error}{detail}.")]
    Refused { site: String, error: String, detail: String },
    #[error("The reply from {site} holds no code.")]
    NoCode { site: String },
    #[error("{}", .0.cause)]
    NoToken(Refusal),
    #[error(
        "{0} It does not take the parameter that ties a token to this one server. Microsoft Entra and Amazon Cognito often do not. To leave it out, {offer}",
        offer = set(&SignInSetting::NoResource)
    )]
    ResourceRefused(Box<Self>),
    #[error("{0} Put the scopes that this client may have in the entry's \"oauth\" as \"scopes\".")]
    ScopeRefused(Box<Self>),
    #[error("{0} Register {1} there, or put the URI that is registered in the entry's \"oauth\" as \"redirectUri\".")]
    RedirectRefused(Box<Self>, String),
    #[error("{0} Check \"clientId\" and \"clientSecret\" in the entry's \"oauth\".")]
    ClientRefused(Box<Self>),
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

fn name(text: &str) -> String {
    shorten(text, LONGEST_NAME)
}

fn set(setting: &SignInSetting) -> String {
    let (key, value) = setting.key_and_value();
    format!("set \"{key}\": {value} in the entry's \"oauth\".")
}

fn offer_sibling(issuer: &str) -> String {
    format!(
        " It names another on the same site. If you trust that, {}",
        set(&SignInSetting::Issuer { issuer: name(issuer) })
    )
}

/// Entra's two codes, the standard one, and Cognito's wording.
pub(super) fn blames_resource(said: &str) -> bool {
    let signs =
        ["aadsts9010010", "aadsts901002", "invalid_target", "resource-binding", "resource parameter", "'resource'"];
    signs.iter().any(|sign| said.to_lowercase().contains(sign))
}

impl SignInError {
    /// Adds what to change, where the provider's refusal tells. The words choose only the advice, or a narrower request.
    pub(super) fn with_advice(self, record: &Record, redirect_uri: &str) -> Self {
        let (said, is_own_client) = (self.provider_words().to_lowercase(), record.client.registered_port.is_none());
        if !record.resource.is_empty() && blames_resource(&said) {
            Self::ResourceRefused(self.into())
        } else if said.contains("offline") || said.contains("scope") && !matches!(self, Self::Denied { .. }) {
            Self::ScopeRefused(self.into())
        } else if said.contains("redirect") {
            Self::RedirectRefused(self.into(), redirect_uri.to_owned())
        } else if is_own_client && self.blames_client() {
            Self::ClientRefused(self.into())
        } else {
            self
        }
    }

    fn provider_words(&self) -> String {
        match self {
            Self::Denied { detail, .. } => detail.clone(),
            Self::Refused { error, detail, .. } => format!("{error}{detail}"),
            Self::NoToken(refusal) => refusal.cause.split_once(": ").unwrap_or_default().1.to_owned(),
            _ => String::new(),
        }
    }

    /// Whether a new registration could mend it.
    pub(super) fn blames_client(&self) -> bool {
        match self {
            Self::Refused { error, .. } => {
                matches!(&**error, "invalid_client" | "unauthorized_client" | "invalid_scope")
            }
            Self::NoToken(refusal) => refusal.kind == Refused::Client,
            Self::ScopeRefused(inner) | Self::RedirectRefused(inner, _) => inner.blames_client(),
            _ => false,
        }
    }

    /// Whether Settings should go on showing it. What the person did or left undone needs no explaining.
    pub(super) fn blocks(&self) -> bool {
        use SignInError::*;
        !matches!(self, NotOffered | NotAskedFor | TimedOut | Denied { .. } | NoCode { .. } | File(..) | Keyring(_))
    }

    pub(super) fn setting(&self) -> Option<SignInSetting> {
        let whole = |text: &String| Some(text.clone()).filter(|text| *text == name(text));
        Some(match self {
            Self::PkceNotListed { .. } => SignInSetting::AssumePkce,
            Self::OtherIssuer { stated, .. } | Self::WrongIssuer { sibling: Some(stated), .. } => {
                SignInSetting::Issuer { issuer: whole(stated)? }
            }
            Self::OtherResource(stated) => SignInSetting::Resource { resource: whole(stated)? },
            Self::ResourceRefused(_) => SignInSetting::NoResource,
            _ => return None,
        })
    }

    /// For a request that could get no token because of this.
    pub(super) fn into_fault(self) -> Fault {
        Fault::Credentials(self.to_string())
    }
}
