//! The frames that are open. A frame's random name is the only way to its page and to its question, and it stops
//! working as soon as its pack may no longer serve that question.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::preview::Build;
use super::{PanelPage, Panels};
use crate::api::{Answer, Attempt, Keep, PanelFrame, PanelSubject, QuestionId};
use crate::questions::Question;
use crate::text::shorten;
use crate::{ErrorCode, HostError, Result};

const SAMPLE_SERVER: &str = "sample";
const LARGEST_ANSWER: usize = 16 * 1024 * 1024;
const LONGEST_FAULT: usize = 400;

#[derive(Clone)]
enum Source {
    Question { id: QuestionId, attempt: Attempt, revision: String },
    Sample(Arc<Build>),
}

#[derive(Clone)]
struct Frame {
    name: String,
    pack: String,
    question: Arc<Question>,
    source: Source,
    loaded: bool,
}

/// The main window shows one question and one preview at most, and the prompt one question.
#[derive(Default)]
pub(super) struct Frames([Option<Frame>; 3]);

impl Frames {
    fn slot(&mut self, name: &str) -> Option<&mut Option<Frame>> {
        self.0.iter_mut().find(|slot| slot.as_ref().is_some_and(|frame| frame.name == name))
    }
}

impl Panels {
    pub(crate) fn open(&self, subject: PanelSubject) -> Result<PanelFrame> {
        let slot = match subject {
            PanelSubject::Question { .. } => 0,
            PanelSubject::Sample { .. } => 1,
            PanelSubject::InPrompt { .. } => 2,
        };
        let (server, pack, question, source) = match subject {
            PanelSubject::Question { id } | PanelSubject::InPrompt { id } => {
                let shown = self.questions.shown_panel(id).ok_or_else(closed)?;
                (
                    shown.server,
                    shown.pack,
                    shown.question,
                    Source::Question { id, attempt: shown.attempt, revision: shown.revision },
                )
            }
            PanelSubject::Sample { index } => {
                let build = self.preview.build().ok_or_else(closed)?;
                let (pack, question) = (build.pack().unwrap_or("Preview").to_owned(), build.question(index)?);
                (SAMPLE_SERVER.to_owned(), pack, Arc::new(question), Source::Sample(build))
            }
        };
        let name = uuid::Uuid::new_v4().simple().to_string();
        let request = question.panel.as_ref().ok_or_else(closed)?;
        if let Some(fault) = request.rounding_fault() {
            return Err(HostError::new(ErrorCode::Invalid, fault));
        }
        let params = request.params_for(&server);
        let url = format!("{}{name}", self.shell()?.base_url);
        self.frames.lock().0[slot] = Some(Frame { name: name.clone(), pack, question, source, loaded: false });
        Ok(PanelFrame { frame: name, url, params })
    }

    /// `result` is the panel's reply to `elicitation/create`. Content that it can correct is refused with field errors.
    pub(crate) fn answer(&self, frame: &str, result: &str) -> Result<()> {
        let frame = self.live(frame)?;
        match (frame.source, read_result(result)?) {
            (Source::Question { id, attempt, .. }, answer) => {
                self.questions.answer(id, attempt, answer, Keep::default())
            }
            (Source::Sample(_), Answer::Content(content)) => frame.question.check(content).map(drop),
            (Source::Sample(_), _) => Ok(()),
        }
    }

    /// With a `fault`, the question falls back.
    pub(crate) fn close(&self, frame: &str, fault: Option<String>) {
        let frame = self.frames.lock().slot(frame).and_then(Option::take);
        if let (Some(Frame { source: Source::Question { id, revision, .. }, .. }), Some(fault)) = (frame, fault) {
            self.questions.fail_panel(id, revision, shorten(&fault, LONGEST_FAULT));
        }
    }

    /// For when the window hangs. Sets the open panels aside, and says how many there were to blame.
    pub fn abandon(&self) -> usize {
        let loaded: Vec<_> = self.frames.lock().0.iter().flatten().filter(|frame| frame.loaded).cloned().collect();
        for frame in &loaded {
            self.close(&frame.name, Some("It stopped responding.".into()));
            if matches!(frame.source, Source::Sample(_)) {
                self.preview.give_up();
            }
        }
        loaded.len()
    }

    pub(super) fn pack_of(&self, frame: &str) -> Result<String> {
        self.live(frame).map(|frame| frame.pack)
    }

    /// Whether `url` is that of a frame which has yet to load.
    pub fn expects(&self, url: &str) -> bool {
        self.name_in(url).and_then(|name| self.live(name).ok()).is_some_and(|frame| !frame.loaded)
    }

    /// The response for a frame's URL, once. Blocks.
    pub fn page(&self, url: &str) -> Option<PanelPage> {
        let frame = self.live(self.name_in(url)?).ok()?;
        if std::mem::replace(&mut self.frames.lock().slot(&frame.name)?.as_mut()?.loaded, true) {
            return None;
        }
        if let Source::Sample(build) = &frame.source {
            return build.html.as_deref().map(PanelPage::of);
        }
        let pack = self.library.pack_id(&frame.question.panel.as_ref()?.handler_type)?;
        let html = self.store().html(&pack).inspect_err(|error| self.close(&frame.name, Some(error.to_string())));
        html.ok().as_deref().map(PanelPage::of)
    }

    fn name_in<'a>(&self, url: &'a str) -> Option<&'a str> {
        url.strip_prefix(&self.shell.get()?.base_url)
    }

    fn live(&self, name: &str) -> Result<Frame> {
        let frame = self.frames.lock().slot(name).and_then(|slot| slot.clone());
        let is_live = |frame: &Frame| match &frame.source {
            Source::Question { id, revision, .. } => {
                self.questions.shown_panel(*id).is_some_and(|shown| shown.revision == *revision)
            }
            Source::Sample(_) => true,
        };
        frame.filter(is_live).ok_or_else(closed)
    }
}

pub(crate) fn read_result(text: &str) -> Result<Answer> {
    let malformed = |why: &str| HostError::new(ErrorCode::Invalid, format!("Its answer {why}."));
    if text.len() > LARGEST_ANSWER {
        return Err(malformed("is over 16 MiB"));
    }
    let mut result: Value = serde_json::from_str(text).map_err(|cause| malformed(&format!("is not JSON: {cause}")))?;
    match result["action"].as_str() {
        Some("accept") => Ok(Answer::Content(result.get_mut("content").map_or_else(|| Map::new().into(), Value::take))),
        Some("decline") => Ok(Answer::Decline),
        Some("cancel") => Ok(Answer::Cancel),
        _ => Err(malformed("has no action of \"accept\", \"decline\" or \"cancel\"")),
    }
}

fn closed() -> HostError {
    HostError::new(ErrorCode::Gone, "This panel is no longer shown.")
}
