//! What a server's author asks for.

use crate::api::{AuthorReply, AuthorRequest};
use crate::{Host, Result};

impl Host {
    pub(super) async fn for_author(&self, request: AuthorRequest) -> Result<AuthorReply> {
        match request {
            AuthorRequest::ReadServerLog { server, after } => {
                let page = self.in_activity(move |activity| Ok(activity.read_server_log(&server, after))).await?;
                Ok(AuthorReply::ReadServerLog(page))
            }
            AuthorRequest::ClearServerLog { server } => {
                self.activity.clear_server_logs(|name| name == server);
                Ok(AuthorReply::Done)
            }
        }
    }
}
