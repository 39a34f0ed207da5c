//! The prompts for an object, a map, a choice between shapes and a value of any type.

use midcall_form::{Control, Field, Input, Member, Shape};

use super::control::{Prompt, SKIP, labels, title};
use super::editor::{self, Style};
use super::picker;
use super::screen::{Line, Screen};
use super::summary::member_summary;
use crate::exit::Result;

#[derive(Clone)]
enum Action {
    Done,
    Skip,
    Add,
    Remove,
    /// The index of a field.
    EditListed(usize),
    /// The index of a member.
    EditOther(usize),
}

impl Prompt<'_> {
    /// A new object is asked field by field. One that has a value, and a map, get a menu.
    pub(super) async fn object(
        &self,
        screen: &mut Screen,
        fields: &[Field],
        other: &Control,
        open: bool,
    ) -> Result<Option<Input>> {
        let is_new = !matches!(self.current, Some(Input::Object { .. }));
        let start = self.current.filter(|_| !is_new).cloned().unwrap_or_else(|| self.control.new_input());
        let mut members = if let Input::Object { members } = start { members } else { Vec::new() };
        if is_new && !fields.is_empty() {
            if self.skippable {
                match picker::menu(screen, self.heading, &[(SKIP, false), ("Fill in", true)]).await? {
                    None => return Ok(None),
                    Some(false) => return Ok(Some(Input::Unset)),
                    Some(true) => {}
                }
            }
            // Esc leads to the menu, so that it does not throw away the fields before.
            if self.walk(screen, fields, &mut members).await? && !open {
                return Ok(Some(Input::Object { members }));
            }
            if screen.was_left_by_shortcut() {
                return Ok(None);
            }
        }
        loop {
            match picker::menu(screen, self.heading, &self.actions(fields, other, open, &members)).await? {
                None => return Ok(None),
                Some(Action::Skip) => return Ok(Some(Input::Unset)),
                Some(Action::Done) if self.skippable && members.is_empty() && is_new => return Ok(Some(Input::Unset)),
                Some(Action::Done) => return Ok(Some(Input::Object { members })),
                Some(Action::EditListed(index)) => {
                    self.listed(screen, fields, index, &mut members).await?;
                }
                Some(Action::Add) => members.extend(self.other(screen, other, None).await?),
                Some(Action::EditOther(index)) => {
                    if let Some(member) = self.other(screen, other, Some(&members[index])).await? {
                        members[index] = member;
                    }
                }
                Some(Action::Remove) => {
                    let items = other_members(other, &members);
                    if let Some(index) = picker::menu(screen, &[Line::strong("Remove which item?")], &items).await? {
                        members.remove(index);
                    }
                }
            }
        }
    }

    fn actions(&self, fields: &[Field], other: &Control, open: bool, members: &[Member]) -> Vec<(String, Action)> {
        let others = other_members(other, members);
        let mut actions = vec![("Done".to_owned(), Action::Done)];
        if open {
            actions.push(("Add an item".to_owned(), Action::Add));
        }
        if !others.is_empty() {
            actions.push(("Remove an item".to_owned(), Action::Remove));
        }
        for (index, field) in fields.iter().enumerate() {
            let label = match position_of(field, members) {
                Some(at) => member_summary(fields, other, &members[at]),
                None => format!("{}: {SKIP}", field.label),
            };
            actions.push((label, Action::EditListed(index)));
        }
        actions.extend(others.into_iter().map(|(label, index)| (label, Action::EditOther(index))));
        if self.skippable && !members.is_empty() {
            actions.push((SKIP.to_owned(), Action::Skip));
        }
        actions
    }

    /// Says whether it got to the end.
    async fn walk(&self, screen: &mut Screen, fields: &[Field], members: &mut Vec<Member>) -> Result<bool> {
        for (index, field) in fields.iter().enumerate() {
            let is_tag = matches!(&field.control, Control::Choice { options } if options.len() == 1);
            let is_settled = is_tag && field.initial.is_some();
            if !is_settled && !self.listed(screen, fields, index, members).await? {
                return Ok(false);
            }
            // A stray Enter must not answer a required field with empty text. The menu can still give that.
            if field.initial.is_none() {
                let blank = Member::listed(&field.name, Input::Text { text: String::new() });
                members.retain(|member| *member != blank);
            }
        }
        Ok(true)
    }

    /// Asks for one field, and says whether it was answered.
    async fn listed(
        &self,
        screen: &mut Screen,
        fields: &[Field],
        index: usize,
        members: &mut Vec<Member>,
    ) -> Result<bool> {
        let field = &fields[index];
        let at = position_of(field, members);
        let heading = [self.heading, &title(field, None)].concat();
        // An object that holds only what it started with has not been asked yet.
        let is_unasked = |input: &&Input| matches!(input, Input::Object { .. }) && **input == field.control.new_input();
        let current = at.map(|at| &members[at].input).filter(|input| !is_unasked(input));
        let prompt = Prompt { heading: &heading, control: &field.control, current, skippable: !field.required };
        let Some(input) = prompt.ask_or_null(screen, field).await? else { return Ok(false) };
        let is_left_out = !field.required && is_empty(&input) && current != Some(&input);
        match at {
            Some(at) if is_left_out || input == Input::Unset => {
                members.remove(at);
            }
            Some(at) => members[at].input = input,
            None if is_left_out || input == Input::Unset => {}
            None => {
                let after = fields[index + 1..].iter().filter_map(|later| position_of(later, members)).min();
                members.insert(after.unwrap_or(members.len()), Member::listed(&field.name, input));
            }
        }
        Ok(true)
    }

    /// Asks for a name and then for its value.
    async fn other(&self, screen: &mut Screen, control: &Control, before: Option<&Member>) -> Result<Option<Member>> {
        let heading = [self.heading, &[Line::plain("Name")]].concat();
        let key = before.map_or("", |member| member.key.as_str());
        let Some(key) = editor::edit(screen, &heading, key, Style::Line).await? else { return Ok(None) };
        let member = Member::other(&key, Input::Unset);
        let current = before.map(|member| &member.input);
        let is_text = matches!(control, Control::Text { .. } | Control::Any)
            && matches!(current, None | Some(Input::Text { .. } | Input::Json { .. }));
        let control = if member.masked && is_text { &Control::Secret } else { control };
        let heading = [self.heading, &[Line::plain(format!("Value of {key}"))]].concat();
        let prompt = Prompt { heading: &heading, control, current, skippable: false };
        Ok(Box::pin(prompt.ask(screen)).await?.map(|input| Member { input, ..member }))
    }

    pub(super) async fn ask_or_null(&self, screen: &mut Screen, field: &Field) -> Result<Option<Input>> {
        if field.nullable {
            let labels = ["Enter a value".to_owned(), "Send null".to_owned()];
            let start = usize::from(self.current == Some(&Input::Null));
            match picker::one(screen, self.heading, &labels, start).await? {
                None => return Ok(None),
                Some(0) => {}
                Some(_) => return Ok(Some(Input::Null)),
            }
        }
        let current = self.current.filter(|input| **input != Input::Null);
        Box::pin(Prompt { current, ..*self }.ask(screen)).await
    }

    pub(super) async fn shapes(&self, screen: &mut Screen, shapes: &[Shape]) -> Result<Option<Input>> {
        let before =
            if let Some(Input::Shape { shape, input }) = self.current { Some((*shape, &**input)) } else { None };
        let labels = labels(shapes.iter().map(|shape| &shape.option));
        let Some(picked) = self.one_of(screen, labels, before.map(|(shape, _)| shape)).await? else { return Ok(None) };
        let Some(shape) = picked else { return Ok(Some(Input::Unset)) };
        let current = before.filter(|(earlier, _)| *earlier == shape).map(|(_, input)| input);
        let heading = [self.heading, &[Line::plain(&shapes[shape].option.label)]].concat();
        let prompt = Prompt { heading: &heading, control: &shapes[shape].control, current, skippable: false };
        Ok(Box::pin(prompt.ask(screen)).await?.map(|input| Input::Shape { shape, input: Box::new(input) }))
    }

    /// Asks for the type and then for the value.
    pub(super) async fn any(&self, screen: &mut Screen) -> Result<Option<Input>> {
        let types = [
            ("Text", Some(Control::Text { multiline: false, format: None, placeholder: None })),
            ("Number", Some(Control::Number { integer: false })),
            ("Yes or no", Some(Control::Boolean)),
            ("List", Some(Control::NestedList { item: Box::new(Control::Any) })),
            ("Object", Some(Control::Object { fields: Vec::new(), other: Box::new(Control::Any), open: true })),
            ("Null", None),
        ];
        let before = match self.current {
            Some(Input::Text { .. }) => Some(0),
            Some(Input::Number { .. }) => Some(1),
            Some(Input::Boolean { .. }) => Some(2),
            Some(Input::List { .. }) => Some(3),
            Some(Input::Object { .. }) => Some(4),
            Some(Input::Null) => Some(5),
            _ => None,
        };
        let labels = types.iter().map(|(label, _)| (*label).to_owned()).collect();
        let Some(picked) = self.one_of(screen, labels, before).await? else { return Ok(None) };
        let Some(index) = picked else { return Ok(Some(Input::Unset)) };
        let Some(control) = &types[index].1 else { return Ok(Some(Input::Null)) };
        let current = if before == picked { self.current } else { None };
        Box::pin(Prompt { heading: self.heading, control, current, skippable: false }.ask(screen)).await
    }
}

fn position_of(field: &Field, members: &[Member]) -> Option<usize> {
    members.iter().position(|member| member.listed && member.key == field.name && member.input != Input::Unset)
}

/// The label and the index of each member that is no field.
fn other_members(control: &Control, members: &[Member]) -> Vec<(String, usize)> {
    let others = members.iter().enumerate().filter(|(_, member)| !member.listed);
    others.map(|(index, member)| (member_summary(&[], control, member), index)).collect()
}

fn is_empty(input: &Input) -> bool {
    match input {
        Input::Text { text } | Input::Number { text, .. } | Input::Json { text } => text.is_empty(),
        Input::Boolean { value } => value.is_none(),
        Input::Choice { picked } => picked.is_empty(),
        Input::List { rows } => rows.is_empty(),
        _ => false,
    }
}
