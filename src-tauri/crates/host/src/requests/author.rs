//! What a server's author asks for.

use crate::api::{AuthorReply, AuthorRequest, FileChoice};
use crate::servers::watching;
use crate::{Host, Result};

impl Host {
    pub(super) async fn for_author(&self, request: AuthorRequest) -> Result<AuthorReply> {
        match request {
            AuthorRequest::ReadServerLog { server, after } => {
                let page = self.in_activity(move |activity| Ok(activity.read_server_log(&server, after))).await?;
                Ok(AuthorReply::ReadServerLog(page))
            }
            AuthorRequest::WatchServer { server, enabled } => {
                self.servers.set_key(server, watching::SWITCH, enabled).await.map(|()| AuthorReply::Done)
            }
            AuthorRequest::ChooseWatchedFolder { server } => {
                let title = format!("Choose the folder with the code of {}", midcall_form::visible(&server));
                let chosen = self.panels.choose(FileChoice { title, directory: true, ..FileChoice::default() }).await?;
                if !chosen.is_empty() {
                    self.servers.set_key(server, watching::PATHS, chosen).await?;
                }
                Ok(AuthorReply::Done)
            }
            AuthorRequest::ClearServerLog { server } => {
                self.activity.clear_server_logs(|name| name == server);
                Ok(AuthorReply::Done)
            }
        }
    }
}
