//! The two ways in which a call leaves the buffer: whole with its secrets masked, or as an outline with no values.

use serde_json::ser::CompactFormatter;
use serde_json::{Map, Value, json};

use super::draft::{LONGEST_ITEM, excerpt};
use super::redact::Redactor;
use super::{Activity, CallLog};
use crate::api::{Happened, ItemKind, Outcome, ReviewEdit, ShownArgument, Step, Target, Timeline};
use crate::secrets::HIDDEN;
use crate::shell;
use crate::text::shorten;

const MOST_SHOWN_ARGUMENTS: usize = 20;
const LONGEST_SHOWN: usize = 200;
/// So much of a value is searched for secrets before it is shortened.
const SEARCHED: usize = 8 * 1024;

pub(super) struct Whole {
    pub(super) timeline: Timeline,
    /// Only if they hold no secret.
    pub(super) arguments: Option<String>,
}

impl Activity {
    pub(super) fn whole(&self, log: &CallLog) -> Whole {
        let draft = log.draft.lock();
        if draft.is_forgotten {
            drop(draft);
            return self.outline(log);
        }
        let (timeline, arguments) = (draft.timeline.clone(), draft.arguments.clone());
        let redactor = draft.secrets.redactor(self.redactor());
        drop(draft);
        masked(timeline, arguments, &redactor)
    }

    /// A message or a reason is left out too, since servers quote values in them.
    pub(super) fn outline(&self, log: &CallLog) -> Whole {
        let draft = log.draft.lock();
        let outline = |step: &Step| {
            let what = match &step.what {
                Happened::Started { names, .. } => Happened::Started { names: names.clone(), arguments: None },
                Happened::Question { kind, fields, uncertain, outcome, answered_by, waited_ms, edits, .. } => {
                    let name_only =
                        |edit: &ReviewEdit| ReviewEdit { name: edit.name.clone(), before: None, after: None };
                    Happened::Question {
                        kind: *kind,
                        message: None,
                        fields: fields.clone(),
                        uncertain: *uncertain,
                        outcome: outcome.as_ref().map(|outcome| with_reason(outcome, |_| String::new())),
                        answered_by: *answered_by,
                        waited_ms: *waited_ms,
                        answer: None,
                        edits: edits.iter().map(name_only).collect(),
                    }
                }
                Happened::Ended { status, .. } => {
                    Happened::Ended { status: *status, cause: draft.plain_cause.clone(), result: None }
                }
            };
            Step { at: step.at, what, frames: Vec::new(), stderr: Vec::new(), findings: step.findings.clone() }
        };
        let (call, folder) = (draft.timeline.call.clone(), draft.timeline.folder.clone());
        let steps = draft.timeline.steps.iter().map(outline).collect();
        let timeline = Timeline {
            call,
            steps,
            has_values: false,
            left_out: 0,
            shares_output: false,
            folder,
            command: None,
            can_run_again: false,
        };
        let arguments = draft.arguments.clone().filter(|it| it == "{}");
        let redactor = draft.secrets.redactor(self.redactor());
        drop(draft);
        masked(timeline, arguments, &redactor)
    }
}

impl CallLog {
    /// Enough of the arguments to tell this call from others.
    pub(crate) fn shown_arguments(&self, arguments: &Map<String, Value>) -> Vec<ShownArgument> {
        let Some(activity) = self.activity.upgrade() else { return Vec::new() };
        let redactor = self.draft.lock().secrets.redactor(activity.redactor());
        let show = |(name, value): (&String, &Value)| {
            let hide = |text: &str| redactor.hide_cut(&text[..text.ceil_char_boundary(SEARCHED)], SEARCHED);
            let value = match value {
                _ if redactor.is_secret_under(name, value) => HIDDEN.to_owned(),
                Value::String(text) if !text.is_empty() => hide(text),
                other => hide(&excerpt(other, CompactFormatter)),
            };
            ShownArgument { name: shorten(name, LONGEST_SHOWN), value: shorten(&value, LONGEST_SHOWN) }
        };
        arguments.iter().take(MOST_SHOWN_ARGUMENTS).map(show).collect()
    }
}

fn masked(mut timeline: Timeline, arguments: Option<String>, redactor: &Redactor) -> Whole {
    timeline.steps.iter_mut().for_each(|step| mask(step, redactor));
    let Some(arguments) = arguments else { return Whole { timeline, arguments: None } };
    // `midcall call` refuses the mask, so dots that were really sent are written as escapes.
    let arguments = arguments.replace(HIDDEN, &HIDDEN.replace('•', "\\u2022"));
    let masked = redactor.hide(&arguments);
    timeline.command = command(&timeline.call.target, &masked, timeline.folder.as_deref());
    timeline.can_run_again = true;
    Whole { timeline, arguments: if masked == arguments { Some(masked) } else { None } }
}

