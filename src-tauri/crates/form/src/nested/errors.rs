//! Puts each error of a nested value at the control that it is about.

use std::collections::HashSet;

use serde_json::Value;

use super::part::Part;
use crate::validator::Validator;
use crate::{Input, PartError};

impl Part {
    /// At most one for each control.
    pub(crate) fn errors(&self, input: &Input, validator: &Validator) -> Vec<PartError> {
        let reading = self.read(input);
        let value = reading.value.unwrap_or_default();
        let mut problems = reading.mistakes;
        let mut invalid = if *input == Input::Unset { Vec::new() } else { validator.problems(&value) };
        if !problems.is_empty() {
            // Of an unfinished value, only what is wrong with one control by itself is sure to stay wrong.
            invalid.retain(|problem| !part_of(&value, &problem.path).is_object() && !problem.path.is_empty());
            invalid.retain(|problem| self.steps_drawn(input, &problem.path) == problem.path.len());
        }
        problems.extend(invalid);

        let mut seen = HashSet::new();
        let mut errors = Vec::new();
        for mut problem in problems {
            let drawn = self.steps_drawn(input, &problem.path);
            let path: Vec<_> = problem.path.drain(..drawn).collect();
            if seen.insert(path.clone()) {
                errors.push(PartError { message: problem.sentence(part_of(&value, &path)), path });
            }
        }
        errors
    }

    /// How many of the first steps of `path` lead to a control that shows errors of its own.
    fn steps_drawn(&self, input: &Input, path: &[String]) -> usize {
        let Some((step, rest)) = path.split_first() else { return 0 };
        let (part, input) = match (self, input) {
            (Self::Shapes(shapes), Input::Shape { shape, input }) => {
                return shapes.get(*shape).map_or(0, |shape| shape.steps_drawn(input, path));
            }
            (Self::List(_) | Self::Any, Input::List { rows }) => {
                let item = if let Self::List(item) = self { item } else { self };
                let Some(row) = step.parse().ok().and_then(|index: usize| rows.get(index)) else { return 0 };
                (item, row)
            }
            (Self::Object(_) | Self::Any, Input::Object { members }) => {
                match (self, members.iter().find(|member| member.key == *step)) {
                    (Self::Object(object), Some(member)) => (object.part_for(step, member.listed), &member.input),
                    (Self::Object(object), None) => return usize::from(object.listed.contains_key(step)),
                    (_, Some(member)) => (self, &member.input),
                    (_, None) => return 0,
                }
            }
            _ => return 0,
        };
        1 + part.steps_drawn(input, rest)
    }
}

fn part_of<'a>(value: &'a Value, path: &[String]) -> &'a Value {
    path.iter().fold(value, |part, step| match step.parse::<usize>() {
        Ok(index) if part.is_array() => &part[index],
        _ => &part[step],
    })
}
