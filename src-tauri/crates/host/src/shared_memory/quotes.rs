//! Searches what other agents know, for a form and for the chat. No known secret goes out, or comes back.

use std::time::Duration;

use futures::future::join_all;
use midcall_credentials::{mentions_secret, words};
use midcall_form::visible;
use tokio::time::timeout;

use super::SharedMemory;
use crate::Result;
use crate::api::{FieldQuotes, QuestionId, Recollection};
use crate::secrets::without_tokens;
use crate::text::shorten;

const MOST_UNDER_A_FIELD: usize = 3;
/// After this the person has moved on.
const PATIENCE: Duration = Duration::from_secs(15);
/// These three are in characters. A search must fit the smallest embedding model.
const LONGEST_SEARCH: usize = 400;
const LONGEST_QUOTE: usize = 500;
const LONGEST_SOURCE: usize = 60;

impl SharedMemory {
    /// Whether [`Self::search`] has anywhere to go.
    pub(crate) fn can_search(&self) -> bool {
        self.service.get().is_some() && matches!(*self.servers.shared_memory.borrow(), Ok(Some(_)))
    }

    /// Each is one line of plain text.
    pub(crate) async fn search(&self, text: &str, limit: usize) -> Result<Vec<Recollection>> {
        let found = self.service()?.search(&shorten(&self.hide(text), LONGEST_SEARCH), limit).await?;
        let line = |text: &str, limit: usize| {
            let parts: Vec<&str> = text.split_whitespace().collect();
            visible(&shorten(&self.hide(&parts.join(" ")), limit)).into_owned()
        };
        let quote = |Recollection { text, source }: Recollection| Recollection {
            text: line(&text, LONGEST_QUOTE),
            source: source.map(|source| line(&source, LONGEST_SOURCE)),
        };
        // No mask knows the value in "the wifi password is …".
        Ok(found.into_iter().filter(|it| !mentions_secret(&words(&it.text))).map(quote).collect())
    }

    pub(super) async fn quotes(&self, id: QuestionId) -> Vec<FieldQuotes> {
        let Some((searches, found)) = self.questions.searches(id) else { return Vec::new() };
        found.get_or_init(|| self.search_all(searches)).await.clone()
    }

    async fn search_all(&self, searches: Vec<(usize, String)>) -> Vec<FieldQuotes> {
        let outcomes = searches.iter().map(|(_, text)| timeout(PATIENCE, self.search(text, MOST_UNDER_A_FIELD)));
        let (mut all, mut failure) = (Vec::new(), None);
        for ((field, _), outcome) in searches.iter().zip(join_all(outcomes).await) {
            match outcome {
                Ok(Ok(quotes)) if quotes.is_empty() => {}
                Ok(Ok(quotes)) => all.push(FieldQuotes { field: *field, quotes }),
                Ok(Err(error)) => failure = Some(error.message),
                Err(_) => failure = Some("The memory service took too long.".to_owned()),
            }
        }
        if let Some(failure) = failure {
            log::warn!("A search for quotes failed. {failure}");
        }
        all
    }

    fn hide(&self, text: &str) -> String {
        without_tokens(&self.activity.masks().iter().fold(text.to_owned(), |text, mask| mask.apply(&text)))
    }
}
