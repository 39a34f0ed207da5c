//! The secrets in a wrapped server's variables and arguments. Only its wrapper knows them, so that hides them.

use serde_json::Value;

use super::{End, Order, Origin, Report, Verdict};
use crate::config::guess::is_secret;
use crate::secrets::{Mask, without_tokens};
use crate::text::without_lone_surrogates;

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
            secrets.consider(&name, &value);
        }
        for (before, word) in words.iter().zip(words.iter().skip(1)) {
            let is_value_of_flag = before.starts_with('-') && !before.contains('=') && !word.starts_with('-');
            secrets.consider(if is_value_of_flag { before } else { "" }, word);
            for separator in ['=', ':'] {
                if let Some((name, value)) = word.split_once(separator) {
                    secrets.consider(name, value.trim());
                }
            }
        }
        secrets
    }

    fn consider(&mut self, name: &str, value: &str) {
        if !is_secret(name, value) {
            return;
        }
        let password = url::Url::parse(value).ok().and_then(|url| url.password().map(str::to_owned));
        for secret in password.into_iter().chain([value.to_owned()]) {
            let own = Mask::default();
            for form in [&secret, &as_python_writes_it(&secret)] {
                self.all.add(form);
                own.add(form);
            }
            self.each.push((secret, own));
        }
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
    if mask.is_empty() || !may_be_escaped && mask.apply(json) == json {
        return None;
    }
    let Ok(mut value) = serde_json::from_str::<Value>(&without_lone_surrogates(json)) else {
        return Some(mask.apply(json)).filter(|hidden| hidden != json);
    };
    if hide_inside(mask, &mut value) { Some(value.to_string()) } else { None }
}

/// True if anything was hidden.
fn hide_inside(mask: &Mask, value: &mut Value) -> bool {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(items) => return items.iter_mut().fold(false, |any, item| hide_inside(mask, item) | any),
        Value::Object(members) => {
            let mut any = false;
            for (key, mut member) in std::mem::take(members) {
                let hidden_key = mask.apply(&key);
                any |= hide_inside(mask, &mut member) | (hidden_key != key);
                members.insert(hidden_key, member);
            }
            return any;
        }
        _ => return false,
    };
    let hidden = mask.apply(&text);
    let is_changed = hidden != text;
    if is_changed {
        *value = hidden.into();
    }
    is_changed
}

/// Its `json.dumps` escapes all but ASCII, also in the JSON that a tool returns as text.
fn as_python_writes_it(secret: &str) -> String {
    let quoted = Value::from(secret).to_string();
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(ascii @ ..0x7f) => char::from(ascii).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    quoted[1..quoted.len() - 1].encode_utf16().map(escape).collect()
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
