//! The questions that a server returns in place of a result, and their answers for the retry.

use futures::future::{select_all, try_join_all};
use serde_json::{Map, Value};
use url::Url;

use super::{Asker, Kind, Miss, Pending, Proof, Question, Questions, Response, RoundError};

struct Asked {
    key: String,
    pending: Pending,
    response: Option<Response>,
}

pub(crate) struct Round {
    asker: Asker,
    questions: Questions,
    asked: Vec<Asked>,
    state: Option<Value>,
    /// The pages that the person opened in this call. None of them opens again by itself.
    opened: Vec<Url>,
    /// The server has this round's answers, though it may want the request once more.
    is_received: bool,
}

impl Round {
    pub(crate) fn new(asker: Asker, questions: Questions) -> Self {
        Self { asker, questions, asked: Vec::new(), state: None, opened: Vec::new(), is_received: false }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.asked.is_empty()
    }

    /// Replaces the last round with the one in an `input_required` result.
    pub(crate) fn begin(&mut self, result: &Value) -> Result<(), RoundError> {
        self.state = result.get("requestState").filter(|state| !state.is_null()).cloned();
        self.questions.check_count(&self.asker, result["inputRequests"].as_object().map_or(0, Map::len))?;
        let requests = self.read_all(result["inputRequests"].as_object().into_iter().flatten())?;
        if requests.is_empty() && self.state.is_none() {
            return Err(RoundError::Empty);
        }
        self.asked = self.ask_all(requests)?;
        self.is_received = false;
        Ok(())
    }

    /// Waits until every question has an answer.
    pub(crate) async fn gather(&mut self) {
        while self.asked.iter().any(|asked| asked.response.is_none()) {
            self.next_answer().await;
        }
    }

    /// The original params with this round's answers and state.
    pub(crate) fn attach_to(&self, params: &Value) -> Value {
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

    fn on_board(&self) -> impl Iterator<Item = &Pending> {
        let answered = if self.is_received { &[] } else { &self.asked[..] };
        answered.iter().filter(|asked| asked.response.is_some()).map(|asked| &asked.pending)
    }

    /// Call it just before the request leaves. If it says no, the run has ended, and nothing may be sent.
    #[must_use]
    pub(crate) fn sending(&self) -> bool {
        self.on_board().all(|pending| pending.sending(Proof::Reply))
    }

    /// The request failed, and Midcall will send it again by itself.
    pub(crate) fn hold(&self, miss: &Miss) {
        self.on_board().for_each(|pending| pending.hold(miss));
    }

    /// The server has replied, be it with an error.
    pub(crate) fn received(&mut self) {
        self.on_board().for_each(Pending::received);
        self.is_received = true;
    }

    pub(crate) fn give_up(&self, miss: &Miss) {
        self.on_board().for_each(|pending| pending.give_up(miss));
    }

    /// Puts the whole round back, since it is one request. False if it held only refusals, which then end.
    pub(crate) fn bring_back(&mut self, miss: &Miss) -> bool {
        if self.is_received || !self.asked.iter().any(|asked| asked.response.as_ref().is_some_and(Response::accepts)) {
            self.give_up(miss);
            return false;
        }
        for asked in &mut self.asked {
            asked.response = None;
            asked.pending.bring_back(miss);
        }
        true
    }

    /// Brings a task's open questions in line with `requests`, which the server repeats until they are answered.
    pub(crate) fn keep_to(&mut self, requests: &Map<String, Value>) -> Result<(), RoundError> {
        self.questions.check_count(&self.asker, requests.len())?;
        self.asked
            .retain(|asked| requests.contains_key(&asked.key) || matches!(asked.response, Some(Response::Opened)));
        let is_new = |key: &String| self.asked.iter().all(|asked| asked.key != *key);
        for (key, request) in self.read_all(requests.iter().filter(|(key, _)| is_new(key)))? {
            let pending = self.questions.ask(&self.asker, request)?;
            self.asked.push(Asked { key, pending, response: None });
        }
        Ok(())
    }

    /// The next question to be answered. In a task, each is sent by itself. Safe to cancel.
    pub(crate) async fn next_answer(&mut self) -> Answered<'_> {
        let open = self.asked.iter_mut().filter(|asked| asked.response.is_none());
        let waits: Vec<_> = open.map(|asked| Box::pin(async { (asked.pending.response().await, asked) })).collect();
        if waits.is_empty() {
            return std::future::pending().await;
        }
        let ((response, asked), ..) = select_all(waits).await;
        if let (Response::Opened, Some(link)) = (&response, asked.pending.link()) {
            self.opened.push(link.url.clone());
        }
        let result = asked.response.insert(response).to_result();
        Answered { result, asked }
    }

