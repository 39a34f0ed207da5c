//! Which of an AI app's calls stop for the person first, and what its model hears afterwards. It needs no host.

mod marks;
mod note;
mod setting;
mod switch;

use serde_json::Value;

pub use self::note::{Edits, declined, declined_sentence, make_room_for_note};
pub(crate) use self::setting::set;
pub use self::setting::{Reviews, UnfitReview};
pub(crate) use self::switch::{SwitchError, resume, stop};
use crate::api::{MarkedArgument, ReviewSetting};

/// Each plan is the arguments to show first, or `None` for no review. `tool` is as its server listed it.
impl Reviews {
    /// What the person set, or else what the server marked.
    pub fn marked(&self, tool: &Value) -> Option<Vec<MarkedArgument>> {
        resolve(self.chosen_for(tool), || marks::of(&tool["inputSchema"]))
    }

    /// Also reviews a destructive tool that nobody said anything about.
    pub fn plan(&self, tool: &Value) -> Option<Vec<MarkedArgument>> {
        resolve(self.chosen_for(tool), || unchosen(tool))
    }

    /// The plan if the tool had no key of its own.
    pub(crate) fn default_plan(&self, tool: &Value) -> Option<Vec<MarkedArgument>> {
        resolve(self.for_every_tool(), || unchosen(tool))
    }

    /// The same for a wrapped tool, whose app asks about a destructive one itself.
    pub(crate) fn default_marks(&self, tool: &Value) -> Option<Vec<MarkedArgument>> {
        resolve(self.for_every_tool(), || marks::of(&tool["inputSchema"]))
    }

    fn chosen_for(&self, tool: &Value) -> ReviewSetting {
        match self.setting(tool["name"].as_str().unwrap_or_default()) {
            ReviewSetting::Default => self.for_every_tool(),
            own => own,
        }
    }
}

pub(crate) fn is_destructive(tool: &Value) -> bool {
    tool["annotations"]["destructiveHint"] == true
}

fn unchosen(tool: &Value) -> Option<Vec<MarkedArgument>> {
    match marks::of(&tool["inputSchema"]) {
        None if is_destructive(tool) => Some(Vec::new()),
        marked => marked,
    }
}

fn resolve(
    setting: ReviewSetting,
    default: impl FnOnce() -> Option<Vec<MarkedArgument>>,
) -> Option<Vec<MarkedArgument>> {
    match setting {
        ReviewSetting::Default => default(),
        ReviewSetting::Never => None,
        ReviewSetting::Always { first } => Some(first),
    }
}
