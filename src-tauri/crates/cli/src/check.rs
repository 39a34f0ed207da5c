//! `midcall check`: what Midcall would make of a question, for a server's author.

use std::path::PathBuf;

use clap::Args;
use midcall_form::{Kind, Report, visible};
use serde_json::{Value, json};

use crate::exit::{Failure, Result, Status};
use crate::{files, output};

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// The params of one elicitation/create, or the whole request; - is stdin
    file: PathBuf,
    /// The content of one answer; - is stdin
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &CheckArgs) -> Result<Status> {
    if files::is_stdin(&args.file) && args.answer.as_deref().is_some_and(files::is_stdin) {
        return Err(Failure::usage("Only one of the question and the answer can come from stdin."));
    }
    let document = files::read_request(&args.file)?;
    let answer = args.answer.as_deref().map(files::read_json).transpose()?;
    let report = midcall_form::check(params(&document)?, answer.as_ref());
    if args.json {
        output::json(&json!(report))?;
    } else {
        output::text(&describe(&report, answer.is_some()))?;
    }
    let faulty = matches!(report.kind, Kind::Refuse) || !report.errors.is_empty();
    Ok(if faulty { Status::Failed } else { Status::Done })
}

pub(crate) fn params(document: &Value) -> Result<&Value> {
    midcall_form::params_in(document)
        .map_err(|method| Failure::usage(format!("This is a {method} request. `check` reads elicitation/create.")))
}

fn describe(report: &Report, has_answer: bool) -> String {
    let mut lines = Vec::new();
    match report.kind {
        Kind::Form => {
            let names: Vec<_> = report.fields.iter().map(|name| visible(name)).collect();
            lines.push(match names.len() {
                0 => "A form with no fields.".to_owned(),
                1 => format!("A form with 1 field: {}", names[0]),
                count => format!("A form with {count} fields: {}", names.join(", ")),
            });
            lines.push(match json!(report.defaults) {
                Value::Null => "Untouched, it cannot be submitted.".to_owned(),
                defaults => format!("Untouched, it sends {defaults}"),
            });
        }
        Kind::Url => lines.push("A link.".into()),
        Kind::Panel => lines.push("A question for a panel.".into()),
        Kind::Refuse => lines.push(format!("Refused:{}", output::by_field(&report.findings))),
    }
    let refused = matches!(report.kind, Kind::Refuse);
    if !refused && !report.findings.is_empty() {
        lines.push(format!("Findings:{}", output::by_field(&report.findings)));
    }
    if !report.errors.is_empty() {
        lines.push(format!("The answer is not valid:{}", output::by_field(&report.errors)));
    } else if has_answer && !refused {
        lines.push("The answer is valid.".into());
    }
    lines.join("\n")
}
