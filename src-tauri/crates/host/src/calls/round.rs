//! The questions that a server returns in place of a result, and their answers for the retry.

use std::sync::Arc;

use futures::future::{select_all, try_join_all};
use serde_json::{Map, Value};
use url::Url;

use crate::connection::Inbox;
use crate::questions::{Asker, Kind, Pending, Question, Response, WAITING_PER_SERVER};

struct Asked {
    key: String,
    pending: Pending,
    response: Option<Response>,
}

pub(super) struct Round {
    asker: Asker,
    inbox: Arc<Inbox>,
    asked: Vec<Asked>,
    state: Option<Value>,
    /// The pages that the person opened in this call. None of them opens again by itself.
    opened: Vec<Url>,
}

impl Round {
    pub(super) fn new(asker: Asker, inbox: Arc<Inbox>) -> Self {
        Self { asker, inbox, asked: Vec::new(), state: None, opened: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.asked.is_empty()
    }

    pub(super) fn has_answers(&self) -> bool {
        self.asked.iter().any(|asked| asked.response.as_ref().is_some_and(Response::accepts))
    }

    pub(super) fn delivered(&mut self) {
        self.asked.iter_mut().filter(|asked| asked.response.is_some()).for_each(|asked| asked.pending.delivered());
    }

    /// Replaces the last round with the one in an `input_required` result.
    pub(super) fn begin(&mut self, result: &Value) -> Result<(), String> {
        self.delivered();
        self.state = result.get("requestState").filter(|state| !state.is_null()).cloned();
        self.check_count(result["inputRequests"].as_object().map_or(0, Map::len))?;
        let requests = self.read_all(result["inputRequests"].as_object().into_iter().flatten())?;
        if requests.is_empty() && self.state.is_none() {
            return Err("The server said that it needs input, but sent neither a question nor a state.".into());
        }
        self.asked = self.ask_all(requests)?;
        Ok(())
    }

    /// Brings a task's open questions in line with `requests`, which the server repeats until they are answered.
    pub(super) fn keep_to(&mut self, requests: &Map<String, Value>) -> Result<(), String> {
        self.check_count(requests.len())?;
        self.asked
            .retain(|asked| requests.contains_key(&asked.key) || matches!(asked.response, Some(Response::Opened)));
        let is_new = |key: &String| self.asked.iter().all(|asked| asked.key != *key);
        for (key, request) in self.read_all(requests.iter().filter(|(key, _)| is_new(key)))? {
            let pending = self.inbox.questions.ask(&self.asker, request, false).map_err(refused)?;
            self.asked.push(Asked { key, pending, response: None });
        }
        Ok(())
    }

    /// Waits until every question has an answer.
    pub(super) async fn gather(&mut self) {
        while self.asked.iter().any(|asked| asked.response.is_none()) {
            self.next_answer().await;
        }
    }

    /// The key and result of the next question to be answered. Safe to cancel.
    pub(super) async fn next_answer(&mut self) -> (String, Value) {
        let open = self.asked.iter_mut().filter(|asked| asked.response.is_none());
        let waits: Vec<_> = open.map(|asked| Box::pin(async { (asked.pending.response().await, asked) })).collect();
        if waits.is_empty() {
            return std::future::pending().await;
        }
        let ((response, asked), ..) = select_all(waits).await;
        if let (Response::Opened, Some(link)) = (&response, asked.pending.link()) {
            self.opened.push(link.url.clone());
        }
        (asked.key.clone(), asked.response.insert(response).to_result())
    }

    /// Puts the accepted questions back with their answers, and waits for them.
    pub(super) async fn ask_again(&mut self, reason: &str) {
        self.reopen(reason, |asked| asked.response.as_ref().is_some_and(Response::accepts));
        self.gather().await;
    }

    pub(super) fn ask_one_again(&mut self, key: &str, reason: &str) {
        self.reopen(reason, |asked| asked.key == key);
    }

    fn reopen(&mut self, reason: &str, which: impl Fn(&Asked) -> bool) {
        for asked in self.asked.iter_mut().filter(|asked| which(asked)) {
            asked.response = None;
            asked.pending.ask_again(reason);
        }
    }

    /// Error -32042: the call can be retried once the person is done on each of these pages.
    pub(super) async fn visit_links(&mut self, elicitations: &Value) -> Result<(), String> {
        self.check_count(elicitations.as_array().map_or(0, Vec::len))?;
        let mut requests = Vec::new();
        for params in elicitations.as_array().into_iter().flatten() {
            let request = self.inbox.questions.read(&self.asker, params).map_err(refused)?;
            if !matches!(request.kind, Kind::Link(_)) {
                return Err("The server's error -32042 holds a question that is not a link.".into());
            }
            requests.push((String::new(), request));
        }
        let answered = std::mem::take(&mut self.asked);
        let links = self.ask_all(requests)?;
        self.asked = answered;

        let visits = links.into_iter().map(|asked| visit(asked.pending, &self.inbox, &self.opened));
        let visits = visits
            .map(|visit| async { visit.await.ok_or("The tool needs a page to be opened first, and it was not.") });
        let visited = try_join_all(visits).await?;
        self.opened.extend(visited);
        Ok(())
    }

    /// The original params with this round's answers and state.
    pub(super) fn attach_to(&self, params: &Value) -> Value {
        let mut params = params.clone();
        if !self.asked.is_empty() {
            let answers =
                self.asked.iter().filter_map(|asked| Some((asked.key.clone(), asked.response.as_ref()?.to_result())));
            params["inputResponses"] = answers.collect();
        }
        if let Some(state) = &self.state {
            params["requestState"] = state.clone();
        }
        params
    }

    /// Comes before reading, which takes time and memory for each question.
    fn check_count(&self, count: usize) -> Result<(), String> {
        if count <= WAITING_PER_SERVER {
            return Ok(());
        }
        let reason = format!("The server asked {count} questions at once. The limit is 1,000.");
        Err(refused(self.inbox.questions.refuse(&self.asker, "", reason)))
    }

    /// All are read before any is asked, so that nobody fills in a round that cannot be sent.
    fn read_all<'a>(
        &self,
        requests: impl Iterator<Item = (&'a String, &'a Value)>,
    ) -> Result<Vec<(String, Question)>, String> {
        requests
            .map(|(key, request)| match request["method"].as_str() {
                Some("elicitation/create") => {
                    Ok((key.clone(), self.inbox.questions.read(&self.asker, &request["params"]).map_err(refused)?))
                }
                _ => Err(format!("The server asked for {}, which Midcall does not offer.", request["method"])),
            })
            .collect()
    }