    /// Error -32042: the call can be retried once the person is done on each of these pages. `completed` returns when
    /// the server says so of the link with that id.
    pub(crate) async fn visit_links<F: Future<Output = ()>>(
        &mut self,
        elicitations: &Value,
        completed: impl Fn(Option<String>) -> F,
    ) -> Result<(), RoundError> {
        self.questions.check_count(&self.asker, elicitations.as_array().map_or(0, Vec::len))?;
        let mut requests = Vec::new();
        for params in elicitations.as_array().into_iter().flatten() {
            let request = self.questions.read(&self.asker, params)?;
            if !matches!(request.kind, Kind::Link(_)) {
                return Err(RoundError::NotALink);
            }
            requests.push((String::new(), request));
        }
        let answered = std::mem::take(&mut self.asked);
        let links = self.ask_all(requests)?;
        self.asked = answered;

        let visits = links.into_iter().map(|asked| visit(asked.pending, &completed, &self.opened));
        let visits = visits.map(|visit| async { visit.await.ok_or(RoundError::PageNotOpened) });
        let visited = try_join_all(visits).await?;
        self.opened.extend(visited);
        Ok(())
    }

    /// All are read before any is asked, so that nobody fills in a round that cannot be sent.
    fn read_all<'a>(
        &self,
        requests: impl Iterator<Item = (&'a String, &'a Value)>,
    ) -> Result<Vec<(String, Question)>, RoundError> {
        requests
            .map(|(key, request)| match request["method"].as_str() {
                Some("elicitation/create") => Ok((key.clone(), self.questions.read(&self.asker, &request["params"])?)),
                _ => Err(RoundError::NotOffered(request["method"].clone())),
            })
            .collect()
    }

    /// A link that comes back keeps its waiting dialog, if that is still up.
    fn ask_all(&mut self, requests: Vec<(String, Question)>) -> Result<Vec<Asked>, RoundError> {
        let mut earlier = std::mem::take(&mut self.asked);
        let mut asked = Vec::new();
        for (key, mut request) in requests {
            let url = match &request.kind {
                Kind::Link(link) => Some(&link.url),
                _ => None,
            };
            let still_up = earlier.iter().position(|earlier| {
                url.is_some() && earlier.pending.link().map(|link| &link.url) == url && earlier.pending.wait_again()
            });
            request.is_opened = url.is_some_and(|url| self.opened.contains(url));
            let pending = match still_up {
                Some(index) => earlier.remove(index).pending,
                None => self.questions.ask(&self.asker, request)?,
            };
            asked.push(Asked { key, pending, response: None });
        }
        Ok(asked)
    }
}

/// One answer of a task.
pub(crate) struct Answered<'a> {
    result: Value,
    asked: &'a mut Asked,
}

impl Answered<'_> {
    pub(crate) fn input_responses(&self) -> Value {
        Map::from_iter([(self.asked.key.clone(), self.result.clone())]).into()
    }

    pub(crate) fn pending(&self) -> &Pending {
        &self.asked.pending
    }

    pub(crate) fn bring_back(self, miss: &Miss) {
        self.asked.response = None;
        self.asked.pending.bring_back(miss);
    }
}

/// The page's URL once the person is done there, or `None` if they backed out. No answer goes to the server.
async fn visit<F: Future<Output = ()>>(
    mut pending: Pending,
    completed: &impl Fn(Option<String>) -> F,
    opened: &[Url],
) -> Option<Url> {
    let link = pending.link()?;
    let (url, id) = (link.url.clone(), link.elicitation_id.clone());
    if !opened.contains(&url) {
        let consents = pending.response().await.accepts();
        pending.received();
        if !consents {
            return None;
        }
    }
    // Backing out of an opened page stops the call, so the only response left is Continue.
    tokio::select! {
        _ = pending.response() => {}
        () = completed(id) => {}
    }
    pending.fulfil();
    Some(url)
}
