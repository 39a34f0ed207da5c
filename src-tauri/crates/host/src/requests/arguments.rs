//! An item's arguments, until its call starts.

use std::sync::Arc;

use midcall_form::{Draft, FieldCheck, Input};
use serde_json::{Map, Value};

use crate::api::{ArgumentsReply, ArgumentsRequest, ItemKind, Reply, Target};
use crate::calls::{complete, raw_arguments};
use crate::servers::Item;
use crate::{ErrorCode, Host, HostError, Result};

impl Host {
    pub(super) fn item(&self, target: &Target) -> Result<Arc<Item>> {
        let gone = || HostError::new(ErrorCode::Gone, format!("{} no longer offers {}.", target.server, target.name));
        self.servers.get(&target.server)?.item(target.kind, &target.name).ok_or_else(gone)
    }

    /// Fails if a draft's indexes point to other fields than the item now has.
    fn item_on_screen(&self, target: &Target) -> Result<Arc<Item>> {
        let item = self.item(target)?;
        if !self.argument_drafts.is_current(target, item.form()) {
            let advice = "The server changed this tool's arguments. Open it again to see them.";
            return Err(HostError::new(ErrorCode::Gone, advice));
        }
        Ok(item)
    }

    pub(super) fn open_arguments(&self, target: &Target) -> Result<Reply> {
        let item = self.item(target)?;
        let (draft, json) = self.argument_drafts.open(target, item.form());
        Ok(Reply::OpenArguments { form: (**item.form().model()).clone(), draft, json })
    }

    pub(super) fn edit_argument(&self, target: &Target, field: usize, input: &Input) -> Result<FieldCheck> {
        match self.argument_drafts.edit(target, field, input) {
            Some(check) => Ok(check),
            None => Ok(self.item(target)?.form().check_input(field, input)),
        }
    }

    pub(super) fn arguments(&self, target: &Target, draft: &Draft) -> Result<Map<String, Value>> {
        // A result can link to a resource that is not listed.
        if target.kind == ItemKind::Resource {
            return Ok(Map::new());
        }
        let arguments = self.item_on_screen(target)?.form().answer(draft).map_err(HostError::in_fields)?;
        self.argument_drafts.forget_secrets(target);
        Ok(arguments)
    }

    pub(super) async fn handle_arguments(&self, target: Target, request: ArgumentsRequest) -> Result<ArgumentsReply> {
        let drafts = &self.argument_drafts;
        Ok(match request {
            ArgumentsRequest::ShowJson { draft } => {
                let text = raw_arguments::from_draft(self.item_on_screen(&target)?.form(), &draft)?;
                drafts.set_json(&target, Some(text.clone()));
                ArgumentsReply::ShowJson(text)
            }
            ArgumentsRequest::EditJson { text } => {
                drafts.set_json(&target, Some(text.clone()));
                ArgumentsReply::EditJson(raw_arguments::check(self.item(&target)?.form(), &text))
            }
            ArgumentsRequest::ShowForm { text } => {
                drafts.show_form(&target, raw_arguments::to_draft(self.item_on_screen(&target)?.form(), &text)?);
                ArgumentsReply::Done
            }
            ArgumentsRequest::DiscardJson => {
                drafts.set_json(&target, None);
                ArgumentsReply::Done
            }
            ArgumentsRequest::StartWithJson { text } => {
                let arguments = raw_arguments::read(&text)?;
                drafts.forget_secrets(&target);
                ArgumentsReply::StartWithJson(self.start_call(target, arguments)?)
            }
            ArgumentsRequest::Complete { field, draft } => {
                let item = self.item_on_screen(&target)?;
                let Some(connection) = self.servers.get(&target.server)?.current_connection() else {
                    return Ok(ArgumentsReply::Complete(Default::default()));
                };
                ArgumentsReply::Complete(complete(&connection, &target, item.form(), field, &draft).await?)
            }
        })
    }
}
