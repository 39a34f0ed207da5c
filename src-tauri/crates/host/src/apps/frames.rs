//! The apps that are open. A frame's random name is the only way to its page, its server and its question, and it stops
//! working as soon as the person's permission no longer covers it.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::Apps;
use super::page::Page;
use super::policy::Domains;
use crate::api::{AppFrame, AppOpening, AppSubject, Attempt, ItemKind, Keep, QuestionId};
use crate::config::Identity;
use crate::mcp_apps::page_of;
use crate::panels::{PanelPage, read_result};
use crate::servers::{Lease, Server};
use crate::text::shorten;
use crate::{ErrorCode, HostError, Result};

const PRELUDE: &str = include_str!("prelude.js");
const WITHOUT_EVAL: &str = include_str!("without_eval.js");
/// A window that is loaded again closes none of its frames, so the oldest make room.
const MOST_FRAMES: usize = 100;
pub(super) const MOST_CALLS_AT_ONCE: usize = 16;
const LONGEST_FAULT: usize = 400;
/// A server that does one thing at a time cannot send a page while its tool waits for the answer.
const TO_READ_FOR_A_QUESTION: Duration = Duration::from_secs(10);
const HUNG: &str = "It stopped responding.";

/// Whose page a frame shows, and what for.
pub(super) struct Source {
    pub(super) server: String,
    identity: String,
    folder: Option<PathBuf>,
    uri: String,
    question: Option<(QuestionId, Attempt)>,
    in_prompt: bool,
}

pub(super) struct Frame {
    name: String,
    pub(super) source: Source,
    domains: Domains,
    dynamic_code: bool,
    /// Until it is served.
    html: Mutex<Option<String>>,
    is_loaded: AtomicBool,
    pub(super) calls: Semaphore,
    /// Keeps a process that was started for an AI app's folder running between the page's calls.
    _lease: Option<Arc<Lease>>,
}

#[derive(Default)]
pub(super) struct Frames {
    open: VecDeque<Arc<Frame>>,
    /// The servers whose tools' pages were open when the window hung. They would come back with it, and hang it again.
    hung: HashSet<String>,
}

impl Apps {
    /// A question whose page cannot be opened falls back to its form.
    pub(super) async fn open(&self, subject: AppSubject) -> Result<AppOpening> {
        let opening = self.try_to_open(&subject).await;
        if let (AppSubject::Question { id, .. }, Err(error)) = (subject, &opening) {
            self.questions.fail_page(id, shorten(&error.message, LONGEST_FAULT));
        }
        opening
    }

    async fn try_to_open(&self, subject: &AppSubject) -> Result<AppOpening> {
        self.read_consents().await?;
        let (source, about) = self.source_of(subject)?;
        let identity = self.identity_of(&source)?;
        if self.library.apps.about(&source.server, &source.identity).is_some_and(|consent| !consent.allowed) {
            return Ok(AppOpening::Refused);
        }
        let (server, lease) = self.server_of(&source)?;
        let patience = if source.question.is_some() { TO_READ_FOR_A_QUESTION } else { Duration::MAX };
        let read = self.calls.read_page(server.clone(), &source.uri, patience).await.ended.map_err(|failure| {
            HostError::new(ErrorCode::Connection, format!("Its page cannot be read. {}", failure.message))
        })?;
        let listed = server.item(ItemKind::Resource, &source.uri).map(|item| item.raw.clone()).unwrap_or_default();
        let Page { html, domains } = Page::read(&read, &listed)?;

        let consent = match self.library.apps.about(&source.server, &source.identity) {
            Some(consent) if !consent.allowed => return Ok(AppOpening::Refused),
            Some(consent) if domains.beyond(&consent.domains).is_empty() => consent,
            _ => return self.wish(&source.server, identity, domains).await.map(AppOpening::Consent),
        };
        let (name, dynamic_code) = (uuid::Uuid::new_v4().simple().to_string(), consent.dynamic_code);
        let url = format!("{}{name}", self.panels.base_url()?);
        let view = AppFrame { frame: name.clone(), url, identity: identity.digest, dynamic_code, subject: about };
        let (html, is_loaded) = (Mutex::new(Some(html)), AtomicBool::new(false));
        let calls = Semaphore::new(MOST_CALLS_AT_ONCE);
        let open = &mut self.frames.lock().open;
        if open.len() == MOST_FRAMES {
            open.pop_front();
        }
        open.push_back(Arc::new(Frame { name, source, domains, dynamic_code, html, is_loaded, calls, _lease: lease }));
        Ok(AppOpening::Frame(view))
    }

    /// Also gives what the page is about: the tool, or the question's params.
    fn source_of(&self, subject: &AppSubject) -> Result<(Source, Value)> {
        match subject {
            AppSubject::Question { id, in_prompt } => {
                let shown = self.questions.shown_page(*id).ok_or_else(closed)?;
                let source = Source {
                    server: shown.server,
                    identity: shown.request.identity,
                    folder: shown.folder,
                    uri: shown.request.uri,
                    question: Some((*id, shown.attempt)),
                    in_prompt: *in_prompt,
                };
                Ok((source, Value::clone(&shown.request.params)))
            }
            AppSubject::Tool { server, tool, identity, folder } => {
                if self.frames.lock().hung.contains(server) {
                    return Err(HostError::new(ErrorCode::Invalid, HUNG));
                }
                let own = self.servers.get(server)?;
                let missing = || HostError::new(ErrorCode::Gone, format!("{server} no longer has an app for {tool}."));
                let item = own.item(ItemKind::Tool, tool).ok_or_else(missing)?;
                let source = Source {
                    server: server.clone(),
                    identity: identity.clone().ok_or_else(missing)?,
                    folder: folder.as_ref().map(PathBuf::from),
                    uri: page_of(&item.raw).ok_or_else(missing)?.to_owned(),
                    question: None,
                    in_prompt: false,
                };
                Ok((source, Value::clone(&item.raw)))
            }
        }
    }

