//! The entry that an update saves: the new version's, with all that the person changed in the old one.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::folders::Installed;
use super::inputs::{Answers, Inputs, Settings};
use super::launch::Program;
use super::manifest::Manifest;
use super::runtime::is_python;
use super::settings;
use super::text::{Origin, Text};
use crate::config::variables::without_secret_names;
use crate::config::{Address, Command};
use crate::{ErrorCode, HostError, Result};

pub(super) struct Update {
    pub(super) settings: Settings,
    saved: Command,
    /// What the old version and the new one each make of the saved settings.
    old: Program,
    untouched: Program,
}

impl Update {
    /// `None` for a server that was removed.
    pub(super) fn of(installed: &Installed, new: &Manifest) -> Result<Option<Self>> {
        let Some(entry) = installed.entry.as_ref().and_then(|entry| entry.as_object()) else { return Ok(None) };
        let unfit = |cause: &str| {
            let message = format!("\"{}\" cannot be updated. {cause} Correct it in mcp.json.", installed.server);
            HostError::new(ErrorCode::Config, message)
        };
        let Address::Command(saved) = Address::parse(entry).map_err(|cause| unfit(&cause.to_string()))? else {
            return Err(unfit("It has no command."));
        };
        let Installed { folder, manifest: old, .. } = installed;
        let settings = settings::read(&saved, folder, old, new)?;
        let made =
            |manifest: &Manifest| manifest.launch(folder, &mut Inputs::with(Answers::Untouched, Some(&settings)));
        let (old, untouched) = (made(old)?, made(new)?);
        Ok(Some(Self { settings, saved, old, untouched }))
    }

    /// `new` is what the new version makes of the form.
    pub(super) fn keep_changes(&self, new: Program) -> Program {
        let (saved, old_program) = (&self.saved, self.old.program.revealed());
        let is_as_installed = saved.program == old_program || is_python(&saved.program) && is_python(&old_program);
        let cwd = saved.cwd.clone().unwrap_or_default();
        Program {
            program: if is_as_installed { new.program } else { as_saved(&saved.program) },
            args: self.args(&new.args),
            env: self.env(&new.env),
            cwd: if cwd == self.old.cwd { new.cwd } else { cwd },
        }
    }

    /// What was just typed in the form comes first, then what was changed by hand, then the new version.
    fn env(&self, new: &[(String, Text)]) -> Vec<(String, Text)> {
        let find = |env: &[(String, Text)], name: &str| env.iter().find(|row| row.0 == name).map(|row| row.1.clone());
        let value = |env: &[(String, Text)], name: &str| find(env, name).map(|text| text.revealed());
        let mut names: Vec<&String> = self.saved.env.iter().map(|(name, _)| name).collect();
        names.extend(new.iter().map(|(name, _)| name).filter(|name| self.saved.env.iter().all(|row| row.0 != **name)));
        let mut env = Vec::new();
        for name in names {
            let saved = self.saved.env.iter().find(|row| row.0 == *name).map(|row| row.1.clone());
            let (old, untouched) = (value(&self.old.env, name), value(&self.untouched.env, name));
            let is_typed = value(new, name) != untouched;
            // A setting that is used twice is stored under two names, and that is no edit.
            let is_edited = saved.as_deref().map(without_secret_names) != old.as_deref().map(without_secret_names);
            let keeps = saved == value(new, name) || !is_typed && (is_edited || old == untouched);
            let text = if keeps { saved.as_deref().map(as_saved) } else { find(new, name) };
            env.extend(text.map(|text| (name.clone(), text)));
        }
        env
    }

    fn args(&self, new: &[Text]) -> Vec<Text> {
        let revealed = |words: &[Text]| words.iter().map(Text::revealed).collect::<Vec<_>>();
        let (old, saved, new_words) = (revealed(&self.old.args), &self.saved.args, revealed(new));
        let mut args = Vec::new();
        for (index, (publisher, person)) in changes(&old, &new_words).into_iter().zip(changes(&old, saved)).enumerate()
        {
            if new_words[publisher.before.clone()] != saved[person.before.clone()] {
                args.extend_from_slice(&new[publisher.before]);
            }
            args.extend(saved[person.before].iter().map(|word| as_saved(word)));
            let Some(word) = person.word.map(|at| &saved[at]) else { continue };
            let is_replaced = publisher.word.is_none_or(|at| new_words[at] != old[index]);
            if is_replaced && without_secret_names(word) == without_secret_names(&old[index]) {
                args.extend(publisher.word.map(|at| new[at].clone()));
            } else {
                args.push(as_saved(word));
            }
        }
        args
    }
}

fn as_saved(text: &str) -> Text {
    Text::new(text, Origin::Saved)
}

/// What became of one word, as indexes into the changed list.
#[derive(Clone, Default)]
struct Change {
    /// The words that were put before it.
    before: std::ops::Range<usize>,
    /// Itself or its replacement.
    word: Option<usize>,
}

/// One for each old word, and a last one for what was added at the end.
fn changes(old: &[String], changed: &[String]) -> Vec<Change> {
    let mut changes = vec![Change::default(); old.len() + 1];
    // Only the positions of equal runs are taken from the diff. What lies between two of them is one change.
    let diff = capture_diff_slices(Algorithm::Myers, old, changed);
    let equal = diff.iter().map(|op| op.as_tag_tuple()).filter(|(tag, ..)| *tag == DiffTag::Equal);
    let pairs = equal.flat_map(|(_, from, to)| from.zip(to)).chain([(old.len(), changed.len())]);
    let (mut from, mut to) = (0, 0);
    for (equal_from, equal_to) in pairs {
        while from < equal_from && to < equal_to {
            changes[from].word = Some(to);
            (from, to) = (from + 1, to + 1);
        }
        changes[equal_from] = Change { before: to..equal_to, word: (equal_from < old.len()).then_some(equal_to) };
        (from, to) = (equal_from + 1, equal_to + 1);
    }
    changes
}
