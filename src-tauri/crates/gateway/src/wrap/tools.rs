//! The server's tools, as the client's own `tools/list` requests bring them past.

use std::collections::BTreeMap;

use midcall_host::review::make_room_for_note;
use midcall_host::wrapped::Report;
use serde_json::{Value, json};

use super::json::{self, Object};
use super::state::{Fate, Side, State};

/// Each tool's JSON text, as the client has it.
#[derive(Default)]
pub(super) struct Tools(BTreeMap<String, String>);

impl Tools {
    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// A tool that was never listed has only its name.
    pub(super) fn definition(&self, name: &str) -> Value {
        self.0
            .get(name)
            .map(|tool| json::value(tool))
            .filter(Value::is_object)
            .unwrap_or_else(|| json!({ "name": name }))
    }

    pub(super) fn output_schema(&self, name: &str) -> Value {
        self.0.get(name).and_then(|tool| Object::parse(tool)).unwrap_or_default().value("outputSchema")
    }

    pub(super) fn report(&self) -> Option<Report> {
        if self.0.is_empty() { None } else { Some(Report::Tools(self.0.values().cloned().collect())) }
    }
}

impl State {
    /// Keeps the tools of one page, and gives their names and text.
    pub(super) fn learn_tools<'a>(&mut self, result: &Object<'a>) -> Vec<(String, Object<'a>)> {
        let listed =
            result.get("tools").and_then(json::items).unwrap_or_default().into_iter().filter_map(Object::parse);
        let tools: Vec<_> = listed.filter_map(|tool| Some((tool.string("name")?.into_owned(), tool))).collect();
        for (name, tool) in &tools {
            self.tools.0.insert(name.clone(), tool.text.to_owned());
        }
        self.preferences.note_marks(tools.iter().map(|(name, tool)| (name.as_str(), tool.text)));
        if !tools.is_empty() && self.outbox.has_room() {
            self.outbox.push(Report::Tools(tools.iter().map(|(_, tool)| tool.text.to_owned()).collect()));
        }
        tools
    }

    /// A reviewed tool whose `outputSchema` allows no other key gets one for the note about the person's edits.
    pub(super) fn tools_listed(&mut self, frame: &Object<'_>) -> Fate {
        let (mut changed, mut rest) = (String::new(), frame.text);
        for (name, tool) in self.learn_tools(&frame.object("result")) {
            if tool.get("outputSchema").is_none() || !matches!(self.review_plan(&name), Ok(Some(_))) {
                continue;
            }
            let listed = tool.value("outputSchema");
            let mut opened = listed.clone();
            make_room_for_note(&mut opened);
            if opened != listed {
                let text = tool.with(&["outputSchema"], &opened.to_string());
                let (before, after) = json::around(rest, tool.text);
                changed.extend([before, &text]);
                rest = after;
                self.tools.0.insert(name, text);
            }
        }
        self.send_instead(Side::Client, frame, &(changed + rest))
    }
}
