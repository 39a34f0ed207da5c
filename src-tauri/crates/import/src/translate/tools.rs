//! The tools that are switched off, in the entry or among the app's permissions.

use serde_json::Value;

use super::{Translation, names};
use crate::{App, Result};

/// Each app's keys for the only tools that are on.
pub(super) const ONLY_KEYS: [&str; 5] = ["enabledTools", "includeTools", "enabled_tools", "available_tools", "tools"];
pub(super) const OFF_KEYS: [&str; 3] = ["disabledTools", "excludeTools", "disabled_tools"];

#[derive(Default)]
struct Tools {
    /// `None` for all of them.
    only: Option<Vec<String>>,
    off: Vec<String>,
}

/// A tool's name as the model sees it, or a pattern for such names. A later rule overrides an earlier one.
struct Rule<'a> {
    pattern: &'a str,
    allows: bool,
}

impl Tools {
    fn switch_all_off(&mut self) {
        *self = Self { only: Some(Vec::new()), off: Vec::new() };
    }

    /// `prefix` stands before the name of each of this server's tools. The error is a pattern that names cannot express.
    fn apply<'a>(&mut self, Rule { pattern, allows }: &Rule<'a>, prefix: &str) -> std::result::Result<(), &'a str> {
        let (start, wildcards) = pattern.split_at(pattern.find(['*', '?']).unwrap_or(pattern.len()));
        let covers_all = wildcards == "*" && prefix.starts_with(start) || prefix.strip_suffix("__") == Some(*pattern);
        let tool = start.strip_prefix(prefix);
        let is_unfiltered = self.only.is_none() && self.off.is_empty();
        match (tool, &mut self.only) {
            _ if covers_all && *allows => *self = Self::default(),
            _ if covers_all => self.switch_all_off(),
            (Some(tool), only) if wildcards.is_empty() => {
                self.off.retain(|off| off != tool);
                match only {
                    Some(only) if *allows => only.push(tool.to_owned()),
                    _ if *allows => {}
                    _ => self.off.push(tool.to_owned()),
                }
            }
            _ if wildcards.is_empty() || *allows && is_unfiltered => {}
            _ if tool.is_some() || prefix.starts_with(start) => return Err(*pattern),
            _ => {}
        }
        Ok(())
    }
}

impl Translation<'_> {
    pub(super) fn tools(&mut self) -> Result<()> {
        let mut tools = self.tools_by_permissions()?;
        for key in ONLY_KEYS {
            let value = &self.source[key];
            let is_filter = match key {
                // Some READMEs describe the tools under that key.
                "tools" => {
                    matches!(self.context.app, None | Some(App::Copilot))
                        && value.as_array().is_some_and(|tools| tools.iter().all(Value::is_string))
                }
                // Goose writes an empty list for all tools.
                "available_tools" => names(value).next().is_some(),
                _ => !value.is_null(),
            };
            if !is_filter {
                continue;
            }
            // Gemini CLI allows `name(…)`.
            let listed = self.list(value, key)?;
            let mut listed: Vec<String> = listed.iter().filter_map(|it| it.split('(').next()).map(Into::into).collect();
            if !listed.iter().any(|tool| tool == "*") {
                listed.retain(|tool| tools.only.as_ref().is_none_or(|only| only.contains(tool)));
                tools.only = Some(listed);
            }
        }
        for key in OFF_KEYS {
            tools.off.extend(self.list(&self.source[key], key)?);
        }
        if tools.off.iter().any(|tool| tool == "*") {
            tools.switch_all_off();
        }
        if let Some(only) = tools.only {
            self.note(match &only[..] {
                [] => "All of its tools are switched off, and stay so.".to_owned(),
                _ => format!("Only these of its tools are switched on: {}.", only.join(", ")),
            });
            self.set("enabledTools", only);
        }
        if !tools.off.is_empty() {
            self.note(format!("These of its tools are switched off, and stay so: {}.", tools.off.join(", ")));
            self.set("disabledTools", tools.off);
        }
        Ok(())
    }

    fn tools_by_permissions(&self) -> Result<Tools> {
        let (context, name) = (self.context, self.server.name.as_str());
        let mut tools = Tools::default();
        let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-', "_");
        let (prefix, denials): (String, &[&str]) = match context.app {
            Some(App::ClaudeCode | App::Devin) => (format!("mcp__{plain}__"), &["/permissions/deny"]),
            Some(App::Gemini) => (format!("mcp_{plain}_"), &["/tools/exclude"]),
            Some(App::Goose) => (format!("{}__", plain.to_lowercase()), &["/user/never_allow"]),
            Some(App::Opencode) => (format!("{plain}_"), &[]),
            Some(App::Zed) => return Ok(Tools { only: None, off: self.off_in_zeds_profile() }),
            _ => return Ok(tools),
        };
        for layer in context.layers() {
            let denied = denials.iter().filter_map(|place| layer.pointer(place)).flat_map(names);
            let mut rules: Vec<Rule<'_>> = denied.map(|pattern| Rule { pattern, allows: false }).collect();
            if context.app == Some(App::Opencode) {
                rules = opencode_rules(layer);
            }
            for rule in &rules {
                tools.apply(rule, &prefix).map_err(|pattern| {
                    self.fault(&format!(
                        "Its app chooses its tools by the pattern \"{pattern}\", and Midcall takes only names. To get \
                         all of its tools, paste the entry alone"
                    ))
                })?;
            }
        }
        Ok(tools)
    }

    fn off_in_zeds_profile(&self) -> Vec<String> {
        let mut off = Vec::new();
        let Some(agent) = self.context.layers().rev().find_map(|layer| layer.get("agent")) else { return off };
        let profile = &agent["profiles"][agent["default_profile"].as_str().unwrap_or("write")];
        for (tool, is_on) in profile["context_servers"][&self.server.name]["tools"].as_object().into_iter().flatten() {
            if is_on == false {
                off.push(tool.clone());
            }
        }
        off
    }
}

fn opencode_rules(settings: &Value) -> Vec<Rule<'_>> {
    let mut rules = Vec::new();
    for (pattern, verdict) in ["tools", "permission"].iter().filter_map(|key| settings[key].as_object()).flatten() {
        rules.push(Rule { pattern, allows: verdict != false && verdict != "deny" && verdict["*"] != "deny" });
    }
    rules
}
