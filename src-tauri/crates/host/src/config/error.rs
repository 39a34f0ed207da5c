//! What is wrong with one server's settings in `mcp.json`.

use serde_json::Value;

use crate::api::Protocol;
use crate::review::UnfitReview;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum EntryError {
    /// A key, and what its value has to be.
    #[error("\"{0}\" must be {1}.")]
    MustBe(&'static str, &'static str),
    #[error("The entry must be an object with a \"command\" or a \"url\".")]
    NotAnObject,
    #[error("The entry needs a \"command\" or a \"url\".")]
    NoAddress,
    #[error("The entry has both a \"command\" and a \"url\". Keep one.")]
    TwoAddresses,
    /// Such as `"a" twice in "env"`.
    #[error("The entry has {0}. Remove one.")]
    Repeats(String),
    #[error("\"protocol\" is {0}. Use {choices}.", choices = Protocol::CHOICES)]
    Protocol(Value),
    #[error("\"protocol\" is {0}. For a wrapped server, use \"auto\", \"2025-11-25\" or \"2026-07-28\".")]
    WrappedProtocol(Value),
    #[error("\"type\": \"sse\" does not exist in the protocol 2026-07-28. Remove one of the two.")]
    OldSseIn2026,
    #[error("The timeout must be a number of seconds, without quotes.")]
    QuotedTimeout,
    #[error("The timeout must be a number of seconds above 0.")]
    Timeout,
    #[error("\"args\" must be a list of strings. Put its item {0} in quotes.")]
    Argument(usize),
    #[error("A name in \"env\" is empty or holds a =. Write each as \"NAME\": \"value\".")]
    VariableName,
    #[error("\"headers\" has \"{0}\" twice, since upper and lower case are the same there. Remove one.")]
    HeaderTwice(String),
    #[error("\"{name}\" in \"{key}\" must be a string, in quotes.")]
    Unquoted { key: &'static str, name: String },
    #[error("\"clientSecret\" needs a \"clientId\" beside it.")]
    SecretWithoutClient,
    #[error("\"params\" cannot hold \"{0}\", which Midcall sets itself.")]
    OwnParam(String),
    #[error("There is no setting \"{0}\". Use \"review\", \"memory\" or \"protocol\".")]
    UnknownSetting(String),
    #[error("\"memory\" is {0}. Use true or false, without quotes.")]
    Memory(Value),
    #[error(transparent)]
    Review(#[from] UnfitReview),
}

impl From<EntryError> for midcall_import::ImportError {
    fn from(error: EntryError) -> Self {
        error.to_string().into()
    }
}