fn mask(step: &mut Step, redactor: &Redactor) {
    let hide = |text: &mut String| *text = redactor.hide_cut(text, LONGEST_ITEM);
    step.frames.iter_mut().map(|frame| &mut frame.text).chain(&mut step.stderr).for_each(hide);
    step.findings.iter_mut().for_each(|finding| hide(&mut finding.message));
    match &mut step.what {
        Happened::Started { arguments, .. } => arguments.iter_mut().for_each(hide),
        Happened::Question { message, answer, outcome, edits, .. } => {
            message.iter_mut().chain(answer).for_each(hide);
            *outcome = outcome.as_ref().map(|outcome| with_reason(outcome, |reason| redactor.hide(reason)));
            for ReviewEdit { name, before, after } in edits {
                for value in before.iter_mut().chain(after) {
                    let is_secret = redactor.is_secret_under(name, &serde_json::from_str(value).unwrap_or_default());
                    if is_secret { *value = format!("\"{HIDDEN}\"") } else { hide(value) }
                }
            }
        }
        Happened::Ended { cause, result, .. } => cause.iter_mut().chain(result).for_each(hide),
    }
}

pub(super) fn with_reason(outcome: &Outcome, change: impl Fn(&str) -> String) -> Outcome {
    match outcome {
        Outcome::Withdrawn { reason } => Outcome::Withdrawn { reason: change(reason) },
        Outcome::Refused { reason } => Outcome::Refused { reason: change(reason) },
        Outcome::NotSent { reason } => Outcome::NotSent { reason: change(reason) },
        Outcome::Unsure { reason } => Outcome::Unsure { reason: change(reason) },
        other => other.clone(),
    }
}

fn command(Target { server, kind, name }: &Target, arguments: &str, folder: Option<&str>) -> Option<String> {
    let options = if arguments == "{}" { &[][..] } else { &["--args", arguments] };
    let enter = folder.map(|folder| format!("cd {} && ", shell::quote(folder))).unwrap_or_default();
    if *kind == ItemKind::Tool { Some(enter + &shell::midcall("call", &[server, name], options)) } else { None }
}

/// What a search looks through, in lower case. Frames would only repeat it.
pub(super) fn words(timeline: &Timeline) -> String {
    let call = &timeline.call;
    let mut words = vec![&call.target.server, &call.target.name, &call.title];
    if let crate::api::Starter::Client { name, .. } = &call.started_by {
        words.push(name);
    }
    for step in &timeline.steps {
        words.extend(step.findings.iter().map(|finding| &finding.message).chain(&step.stderr));
        match &step.what {
            Happened::Started { names, arguments } => words.extend(names.iter().chain(arguments)),
            Happened::Question { message, fields, answer, .. } => {
                words.extend(fields.iter().chain(message).chain(answer))
            }
            Happened::Ended { cause, result, .. } => words.extend(cause.iter().chain(result)),
        }
    }
    words.into_iter().map(|word| word.to_lowercase()).collect::<Vec<_>>().join("\n")
}

/// One line of an export, in which values are JSON and not text. One that was cut stays text.
pub(super) fn export_line(timeline: &Timeline) -> String {
    fn unpack(holder: &mut Value, keys: &[&str]) {
        for key in keys {
            let parsed = holder[key].as_str().and_then(|text| serde_json::from_str(text).ok());
            if let Some(parsed) = parsed {
                holder[key] = parsed;
            }
        }
    }
    let step = |step: &Step| {
        let mut exported = json!(step.what);
        unpack(&mut exported, &["arguments", "answer", "result"]);
        let edits = exported.get_mut("edits").and_then(Value::as_array_mut);
        edits.into_iter().flatten().for_each(|edit| unpack(edit, &["before", "after"]));
        (exported["at"], exported["frames"]) = (json!(step.at), json!(step.frames));
        (exported["stderr"], exported["findings"]) = (json!(step.stderr), json!(step.findings));
        exported
    };
    let mut line = json!(timeline.call);
    (line["hasValues"], line["leftOut"]) = (json!(timeline.has_values), json!(timeline.left_out));
    line["steps"] = timeline.steps.iter().map(step).collect();
    format!("{line}\n")
}
