//! The app's side of `midcall pack dev`, which writes each build to `preview.json` and holds `lock` while it runs.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::sync::Arc;

use midcall_packs::{Consents, Installed, Manifest};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use crate::api::{Event, PreviewSample, PreviewView};
use crate::events::Events;
use crate::library::IN_DEVELOPMENT;
use crate::questions::Question;
use crate::text::digest;
use crate::{ErrorCode, HostError, Profile, Result};

pub(super) const FILE: &str = "preview.json";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Build {
    project: String,
    manifest: Value,
    pub(super) html: Option<String>,
    pub(super) source_map: Option<String>,
    samples: Vec<Sample>,
    error: Option<String>,
    #[serde(skip)]
    pub(super) revision: String,
}

#[derive(Deserialize)]
struct Sample {
    name: String,
    params: Value,
}

pub(super) struct Preview {
    pub(super) folder: PathBuf,
    events: Events,
    build: Mutex<Option<Arc<Build>>>,
}

impl Preview {
    pub(super) fn new(profile: &Profile, events: Events) -> Self {
        Self { folder: profile.data_dir().join("pack-dev"), events, build: Mutex::default() }
    }

    pub(super) fn build(&self) -> Option<Arc<Build>> {
        self.build.lock().clone()
    }

    pub(super) fn view(&self) -> Option<PreviewView> {
        self.build().map(|build| build.view())
    }

    /// Says whether `pack dev` runs. Blocks.
    pub(super) fn check(&self, rebuilt: bool) -> bool {
        let path = self.folder.join(FILE);
        let running = path.exists() && self.is_locked();
        if running && !rebuilt {
            return true;
        }
        let now = running.then(|| std::fs::read(path).ok()).flatten().map(|bytes| Arc::new(Build::parse(&bytes)));
        let mut build = self.build.lock();
        if build.as_ref().map(|build| &build.revision) != now.as_ref().map(|build| &build.revision) {
            self.events.emit(Event::Preview { preview: now.as_ref().map(|build| build.view()) });
            *build = now;
        }
        running
    }

    /// Takes a panel that hangs off the screen until the next build.
    pub(super) fn give_up(&self) {
        if let Some(build) = &mut *self.build.lock() {
            let error = Some("The panel stopped responding. Look for a loop that never ends, then save again.".into());
            let (project, manifest, revision) = (build.project.clone(), build.manifest.clone(), build.revision.clone());
            *build = Arc::new(Build { project, manifest, error, revision, ..Build::default() });
            self.events.emit(Event::Preview { preview: Some(build.view()) });
        }
    }

    fn is_locked(&self) -> bool {
        File::open(self.folder.join("lock"))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

impl Build {
    fn parse(bytes: &[u8]) -> Self {
        let build = serde_json::from_slice(bytes).unwrap_or_else(|cause| Self {
            error: Some(format!("{FILE} cannot be read: {cause}. Use the midcall command of this version.")),
            ..Self::default()
        });
        Self { revision: format!("{IN_DEVELOPMENT}{}", digest(bytes)), ..build }
    }

    pub(super) fn pack(&self) -> Option<&str> {
        self.manifest["name"].as_str()
    }

    /// The build as a pack, which real questions can get their panel from.
    pub(super) fn as_pack(&self) -> Option<Installed> {
        let read = Manifest::parse(self.manifest.to_string().as_bytes()).ok()?;
        let id = format!("{IN_DEVELOPMENT}{}", digest(format!("{} {}", read.id, self.project)));
        let problem = self.html.is_none().then(|| {
            format!("The pack “{}” has no working build. `midcall pack dev` and its preview say why.", read.name)
        });
        Some(Installed {
            manifest: Manifest { id, name: format!("{} (in development)", read.name), ..read },
            enabled: true,
            bundled: false,
            consents: Consents::default(),
            revision: self.revision.clone(),
            problem,
        })
    }

    /// The sample as a question. One that no server could get to this panel is an error.
    pub(super) fn question(&self, index: usize) -> Result<Question> {
        let invalid = |message: String| HostError::new(ErrorCode::Invalid, message);
        let params = &self.samples.get(index).ok_or_else(|| invalid("There is no such sample.".into()))?.params;
        let request = midcall_form::read(params).request;
        let request = request.map_err(|refusal| invalid(format!("Midcall would refuse this request. {refusal}")))?;
        let question = Question::asked(request, params, || None);
        let handlers = self.manifest["handlers"].as_array().map_or(&[][..], Vec::as_slice);
        match &question.panel {
            Some(panel) if handlers.iter().any(|handler| *handler == panel.handler_type) => Ok(question),
            Some(panel) => Err(invalid(format!("\"{}\" is not among the handlers in pack.json.", panel.handler_type))),
            None => {
                Err(invalid("This sample gets no panel. It needs a _meta.handlerType, and must not be a link.".into()))
            }
        }
    }

    fn view(&self) -> PreviewView {
        let sample = |Sample { name, params }: &Sample| PreviewSample {
            name: name.clone(),
            message: params["message"].as_str().unwrap_or_default().to_owned(),
        };
        PreviewView {
            project: self.project.clone(),
            pack: self.pack().map(str::to_owned),
            samples: self.samples.iter().map(sample).collect(),
            error: self.error.clone(),
            revision: self.html.as_ref().map(|_| self.revision.clone()),
        }
    }
}
