//! Takes a page out of what its server replied to `resources/read`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use midcall_form::visible;
use serde_json::Value;

use super::policy::Domains;
use crate::mcp_apps::MIME_TYPE;
use crate::text::shorten;
use crate::{ErrorCode, HostError, Result};

const LARGEST_PAGE: usize = 16 * 1024 * 1024;
const LONGEST_QUOTE: usize = 80;

pub(super) struct Page {
    pub(super) html: String,
    pub(super) domains: Domains,
}

impl Page {
    /// `listed` is the resource as the server lists it, which may declare the domains in place of the contents.
    pub(super) fn read(result: &Value, listed: &Value) -> Result<Self> {
        let unfit = |what: &str| HostError::new(ErrorCode::Invalid, format!("Its page {what}."));
        let all = result["contents"].as_array().filter(|all| !all.is_empty()).ok_or_else(|| unfit("is empty"))?;
        let Some(contents) = all.iter().find(|contents| is_page(contents)) else {
            let given = shorten(all[0]["mimeType"].as_str().unwrap_or_default(), LONGEST_QUOTE);
            return Err(unfit(&format!("has the type “{}”, and needs “{MIME_TYPE}”", visible(&given))));
        };
        let html = match (contents["text"].as_str(), contents["blob"].as_str()) {
            (Some(text), _) => text.to_owned(),
            (None, Some(blob)) => {
                let bytes = STANDARD.decode(blob).map_err(|_| unfit("is a blob that is not base64"))?;
                String::from_utf8(bytes).map_err(|_| unfit("is not UTF-8"))?
            }
            (None, None) => return Err(unfit("has neither text nor a blob")),
        };
        if html.len() > LARGEST_PAGE {
            return Err(unfit("is over 16 MiB"));
        }
        let declaring = if contents["_meta"]["ui"].is_object() { contents } else { listed };
        Ok(Self { html, domains: Domains::read(&declaring["_meta"]["ui"]["csp"])? })
    }
}

fn is_page(contents: &Value) -> bool {
    contents["mimeType"].as_str().is_some_and(|kind| kind.replace([' ', '"'], "").eq_ignore_ascii_case(MIME_TYPE))
}
