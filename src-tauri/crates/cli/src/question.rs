//! How a question is shown on stderr, whether a person or a script answers it.

use std::io::IsTerminal;

use crossterm::style::Stylize;
use midcall_form::{LinkModel, visible};
use midcall_host::api::{QuestionBody, QuestionView, Returned};

use crate::output::{plain, styled_note};

/// Says who asks what. The server's words stand behind a bar, so that they cannot pass for Midcall's.
pub(crate) fn introduce(question: &QuestionView) {
    if let QuestionBody::Review { remark, .. } = &question.body {
        let mut lines = vec![format!("Midcall: {} of {}", visible(&question.message), stressed(&question.server))];
        lines.extend(plain(remark).lines().map(|line| format!("│ {line}")));
        return styled_note(&lines.join("\n"));
    }
    let link = if let QuestionBody::Link { link, .. } = &question.body { Some(link) } else { None };
    let verb = if link.is_some() { "asks you to open a page" } else { "asks" };
    let tool = question
        .tool
        .as_ref()
        .filter(|_| !is_an_agents(question))
        .map(|tool| format!(" while running {}", visible(tool)))
        .unwrap_or_default();
    let mut lines = vec![format!("{} {verb}{tool}:", stressed(&question.server))];
    lines.extend(plain(&question.message).lines().map(|line| format!("│ {line}")));
    lines.extend(link.into_iter().flat_map(link_lines));
    styled_note(&lines.join("\n"));
}

/// What became of the last answer to a question that has come back.
pub(crate) fn setback(question: &QuestionView) -> Option<String> {
    let server = &question.server;
    match question.returned.as_ref()? {
        Returned::NotSent { reason, .. } => Some(format!("The answer was not sent to {server}. {reason}")),
        Returned::Unsure { reason, .. } => {
            Some(format!("The answer may or may not have reached {server}, and the tool may have run. {reason}"))
        }
        Returned::Restored { .. } => None,
    }
}

pub(crate) fn link_lines(link: &LinkModel) -> Vec<String> {
    let domain = stressed(&link.domain);
    let mut lines =
        vec![format!("  Link: {}{domain}{}", visible(&link.before), visible(&link.after)), format!("  Site: {domain}")];
    lines.extend(link.warnings.iter().map(|warning| format!("  Warning: {}", visible(warning))));
    lines
}

fn stressed(text: &str) -> String {
    let text = visible(text).to_string();
    if std::io::stderr().is_terminal() { text.bold().to_string() } else { text }
}

/// By custom, a handler type starts with its pack's id.
pub(crate) fn needs_panel(handler_type: &str) -> String {
    let panel = visible(handler_type);
    let pack = panel.split_once(':').map(|(pack, _)| format!(" of the pack \"{pack}\"")).unwrap_or_default();
    format!("This question needs the panel \"{panel}\"{pack}, which a terminal cannot show.")
}

pub(crate) fn is_an_agents(question: &QuestionView) -> bool {
    question.client.as_ref().and_then(|client| client.chat.as_ref()).is_some_and(|chat| chat.is_agent)
}

pub(crate) fn is_opened_link(question: &QuestionView) -> bool {
    matches!(question.body, QuestionBody::Link { opened: true, .. })
}