    fn identity_of(&self, source: &Source) -> Result<Identity> {
        own_identity(&*self.servers.get(&source.server)?, source)
    }

    /// The server as it runs now, which a restart replaces. Hold the lease for as long as it is used.
    pub(super) fn server_of(&self, source: &Source) -> Result<(Arc<Server>, Option<Arc<Lease>>)> {
        let own = self.servers.get(&source.server)?;
        own_identity(&own, source)?;
        let lease = source.folder.as_ref().map(|folder| self.servers.lease(&own, folder));
        Ok((lease.as_ref().map_or(own, |lease| lease.server.clone()), lease))
    }

    pub(super) fn live(&self, name: &str) -> Result<Arc<Frame>> {
        let frame = self.frames.lock().open.iter().find(|frame| frame.name == name).cloned().ok_or_else(closed)?;
        let Source { server, identity, question, .. } = &frame.source;
        let is_covered = self.library.apps.about(server, identity).is_some_and(|consent| {
            consent.allowed
                && consent.dynamic_code == frame.dynamic_code
                && frame.domains.beyond(&consent.domains).is_empty()
        });
        let is_shown = question.is_none_or(|(id, _)| self.questions.shown_page(id).is_some());
        if is_covered && is_shown && self.identity_of(&frame.source).is_ok() { Ok(frame) } else { Err(closed()) }
    }

    /// Content that does not fit the schema is refused with field errors.
    pub(super) fn answer(&self, frame: &str, result: &str) -> Result<()> {
        let no_question = || HostError::new(ErrorCode::Invalid, "This app was not asked anything.");
        let (id, attempt) = self.live(frame)?.source.question.ok_or_else(no_question)?;
        self.questions.answer(id, attempt, read_result(result)?, Keep::default())
    }

    pub(crate) fn question_in(&self, frame: &str) -> Result<Option<QuestionId>> {
        Ok(self.live(frame)?.source.question.map(|(id, _)| id))
    }

    /// Its calls go on, since stopping one halfway could leave its work half done.
    pub(super) fn close(&self, name: &str, fault: Option<String>) {
        let mut frames = self.frames.lock();
        let frame = frames.open.iter().position(|frame| frame.name == name).and_then(|at| frames.open.remove(at));
        drop(frames);
        if let (Some((id, _)), Some(fault)) = (frame.and_then(|frame| frame.source.question), fault) {
            self.questions.fail_page(id, shorten(&fault, LONGEST_FAULT));
        }
    }

    pub(super) fn forgive_hang(&self, subject: &AppSubject) {
        if let AppSubject::Tool { server, .. } = subject {
            self.frames.lock().hung.remove(server);
        }
    }

    /// For when a window hangs. Closes the apps that may be to blame, and says how many windows had one.
    pub fn abandon(&self) -> usize {
        let loaded: Vec<_> = self.frames.lock().open.iter().filter(|it| it.is_loaded.load(Relaxed)).cloned().collect();
        for frame in &loaded {
            self.close(&frame.name, Some(HUNG.into()));
            if frame.source.question.is_none() {
                self.frames.lock().hung.insert(frame.source.server.clone());
            }
        }
        loaded.iter().map(|frame| frame.source.in_prompt).collect::<HashSet<_>>().len()
    }

    /// Whether `url` is that of a frame which has yet to load.
    pub fn expects(&self, url: &str) -> bool {
        self.frame_at(url).is_some_and(|frame| !frame.is_loaded.load(Relaxed))
    }

    /// The response for a frame's URL, once.
    pub fn page(&self, url: &str) -> Option<PanelPage> {
        let frame = self.frame_at(url)?;
        let html = frame.html.lock().take()?;
        frame.is_loaded.store(true, Relaxed);
        let prelude = [PRELUDE, if frame.dynamic_code { "" } else { WITHOUT_EVAL }].concat();
        Some(PanelPage::of_app(&html, &prelude, frame.domains.policy(frame.dynamic_code)))
    }

    fn frame_at(&self, url: &str) -> Option<Arc<Frame>> {
        self.live(url.strip_prefix(self.panels.base_url().ok()?)?).ok()
    }
}

/// Fails if the name has come to stand for another server.
fn own_identity(server: &Server, source: &Source) -> Result<Identity> {
    let identity = server.address().map(|address| address.identity());
    let changed =
        || HostError::new(ErrorCode::Gone, "The server’s command, folder or URL has changed since this call.");
    identity.filter(|identity| identity.digest == source.identity).ok_or_else(changed)
}

fn closed() -> HostError {
    HostError::new(ErrorCode::Gone, "This app is no longer shown.")
}