    /// A link that comes back keeps its waiting dialog, if that is still up.
    fn ask_all(&mut self, requests: Vec<(String, Question)>) -> Result<Vec<Asked>, String> {
        let mut earlier = std::mem::take(&mut self.asked);
        let mut asked = Vec::new();
        for (key, request) in requests {
            let url = match &request.kind {
                Kind::Link(link) => Some(&link.url),
                _ => None,
            };
            let still_up = earlier.iter().position(|earlier| {
                matches!(earlier.response, Some(Response::Opened))
                    && earlier.pending.link().map(|link| &link.url) == url
            });
            let opened = url.is_some_and(|url| self.opened.contains(url));
            let pending = match still_up {
                Some(index) => earlier.remove(index).pending,
                None => self.inbox.questions.ask(&self.asker, request, opened).map_err(refused)?,
            };
            asked.push(Asked { key, pending, response: None });
        }
        Ok(asked)
    }
}

/// The page's URL once the person is done there, or `None` if they backed out.
async fn visit(mut pending: Pending, inbox: &Inbox, opened: &[Url]) -> Option<Url> {
    let link = pending.link()?;
    let (url, id) = (link.url.clone(), link.elicitation_id.clone());
    if !opened.contains(&url) && !pending.response().await.accepts() {
        return None;
    }
    tokio::select! {
        response = pending.response() => response.accepts().then_some(url),
        () = inbox.link_completed(id.as_deref()) => Some(url),
    }
}

fn refused(reason: String) -> String {
    format!("Midcall refused the server's question. {reason}")
}
