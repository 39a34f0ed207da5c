//! `midcall check`: what Midcall and other hosts would make of a question, for a server's author.

use std::path::PathBuf;

use clap::Args;
use midcall_form::{
    CheckMethod, Document, Finding, HostFact, KeyedReport, Kind, Pitfall, Report, RoundKind, RoundReport,
    checked_hosts, visible,
};
use serde_json::{Value, json};

use crate::exit::{Failure, Result, Status};
use crate::{files, output};

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// An elicitation/create or its params, an input_required result, or a schema alone; - is stdin
    file: PathBuf,
    /// The content of one answer. For an input_required result, each content under its question's key; - is stdin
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
    let answer = answer.as_ref();
    let (mut json, lines, is_faulty) =
        match Document::of(&document).map_err(|cause| Failure::usage(cause.to_string()))? {
            Document::Question(params) => {
                let report = midcall_form::check(&params, answer);
                (json!(report), describe(&report, answer), report.is_faulty())
            }
            Document::Round(result) => {
                let round = midcall_form::check_round(result, answer);
                (json!(round), describe_round(&round, answer), round.is_faulty())
            }
        };
    if args.json {
        json["checkedHosts"] = json!(checked_hosts());
        output::json(&json)?;
    } else {
        output::text(&format!("{}\n\n{}", lines.join("\n"), describe_checked_hosts()))?;
    }
    Ok(if is_faulty { Status::Failed } else { Status::Done })
}

fn describe(report: &Report, answer: Option<&Value>) -> Vec<String> {
    let mut lines = Vec::new();
    match report.kind {
        Kind::Form => {
            lines.push(match report.fields.len() {
                0 => "A form with no fields.".to_owned(),
                1 => format!("A form with 1 field: {}", names(&report.fields)),
                count => format!("A form with {count} fields: {}", names(&report.fields)),
            });
            lines.push(match json!(report.defaults) {
                Value::Null => "Untouched, it cannot be submitted.".to_owned(),
                defaults => format!("Untouched, it sends {defaults}"),
            });
        }
        Kind::Url => lines.push("A link.".into()),
        Kind::Panel => lines.push("A question for a panel.".into()),
        Kind::Refuse => {}
    }
    let refused = report.kind == Kind::Refuse;
    lines.extend(advice(if refused { "Refused:" } else { "Findings:" }, &report.findings, &report.elsewhere));
    if !report.errors.is_empty() {
        lines.push(format!("The answer is not valid:{}", output::by_field(&report.errors)));
    } else if answer.is_some() && !refused {
        lines.push("The answer is valid.".into());
    }
    lines
}

fn describe_round(round: &RoundReport, answers: Option<&Value>) -> Vec<String> {
    if round.kind == RoundKind::Refuse {
        return advice("Refused:", &round.findings, &round.elsewhere);
    }
    let mut lines = vec![match round.questions.len() {
        0 => "An input_required result with no requests. A host calls again with its state.".to_owned(),
        1 => "An input_required result with 1 request.".to_owned(),
        count => format!("An input_required result with {count} requests."),
    }];
    if round.questions.iter().any(|question| question.report.kind == Kind::Refuse) {
        lines.push("Midcall would fail the call and ask nothing, because it refuses a request below.".into());
    }
    lines.extend(advice("Findings:", &round.findings, &round.elsewhere));
    for KeyedReport { key, report } in &round.questions {
        let text = describe(report, answers.and_then(|answers| answers.get(key))).join("\n");
        lines.push(format!("\n{}:\n  {}", visible(key), text.replace('\n', "\n  ")));
    }
    if !round.errors.is_empty() {
        lines.push(format!("\nThe answers do not match the questions:{}", output::by_field(&round.errors)));
    }
    lines
}

fn advice(heading: &str, findings: &[Finding], elsewhere: &[Pitfall]) -> Vec<String> {
    let mut lines = Vec::new();
    if !findings.is_empty() {
        lines.push(heading.to_owned());
    }
    lines.extend(findings.iter().map(|it| item(&visible(&it.field), &it.message, &it.hosts, &it.fix)));
    if !elsewhere.is_empty() {
        lines.push("In other hosts:".to_owned());
    }
    lines.extend(elsewhere.iter().map(|it| item(&names(&it.fields), &it.message, &it.hosts, &it.fix)));
    lines
}

fn item(fields: &str, message: &str, hosts: &[HostFact], fix: &str) -> String {
    let subject = if fields.is_empty() { String::new() } else { format!("{fields}: ") };
    let hosts: String = hosts.iter().map(|fact| format!("\n    {}: {}", fact.hosts.join(", "), fact.detail)).collect();
    format!("  {subject}{}{hosts}\n    Fix: {}", visible(message), visible(fix))
}

fn names(fields: &[String]) -> String {
    fields.iter().map(|name| visible(name)).collect::<Vec<_>>().join(", ")
}

fn describe_checked_hosts() -> String {
    let by = |method: CheckMethod| {
        let hosts = checked_hosts().iter().filter(|host| host.method == method);
        hosts.map(|host| format!("{} ({})", host.name, host.version)).collect::<Vec<_>>().join(", ")
    };
    format!(
        "Facts about other hosts come from running {},\nand from reading the source of {}.\n\
         Only known problems are listed. A host that is not named may fail too.",
        by(CheckMethod::Run),
        by(CheckMethod::Read)
    )
}
