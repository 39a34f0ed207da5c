//! The prompt for each kind of control. It only collects input: the host says whether that is valid.

use midcall_form::{ChoiceOption, Control, Field, Input};

use super::editor::{self, Style};
use super::screen::{Line, Screen};
use super::summary::{holds_secret, summary};
use super::{moment, picker};
use crate::exit::Result;

const SECRET_WARNING: &str =
    "This looks like a secret. Servers should ask for secrets through a link, so type it only if you trust this one.";
pub(super) const SKIP: &str = "(no answer)";

#[derive(Clone, Copy)]
pub(super) struct Prompt<'a> {
    pub(super) heading: &'a [Line],
    pub(super) control: &'a Control,
    pub(super) current: Option<&'a Input>,
    /// Whether a list of choices offers to give no answer.
    pub(super) skippable: bool,
}

impl Prompt<'_> {
    /// `None` is Esc.
    pub(super) async fn ask(&self, screen: &mut Screen) -> Result<Option<Input>> {
        if let Some(Input::Json { text }) = self.current {
            return self.json(screen, text).await;
        }
        let picked = if let Some(Input::Choice { picked }) = self.current { picked.clone() } else { Vec::new() };
        Ok(match self.control {
            Control::Boolean => {
                let at = match self.current {
                    Some(Input::Boolean { value: Some(value) }) => Some(usize::from(!value)),
                    // An untouched required box is false.
                    _ if !self.skippable => Some(1),
                    _ => None,
                };
                let choice = self.one_of(screen, vec!["Yes".into(), "No".into()], at).await?;
                choice.map(|index| Input::Boolean { value: index.map(|index| index == 0) })
            }
            Control::Choice { options } => {
                let choice = self.one_of(screen, labels(options), picked.first().copied()).await?;
                choice.map(|index| Input::Choice { picked: index.into_iter().collect() })
            }
            Control::MultiChoice { options } => picker::several(screen, self.heading, &labels(options), picked)
                .await?
                .map(|picked| Input::Choice { picked }),
            Control::List { item } => Box::pin(self.list(screen, item)).await?,
            Control::NestedList { item } => Box::pin(self.list(screen, item)).await?.map(|input| match input {
                Input::List { rows } if rows.is_empty() && self.skippable => Input::Unset,
                other => other,
            }),
            Control::Object { fields, other, open } => Box::pin(self.object(screen, fields, other, *open)).await?,
            Control::Shapes { shapes } => Box::pin(self.shapes(screen, shapes)).await?,
            Control::Any => Box::pin(self.any(screen)).await?,
            _ => self.text(screen).await?,
        })
    }

    /// For a value that its control cannot show.
    async fn json(&self, screen: &mut Screen, text: &str) -> Result<Option<Input>> {
        let style = if holds_secret(self.control) { Style::Masked } else { Style::Lines };
        let heading = [self.heading, &[Line::quiet("JSON")]].concat();
        Ok(editor::edit(screen, &heading, text, style).await?.map(|text| Input::Json { text }))
    }

    pub(super) async fn one_of(
        &self,
        screen: &mut Screen,
        mut labels: Vec<String>,
        at: Option<usize>,
    ) -> Result<Option<Option<usize>>> {
        let count = labels.len();
        if self.skippable || count == 0 {
            labels.push(SKIP.into());
        }
        let start = at.unwrap_or(if self.skippable { count } else { 0 });
        Ok(picker::one(screen, self.heading, &labels, start)
            .await?
            .map(|index| if index < count { Some(index) } else { None }))
    }

    async fn text(&self, screen: &mut Screen) -> Result<Option<Input>> {
        let example =
            |placeholder: &Option<String>| placeholder.as_ref().map(|text| Line::quiet(format!("For example: {text}")));
        let (style, hint) = match self.control {
            Control::Text { multiline, placeholder, .. } => {
                (if *multiline { Style::Lines } else { Style::Line }, example(placeholder))
            }
            Control::Json { placeholder } => {
                let shape = placeholder.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
                (Style::Lines, Some(Line::quiet(format!("JSON {shape}"))))
            }
            Control::Secret => (Style::Masked, Some(Line::warning(SECRET_WARNING))),
            Control::Date => (Style::Word, Some(Line::quiet("YYYY-MM-DD"))),
            Control::DateTime => (Style::Word, Some(Line::quiet(moment::HINT))),
            Control::Number { integer: false } => (Style::Word, Some(Line::quiet("With a decimal point, like 1234.5"))),
            _ => (Style::Word, None),
        };
        let original = self.current.map(moment::typed);
        let mut text = original.clone().unwrap_or_default();
        let mut error = None;
        loop {
            let heading = [self.heading, hint.as_slice(), error.as_slice()].concat();
            let Some(edited) = editor::edit(screen, &heading, &text, style).await? else { return Ok(None) };
            text = edited;
            return Ok(Some(match (self.control, self.current) {
                (_, Some(current)) if original.as_ref() == Some(&text) => current.clone(),
                (Control::Number { .. }, _) => Input::Number { text, decimal: '.' },
                (Control::DateTime, _) => match moment::read(&text) {
                    Ok(input) => input,
                    Err(fault) => {
                        error = Some(Line::error(fault.to_string()));
                        continue;
                    }
                },
                _ => Input::Text { text },
            }));
        }
    }

    async fn list(&self, screen: &mut Screen, item: &Control) -> Result<Option<Input>> {
        #[derive(Clone)]
        enum Action {
            Done,
            Edit(usize),
            Remove,
        }
        let mut rows = if let Some(Input::List { rows }) = self.current { rows.clone() } else { Vec::new() };
        loop {
            let numbered = |(index, row): (usize, &Input)| (format!("{}. {}", index + 1, summary(item, row)), index);
            let items: Vec<_> = rows.iter().enumerate().map(numbered).collect();
            let mut actions =
                vec![("Done".to_owned(), Action::Done), ("Add an item".to_owned(), Action::Edit(rows.len()))];
            if !rows.is_empty() {
                actions.push(("Remove an item".to_owned(), Action::Remove));
            }
            actions.extend(items.iter().map(|(label, index)| (label.clone(), Action::Edit(*index))));
            match picker::menu(screen, self.heading, &actions).await? {
                None => return Ok(None),
                Some(Action::Done) => return Ok(Some(Input::List { rows })),
                Some(Action::Remove) => {
                    if let Some(index) = picker::menu(screen, &[Line::strong("Remove which item?")], &items).await? {
                        rows.remove(index);
                    }
                }
                Some(Action::Edit(index)) => {
                    let heading = [self.heading, &[Line::plain(format!("Item {}", index + 1))]].concat();
                    let prompt =
                        Prompt { heading: &heading, control: item, current: rows.get(index), skippable: false };
                    match (prompt.ask(screen).await?, rows.get_mut(index)) {
                        (Some(input), Some(row)) => *row = input,
                        (input, _) => rows.extend(input),
                    }
                }
            }
        }
    }
}

/// A field's label with its remarks, and its description.
pub(super) fn title(field: &Field, source: Option<&str>) -> Vec<Line> {
    let optional = if field.required { None } else { Some("optional") };
    let remarks: Vec<_> = [optional, field.limits.as_deref(), source].into_iter().flatten().collect();
    let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) };
    let mut lines = vec![Line::strong(format!("{}{remarks}", field.label))];
    lines.extend(field.description.iter().flat_map(|text| text.lines()).map(Line::quiet));
    lines
}

pub(super) fn labels<'a>(options: impl IntoIterator<Item = &'a ChoiceOption>) -> Vec<String> {
    let label = |option: &ChoiceOption| match &option.description {
        Some(description) => format!("{} ({description})", option.label),
        None => option.label.clone(),
    };
    options.into_iter().map(label).collect()
}
