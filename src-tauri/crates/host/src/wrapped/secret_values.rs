//! The secrets in a wrapped server's variables and arguments. Only its wrapper knows them, so that hides them.

use midcall_credentials::{hide_inside, in_args, in_value};

use super::{End, Order, Origin, Report, Verdict};
use crate::bulk;
use crate::secrets::{Mask, without_tokens};

#[derive(Default)]
pub struct SecretValues {
    all: Mask,
    each: Vec<(String, Mask)>,
}

impl SecretValues {
    /// `words` is the server's command line.
    pub fn of_this_process(words: &[String]) -> Self {
        let variables =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        Self::of(variables, words)
    }

    fn of(variables: impl Iterator<Item = (String, String)>, words: &[String]) -> Self {
        let mut secrets = Self::default();
        for (name, value) in variables {
            in_value(&name, &value).into_iter().for_each(|secret| secrets.add(&value[secret]));
        }
        in_args(words).into_iter().for_each(|(index, secret)| secrets.add(&words[index][secret]));
        secrets
    }

    fn add(&mut self, secret: &str) {
        let own = Mask::default();
        own.add(secret);
        self.all.add(secret);
        self.each.push((secret.to_owned(), own));
    }

    pub(super) fn hide_in_text(&self, text: &str) -> String {
        without_tokens(&self.all.apply(text))
    }

    /// The report as the app may have it. A question must stay exact, so the secrets in it are named first.
    pub fn hide_in(&self, mut report: Report) -> impl Iterator<Item = Report> {
        let mut shown = Vec::new();
        match &mut report {
            Report::Tools(tools) => tools.iter_mut().for_each(|tool| self.hide(tool)),
            Report::Began { name, arguments, .. } => {
                *name = self.all.apply(name);
                self.hide(arguments);
            }
            Report::Ended { end: End::Result(json) | End::Error(json), .. }
            | Report::Request { frame: json, .. }
            | Report::Reply { frame: json, .. }
            | Report::Notice { frame: json, .. }
            | Report::Cancellation { frame: json, .. }
            | Report::Answered { frame: json, .. } => self.hide(json),
            Report::Ended { end: End::Failed(text), .. }
            | Report::NotSent { reason: text, .. }
            | Report::Cancelled { reason: text, .. } => *text = self.all.apply(text),
            Report::Ask { origin, questions } => {
                if let Origin::Pushed { frame, .. } = origin {
                    self.hide(frame);
                }
                shown.extend(questions.iter().map(|asked| asked.params.as_str()));
            }
            Report::Review { schema, arguments, .. } => shown.extend([schema.as_str(), arguments]),
            _ => {}
        }
        self.found_in(&shown).into_iter().chain([report])
    }

    /// Names the secrets that the person has typed, so that the app does not keep them.
    pub fn typed_in(&self, order: &Order) -> Option<Report> {
        match order {
            Order::Answer { result: json, .. }
            | Order::Reviewed { verdict: Verdict::Run { arguments: json, .. }, .. } => self.found_in(&[json]),
            _ => None,
        }
    }

    fn found_in(&self, texts: &[&str]) -> Option<Report> {
        let found = self.each.iter().filter(|(_, mask)| texts.iter().any(|json| hidden(mask, json).is_some()));
        let found: Vec<String> = found.map(|(secret, _)| secret.clone()).collect();
        if found.is_empty() { None } else { Some(Report::Secrets(found)) }
    }

    fn hide(&self, json: &mut String) {
        if let Some(hidden) = hidden(&self.all, json) {
            *json = hidden;
        }
    }
}

/// `None` when there is nothing to hide. The values are changed one by one, so that the text stays JSON.
fn hidden(mask: &Mask, json: &str) -> Option<String> {
    let may_be_escaped = json.contains("\\u") || json.contains("\\/") || json.contains("\\\\");
    if mask.is_empty() || !may_be_escaped && !mask.finds(json) {
        return None;
    }
    let Ok(mut value) = bulk::read(json, &[], bulk::MOST_IN_QUESTION) else {
        return Some(mask.apply(json)).filter(|hidden| hidden != json);
    };
    if hide_inside(mask, &mut value) { Some(value.to_string()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::secrets::HIDDEN;

    #[test]
    fn a_secret_is_hidden_however_the_server_writes_it_and_the_rest_stays_json() {
        let variables = [
            ("API_KEY", "größe/7"),
            ("DB", "postgres://app:hunter2@db"),
            ("PIN", "123456"),
            ("USE_AUTH", "true"),
            ("CITY", "Kyoto"),
        ];
        let words = ["server", "--token", "opensesame", "--api-key=letmein", "--root", "/srv"].map(str::to_owned);
        let secrets = SecretValues::of(variables.into_iter().map(|(name, value)| (name.into(), value.into())), &words);
        for (json, expected) in [
            (r#"["gr\u00f6\u00dfe\/7", "größe/7"]"#, r#"["*","*"]"#),
            (r#"{"text":"{\"k\": \"gr\\u00f6\\u00dfe/7\"}"}"#, r#"{"text":"{\"k\": \"*\"}"}"#),
            (r#"{"hunter2":123456,"ok":true}"#, r#"{"*":"*","ok":true}"#),
            (r#""opensesame letmein""#, r#""* *""#),
            (r#"[ "Kyoto", "/srv", 1.50, "\u00e9" ]"#, r#"[ "Kyoto", "/srv", 1.50, "\u00e9" ]"#),
        ] {
            let mut json = json.to_owned();
            secrets.hide(&mut json);
            assert_eq!(json.replace(HIDDEN, "*"), expected);
        }
    }
}
