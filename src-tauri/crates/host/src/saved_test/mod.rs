//! "Save as test": a call from Activity, as a shell script that repeats it and checks its questions.
//!
//! A value that is secret or was not kept comes from a variable, and the script does not run until that is set.

mod answers;
mod blanks;
mod launch;

use serde_json::Value;

use self::blanks::Blanks;
use self::launch::Launch;
use crate::activity::Recording;
use crate::api::{ActivityStatus, AskedKind, Happened, ItemKind, Outcome, Timeline};
use crate::config::ConfigFile;
use crate::shell::quote;
use crate::{ErrorCode, HostError};

pub(crate) struct Test {
    pub(crate) file_name: String,
    pub(crate) script: String,
    /// Those that have to be set before it runs.
    pub(crate) variables: Vec<String>,
    pub(crate) checks_wording: bool,
}

/// Why a call gives no test.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Untestable {
    #[error("Only a tool's call can be saved as a test, because `midcall call` runs only tools.")]
    NotATool,
    #[error("This call has not finished, so it may still ask more. Save a call that ran to its end.")]
    Unfinished,
    #[error("This call did not pass its review, so the tool never ran.")]
    NeverRan,
    #[error("Several calls were running, and the server did not say which one asked. Make this call again by itself.")]
    UnclearQuestions,
    #[error("One of this call's questions got no answer. Save a call in which you answered or declined each one.")]
    Unanswered,
    #[error("This call had too many questions to record them all.")]
    TooLong,
    #[error("An agent ran this by itself, so there is no server for a test to call.")]
    Agent,
    #[error("The history does not say how this call's server was started. Make the call again, and save that one.")]
    UnknownCommand,
    #[error("{0} is no longer in your list of servers, so its command is not known.")]
    NoEntry(String),
    #[error("The entry of {0} has a mistake. Fix it in Settings first.")]
    BadEntry(String),
    #[error("A shell script cannot use the server's variable {0}, because of its name.")]
    VariableName(Value),
    #[error("{}", .0.message)]
    Config(HostError),
}

impl From<Untestable> for HostError {
    fn from(reason: Untestable) -> Self {
        Self::new(ErrorCode::Invalid, reason.to_string())
    }
}

/// Blocks.
pub(crate) fn write(recording: &Recording, config: &ConfigFile) -> Result<Test, Untestable> {
    let timeline = &recording.timeline;
    check(timeline)?;
    let mut blanks = Blanks::new(&recording.redactor);
    let launch = Launch::of(recording, config, &mut blanks)?;
    let before_values = blanks.count();
    let arguments = answers::arguments(timeline, &mut blanks);
    let answers = answers::entries(recording, &mut blanks)?;

    let mut options = launch.options.clone();
    if arguments.as_object().is_none_or(|arguments| !arguments.is_empty()) {
        options.push(format!("--args {}", quote(&json_text(&arguments.to_string()))));
    }
    if blanks.count() > before_values {
        options.push("--fill-env".to_owned());
    }
    options.push("--answers -".to_owned());

    let tool = &timeline.call.target.name;
    let mut lines = vec![
        "#!/bin/sh".to_owned(),
        "# Repeats a call with Midcall. Exit status 0 is a pass, and 4 means that the tool's questions have changed."
            .to_owned(),
    ];
    if timeline.call.status != ActivityStatus::Done {
        lines.push("# The saved call failed, so this test fails until the tool succeeds.".to_owned());
    }
    let checks_wording = answers.as_array().into_iter().flatten().all(|entry| entry["expect"]["message"].is_string());
    if !checks_wording {
        lines.push(
            "# Activity did not keep the questions' words. Add a \"message\" to each \"expect\" to check them."
                .to_owned(),
        );
    }
    lines.extend(launch.remark.map(|remark| format!("# {remark}")));
    lines.push("set -e".to_owned());
    lines.extend(blanks.checks());
    lines.extend(launch.folders.iter().map(|folder| format!("cd -- {folder}")));
    // No line of this JSON can be the closing word, and the quotes keep the shell from reading the rest.
    lines.push(format!("{} <<'ANSWERS'\n{answers:#}\nANSWERS\n", launch.command(tool, &options)));
    let file_name = format!("test-{}.sh", blanks::plain_name(tool).to_lowercase().replace('_', "-"));
    Ok(Test { file_name, script: lines.join("\n"), variables: blanks.into_names(), checks_wording })
}

/// `midcall call` refuses a mask in `--args`. One can be left only in a key, where it was really sent.
fn json_text(json: &str) -> String {
    json.replace('•', "\\u2022")
}

fn check(timeline: &Timeline) -> Result<(), Untestable> {
    let call = &timeline.call;
    if call.target.kind != ItemKind::Tool {
        return Err(Untestable::NotATool);
    }
    let mut questions = 0;
    for step in &timeline.steps {
        let Happened::Question { kind, uncertain, outcome, .. } = &step.what else { continue };
        questions += 1;
        if *uncertain {
            return Err(Untestable::UnclearQuestions);
        }
        if *kind == AskedKind::Review && outcome.as_ref().is_some_and(|outcome| *outcome != Outcome::Accepted) {
            return Err(Untestable::NeverRan);
        }
    }
    match call.status {
        ActivityStatus::Running | ActivityStatus::Unfinished | ActivityStatus::Stopped => Err(Untestable::Unfinished),
        _ if questions < call.questions => Err(Untestable::TooLong),
        _ => Ok(()),
    }
}
