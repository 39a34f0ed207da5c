//! What was typed as an item's arguments, into its form or as JSON.

use std::collections::HashMap;

use midcall_form::{Draft, FieldCheck, Form, Input};
use parking_lot::Mutex;

use super::raw_arguments;
use crate::api::Target;
use crate::questions::save_input;

struct Typed {
    /// The one on screen, to whose fields the draft's indexes point.
    form: Form,
    draft: Draft,
    /// While it stands in the form's place.
    json: Option<String>,
}

#[derive(Default)]
pub(crate) struct ArgumentDrafts(Mutex<HashMap<Target, Typed>>);

impl ArgumentDrafts {
    /// The draft, and the JSON text if that is shown. If the server has changed the form, what still fits is kept.
    pub(crate) fn open(&self, target: &Target, form: &Form) -> (Draft, Option<String>) {
        let mut all = self.0.lock();
        let (draft, json) = all.remove(target).map(|typed| (carry_over(&typed, form), typed.json)).unwrap_or_default();
        all.insert(target.clone(), Typed { form: form.clone(), draft: draft.clone(), json: json.clone() });
        (draft, json)
    }

    /// `None` if the form was never opened.
    pub(crate) fn edit(&self, target: &Target, field: usize, input: &Input) -> Option<FieldCheck> {
        self.with(target, |Typed { form, draft, .. }| {
            save_input(form, draft, field, input);
            form.check_input(field, input)
        })
    }

    pub(crate) fn set_json(&self, target: &Target, json: Option<String>) {
        self.with(target, |typed| typed.json = json);
    }

    pub(crate) fn show_form(&self, target: &Target, draft: Draft) {
        self.with(target, |typed| (typed.draft, typed.json) = (draft, None));
    }

    /// Whether the form on screen is still this one. A server can change a tool while it is open.
    pub(crate) fn is_current(&self, target: &Target, form: &Form) -> bool {
        self.with(target, |typed| typed.form.model() == form.model()).unwrap_or(true)
    }

    /// A secret is held only until its call starts.
    pub(crate) fn forget_secrets(&self, target: &Target) {
        self.with(target, |Typed { form, draft, json }| {
            *draft = form.without_secrets(draft);
            *json = json.take().map(|text| raw_arguments::without_secrets(form, text));
        });
    }

    fn with<T>(&self, target: &Target, work: impl FnOnce(&mut Typed) -> T) -> Option<T> {
        self.0.lock().get_mut(target).map(work)
    }
}

/// An input follows its field's name. Where the control has changed, only a value that is valid there follows.
fn carry_over(Typed { form: old, draft, .. }: &Typed, new: &Form) -> Draft {
    let places: HashMap<&str, usize> =
        new.model().fields.iter().enumerate().map(|(index, field)| (field.name.as_str(), index)).collect();
    let plain = old.without_secrets(draft);
    let mut carried = Draft::default();
    for (&from, input) in &draft.0 {
        let field = &old.model().fields[from];
        let Some(&to) = places.get(field.name.as_str()) else { continue };
        let fits = if field.control == new.model().fields[to].control && old.definition(from) == new.definition(to) {
            Some(input.clone())
        } else {
            // A secret must not turn up in a control that shows it.
            old.value_in(from, draft)
                .filter(|_| plain.0.contains_key(&from))
                .and_then(|value| new.input_for(to, &value))
        };
        carried.0.extend(fits.map(|input| (to, input)));
    }
    carried
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::api::ItemKind;

    fn after_change(before: Value, typed: Value, after: Value) -> Value {
        let form = |properties| Form::for_arguments(&json!({ "type": "object", "properties": properties }));
        let (before, after) = (form(before), form(after));
        let target = Target { server: "dev".into(), kind: ItemKind::Tool, name: "deploy".into() };
        let drafts = ArgumentDrafts::default();
        drafts.open(&target, &before);
        for (field, input) in before.draft_from(typed.as_object().unwrap()).0 {
            drafts.edit(&target, field, &input);
        }
        after.answer(&drafts.open(&target, &after).0).unwrap().into()
    }

    #[test]
    fn arguments_follow_their_names_and_options_their_values() {
        let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
        let before = json!({ "gone": text, "name": text, "stage": { "enum": ["test", "live"] }, "count": text });
        let after = json!({ "count": number, "stage": { "enum": ["live", "test"] }, "new": text, "name": text });
        let typed = json!({ "gone": "x", "name": "Köln", "stage": "test", "count": "many" });
        assert_eq!(after_change(before, typed, after), json!({ "stage": "test", "name": "Köln" }));
    }

    #[test]
    fn an_option_that_kept_its_label_does_not_pass_for_another_value() {
        let stage = |value| json!({ "stage": { "oneOf": [{ "const": value, "title": "Default" }, { "const": "x" }] } });
        assert_eq!(after_change(stage("test"), json!({ "stage": "test" }), stage("live")), json!({}));
    }

    #[test]
    fn a_secret_does_not_move_into_a_field_that_shows_it() {
        let before = json!({ "word": { "type": "string", "format": "password" } });
        let after = json!({ "word": { "type": "string" } });
        assert_eq!(after_change(before, json!({ "word": "hunter2" }), after), json!({}));
    }
}
