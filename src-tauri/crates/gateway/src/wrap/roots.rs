//! An AI app that starts its servers outside any project may still name one, in its roots.

use std::path::PathBuf;

use midcall_host::ai_app::is_project;
use midcall_host::wrapped::Report;
use serde_json::Value;
use url::Url;

use super::state::State;

impl State {
    /// Looks at a line from the client, and leaves it as it is.
    pub(super) fn follow_roots(&mut self, line: &str) {
        if self.has_own_project || !line.contains("\"roots\"") || !line.contains("file:") {
            return;
        }
        let frame = super::json::value(line);
        let in_round = frame["params"]["inputResponses"].as_object().into_iter().flat_map(|replies| replies.values());
        let Some(roots) = [&frame["result"]].into_iter().chain(in_round).find_map(|reply| reply["roots"].as_array())
        else {
            return;
        };
        let project = roots.iter().filter_map(folder_of).find(|folder| is_project(folder));
        if project != self.server.project {
            self.server.project.clone_from(&project);
            self.outbox.push(Report::Project(project));
        }
    }
}

fn folder_of(root: &Value) -> Option<PathBuf> {
    let folder = Url::parse(root["uri"].as_str()?).ok()?.to_file_path().ok()?;
    Some(folder.components().collect::<PathBuf>().to_string_lossy().into_owned().into())
}
