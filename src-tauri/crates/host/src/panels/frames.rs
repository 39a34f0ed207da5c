//! The frames that are open. A frame's random name is the only way to its page and to its question, and it stops
//! working as soon as its pack may no longer serve that question.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::preview::Build;
use super::{PanelPage, Panels};
use crate::api::{Answer, Attempt, Keep, PanelFrame, PanelSubject, QuestionId};
use crate::library::IN_DEVELOPMENT;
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
    subject: PanelSubject,
    pack: String,
    question: Arc<Question>,
    source: Source,
    loaded: bool,
}

impl Frame {
    fn is_in_prompt(&self) -> bool {
        matches!(self.subject, PanelSubject::InPrompt { .. })
    }

    fn is_in_development(&self) -> bool {
        match &self.source {
            Source::Question { revision, .. } => revision.starts_with(IN_DEVELOPMENT),
            Source::Sample(_) => true,
        }
    }
}

/// Each window has one frame at most for a question, which it keeps while that is put off. There is one preview.
#[derive(Default)]
pub(super) struct Frames(Vec<Frame>);

impl Frames {
    fn add(&mut self, frame: Frame) {
        let is_sample = |frame: &Frame| matches!(frame.source, Source::Sample(_));
        self.0.retain(|other| other.subject != frame.subject && !(is_sample(other) && is_sample(&frame)));
        self.0.push(frame);
    }

    fn get_mut(&mut self, name: &str) -> Option<&mut Frame> {
        self.0.iter_mut().find(|frame| frame.name == name)
    }

    fn take(&mut self, name: &str) -> Option<Frame> {
        Some(self.0.remove(self.0.iter().position(|frame| frame.name == name)?))
    }
}

impl Panels {
    pub(crate) fn open(&self, subject: PanelSubject) -> Result<PanelFrame> {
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
        let mut frames = self.frames.lock();
        // A page that is reloaded does not close its frames.
        frames.0.retain(|frame| self.is_live(frame));
        frames.add(Frame { name: name.clone(), subject, pack, question, source, loaded: false });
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

    /// With the revision of the pack that the frame shows.
    pub(crate) fn question_in(&self, frame: &str) -> Result<Option<(QuestionId, String)>> {
        Ok(match self.live(frame)?.source {
            Source::Question { id, revision, .. } => Some((id, revision)),
            Source::Sample(_) => None,
        })
    }

    pub(crate) fn source_map(&self, frame: &str) -> Result<Option<String>> {
        Ok(self.build_of(&self.live(frame)?).and_then(|build| build.source_map.clone()))
    }

    /// With a `fault`, the question falls back. Its state goes too, or that could make every new try fail.
    pub(crate) fn close(&self, frame: &str, fault: Option<String>) {
        let frame = self.frames.lock().take(frame);
        if let (Some(Frame { source: Source::Question { id, revision, .. }, .. }), Some(fault)) = (frame, fault) {
            self.questions.keep_panel_state(id, revision.clone(), None);
            self.questions.fail_panel(id, revision, shorten(&fault, LONGEST_FAULT));
        }
    }

    /// For when the window hangs. Sets the open panels aside, and says how many windows had one to blame.
    pub fn abandon(&self) -> usize {
        let loaded: Vec<_> = self.frames.lock().0.extract_if(.., |frame| frame.loaded).collect();
        for frame in &loaded {
            match &frame.source {
                Source::Question { id, revision, .. } => {
                    self.questions.fail_panel(*id, revision.clone(), "It stopped responding.".into());
                }
                Source::Sample(_) => self.preview.give_up(),
            }
        }
        loaded.iter().map(Frame::is_in_prompt).collect::<HashSet<_>>().len()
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
        if std::mem::replace(&mut self.frames.lock().get_mut(&frame.name)?.loaded, true) {
            return None;
        }
        if frame.is_in_development() {
            return self.build_of(&frame)?.html.as_deref().map(PanelPage::in_development);
        }
        let pack = self.library.pack_id(&frame.question.panel.as_ref()?.handler_type)?;
        let html = self.store().html(&pack).inspect_err(|error| self.close(&frame.name, Some(error.to_string())));
        html.ok().as_deref().map(PanelPage::of)
    }

    fn name_in<'a>(&self, url: &'a str) -> Option<&'a str> {
        url.strip_prefix(&self.shell.get()?.base_url)
    }

    /// The build of `pack dev` that a frame shows.
    fn build_of(&self, frame: &Frame) -> Option<Arc<Build>> {
        match &frame.source {
            Source::Question { revision, .. } => self.preview.build().filter(|build| build.revision == *revision),
            Source::Sample(build) => Some(build.clone()),
        }
    }

    fn live(&self, name: &str) -> Result<Frame> {
        let frame = self.frames.lock().get_mut(name).cloned();
        frame.filter(|frame| self.is_live(frame)).ok_or_else(closed)
    }

    fn is_live(&self, frame: &Frame) -> bool {
        match &frame.source {
            Source::Question { id, revision, .. } => {
                self.questions.shown_panel(*id).is_some_and(|shown| shown.revision == *revision)
            }
            Source::Sample(_) => true,
        }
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
