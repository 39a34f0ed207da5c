//! Switches a tool's reviews off from one of its reviews, and on again.

use serde_json::{Map, Value};

use crate::api::{QuestionId, ReviewSetting};
use crate::config::{chat_tools, entry_mut};
use crate::questions::ReviewedTool;
use crate::review::{self, SwitchError};
use crate::{ErrorCode, Host, HostError, Result};

impl Host {
    pub(super) async fn stop_reviewing(&self, id: QuestionId) -> Result<()> {
        let tool = self.questions.reviewed_tool(id)?;
        let replaced = match tool.provider.clone() {
            Some(provider) => {
                self.change_settings_of(&tool, move |entry, name| chat_tools::allow(entry, &provider, name, true))
                    .await?;
                ReviewSetting::Default
            }
            None => self.change_settings_of(&tool, review::stop).await?.map_err(refusal)?,
        };
        self.questions.set_replaced_review(id, Some(replaced));
        Ok(())
    }

    pub(super) async fn resume_reviewing(&self, id: QuestionId) -> Result<()> {
        let tool = self.questions.reviewed_tool(id)?;
        let Some(replaced) = tool.replaced.clone() else { return Ok(()) };
        let provider = tool.provider.clone();
        let resume = move |settings: &mut Map<String, Value>, name: &str| {
            let Some(provider) = provider else { return review::resume(settings, name, replaced) };
            chat_tools::allow(settings, &provider, name, false);
            Ok(())
        };
        let outcome = self.change_settings_of(&tool, resume).await?;
        if matches!(outcome, Ok(()) | Err(SwitchError::ChangedSince)) {
            self.questions.set_replaced_review(id, None);
        }
        outcome.map_err(refusal)
    }

    /// `change` gets the server's settings and the tool's name. An entry and a wrapped server may share a name.
    async fn change_settings_of<T: Send + 'static>(
        &self,
        tool: &ReviewedTool,
        change: impl FnOnce(&mut Map<String, Value>, &str) -> T + Send + 'static,
    ) -> Result<T> {
        let (server, name) = (tool.server.clone(), tool.name.clone());
        if tool.is_wrapped {
            return self.wrappers.change_settings(server, move |settings| change(settings, &name)).await;
        }
        self.servers
            .change_config(move |file| file.edit(|entries| Ok(change(entry_mut(entries, &server)?, &name))))
            .await
    }
}

fn refusal(cause: SwitchError) -> HostError {
    HostError::new(ErrorCode::Config, cause.to_string())
}
