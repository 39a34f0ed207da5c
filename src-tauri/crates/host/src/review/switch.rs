//! "Stop reviewing this tool", and its undo. A refusal leaves the settings as they were.

use serde_json::{Map, Value, json};

use super::setting::{EVERY_TOOL, Reviews, UnfitReview, set};
use crate::api::ReviewSetting;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum SwitchError {
    #[error("Fix mcp.json first. {0}")]
    Unfit(#[from] UnfitReview),
    #[error(
        "This tool is named \"*\", which in mcp.json stands for all tools, so it cannot have a setting of its own."
    )]
    NamedLikeEveryTool,
    #[error("Reviews of this tool are already off. This call was waiting before that.")]
    AlreadyOff,
    #[error("This tool's review setting has changed since, so it was left as it is. See Settings > AI apps.")]
    ChangedSince,
}

/// Gives the setting that it replaced.
pub(crate) fn stop(settings: &mut Map<String, Value>, tool: &str) -> Result<ReviewSetting, SwitchError> {
    if tool == EVERY_TOOL {
        return Err(SwitchError::NamedLikeEveryTool);
    }
    let replaced = own_setting(settings, tool)?;
    if replaced == ReviewSetting::Never {
        return Err(SwitchError::AlreadyOff);
    }
    set(settings, tool, &ReviewSetting::Never);
    Ok(replaced)
}

pub(crate) fn resume(
    settings: &mut Map<String, Value>,
    tool: &str,
    replaced: ReviewSetting,
) -> Result<(), SwitchError> {
    if own_setting(settings, tool)? != ReviewSetting::Never {
        return Err(SwitchError::ChangedSince);
    }
    set(settings, tool, &replaced);
    Ok(())
}

fn own_setting(settings: &Map<String, Value>, tool: &str) -> Result<ReviewSetting, UnfitReview> {
    Ok(Reviews::of(&json!({ "review": settings.get("review") }))?.setting(tool))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reviewing(review: Value) -> Map<String, Value> {
        Map::from_iter([("review".to_owned(), review)])
    }

    #[test]
    fn stopping_wins_over_every_other_reason_and_leaves_other_tools_alone() {
        let mut settings = reviewing(json!(true));
        stop(&mut settings, "send").unwrap();
        let reviews = Reviews::of(&settings.into()).unwrap();
        let schema = json!({ "properties": { "to": { "x-review": true } } });
        let send = json!({ "name": "send", "inputSchema": schema, "annotations": { "destructiveHint": true } });
        assert_eq!(reviews.plan(&send), None);
        assert_eq!(reviews.plan(&json!({ "name": "other" })), Some(Vec::new()));
    }

    #[test]
    fn a_refusal_changes_nothing() {
        for (review, tool, refusal) in [
            (json!("yes"), "send", SwitchError::Unfit(UnfitReview::NotAnObject)),
            (json!(true), "*", SwitchError::NamedLikeEveryTool),
            (json!({ "send": false }), "send", SwitchError::AlreadyOff),
        ] {
            let mut settings = reviewing(review.clone());
            assert_eq!(stop(&mut settings, tool), Err(refusal));
            assert_eq!(settings, reviewing(review));
        }
        let mut settings = reviewing(json!({ "send": ["to"] }));
        assert_eq!(resume(&mut settings, "send", ReviewSetting::Default), Err(SwitchError::ChangedSince));
        assert_eq!(settings, reviewing(json!({ "send": ["to"] })));
    }
}
