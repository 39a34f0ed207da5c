//! Reads a bundle's settings back out of its entry. The entry is the only record of them, as it may have been edited.

use std::path::Path;

use super::inputs::{Answers, Inputs, Settings, Wanted};
use super::launch::Program;
use super::manifest::Manifest;
use super::text::{Origin, Text};
use crate::Result;
use crate::config::Command;

/// A word that a template spells out is a surer match than one that any setting could be.
const SPELLED_OUT: usize = 1000;
/// So is a word in the place of a flag's fixed value.
const EDITED_VALUE: usize = 100;

pub(super) fn read(command: &Command, folder: &Path, old: &Manifest, new: &Manifest) -> Result<Settings> {
    let marked = |manifest: &Manifest| manifest.launch(folder, &mut Inputs::with(Answers::Marks, None));
    let (old_templates, new_templates) = (marked(old)?, marked(new)?);
    let mut settings = Settings::new();
    read_args(&old_templates.args, &command.args, old, &mut settings);
    read_word(&old_templates.program, &command.program, old, &mut settings);
    read_env(&old_templates, command, old, &mut settings);
    // A setting that has a default and no value was cleared, and stays so.
    for template in old_templates.args.iter().chain(old_templates.env.iter().map(|(_, template)| template)) {
        if let Some(setting) = whole_setting(template, old).filter(|setting| !setting.defaults.is_empty()) {
            settings.entry(setting.name).or_default();
        }
    }
    // The new version may have another name for the setting behind a variable or a flag.
    read_flags(&new_templates.args, &command.args, new, &mut settings);
    read_env(&new_templates, command, new, &mut settings);
    Ok(settings)
}

fn read_flags(templates: &[Text], args: &[String], manifest: &Manifest, settings: &mut Settings) {
    let is_flag = |template: &Text| matches!(template.parts().first(), Some((text, _)) if text.starts_with("--"));
    for (at, flag) in templates.iter().enumerate().filter(|(_, template)| is_flag(template)) {
        args.iter().for_each(|arg| read_word(flag, arg, manifest, settings));
        let value = args.iter().skip_while(|arg| **arg != flag.revealed()).nth(1).filter(|arg| !arg.starts_with("--"));
        let is_single = |template: &&Text| whole_setting(template, manifest).is_some_and(|setting| !setting.several);
        if let (Some(template), Some(value)) = (templates.get(at + 1).filter(is_single), value) {
            read_word(template, value, manifest, settings);
        }
    }
}

fn read_env(templates: &Program, command: &Command, manifest: &Manifest, settings: &mut Settings) {
    for (name, template) in &templates.env {
        if let Some((_, value)) = command.env.iter().find(|(saved, _)| saved == name) {
            read_word(template, value, manifest, settings);
        }
    }
}

fn read_word(template: &Text, word: &str, manifest: &Manifest, settings: &mut Settings) {
    for (name, value) in values_in(template, word).unwrap_or_default() {
        let values = if manifest.setting(name).several { value.split(',').collect() } else { vec![value] };
        let values = values.into_iter().filter(|value| !value.is_empty()).map(str::to_owned);
        settings.entry(name.to_owned()).or_insert_with(|| values.collect());
    }
}

/// The setting that is all of a template.
fn whole_setting(template: &Text, manifest: &Manifest) -> Option<Wanted> {
    match template.parts() {
        [(_, Origin::Setting(name))] => Some(manifest.setting(name)),
        _ => None,
    }
}

/// Each setting's name and value, if `word` fits the template.
fn values_in<'a>(template: &'a Text, word: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (mut values, mut rest) = (Vec::new(), word);
    for (index, (text, origin)) in template.parts().iter().enumerate() {
        let Origin::Setting(name) = origin else {
            rest = rest.strip_prefix(text.as_str())?;
            continue;
        };
        let end = match &template.parts()[index + 1..] {
            [] | [(_, Origin::Setting(_)), ..] => rest.len(),
            [(last, _)] => rest.strip_suffix(last.as_str())?.len(),
            [(next, _), ..] => rest.match_indices(next.as_str()).map(|(at, _)| at).find(|at| !is_open(&rest[..*at]))?,
        };
        values.push((name.as_str(), &rest[..end]));
        rest = &rest[end..];
    }
    if rest.is_empty() { Some(values) } else { None }
}

/// Whether a text ends inside a `${…}`.
fn is_open(text: &str) -> bool {
    text.rsplit_once("${").is_some_and(|(_, after)| !after.contains('}'))
}

/// Lines the arguments up with their templates as well as can be. The person may have added or removed some.
fn read_args(templates: &[Text], args: &[String], manifest: &Manifest, settings: &mut Settings) {
    let is_flag = |arg: &str| arg.starts_with('-') && arg.parse::<f64>().is_err();
    let is_added_flag =
        |arg: &str| is_flag(arg) && !arg.contains('=') && templates.iter().all(|template| template.revealed() != arg);
    let wholes: Vec<Option<Wanted>> = templates.iter().map(|template| whole_setting(template, manifest)).collect();
    // For the templates and arguments from here on: the best score, and how many of each its first step takes.
    let mut best = vec![vec![(0, 0, 0); args.len() + 1]; templates.len() + 1];
    for (at, template) in templates.iter().enumerate().rev() {
        for first in (0..args.len()).rev() {
            let mut steps = vec![(best[at][first + 1].0, 0, 1), (best[at + 1][first].0, 1, 0)];
            let mut take = |count: usize, score: usize| steps.push((score + best[at + 1][first + count].0, 1, count));
            let before = first.checked_sub(1).map(|before| args[before].as_str());
            let follows_own_flag = at > 0 && before.is_some_and(|it| is_flag(it) && it == templates[at - 1].revealed());
            match &wholes[at] {
                None if values_in(template, &args[first]).is_some() => take(1, SPELLED_OUT),
                None if follows_own_flag && !is_flag(&template.revealed()) && !is_flag(&args[first]) => {
                    take(1, EDITED_VALUE);
                }
                None => {}
                Some(setting) => {
                    let is_expected = setting.required || !setting.defaults.is_empty();
                    let run = args[first..].iter().take_while(|arg| !is_flag(arg)).count();
                    let most = if setting.several { run } else { run.max(usize::from(follows_own_flag)).min(1) };
                    if is_expected || !before.is_some_and(is_added_flag) {
                        let bonus = usize::from(is_expected) + usize::from(follows_own_flag) + 1;
                        (1..=most).for_each(|count| take(count, count + 2 * bonus));
                    }
                }
            }
            best[at][first] = steps.into_iter().max_by_key(|step| step.0).unwrap_or_default();
        }
    }
    let (mut at, mut first) = (0, 0);
    while at < templates.len() && first < args.len() {
        let (_, templates_taken, count) = best[at][first];
        let taken = &args[first..first + count];
        match (&wholes[at], taken) {
            _ if templates_taken == 0 || count == 0 => {}
            (None, [word]) => read_word(&templates[at], word, manifest, settings),
            (None, _) => {}
            (Some(setting), _) => {
                let values = taken.iter().filter(|value| !value.is_empty()).cloned();
                settings.entry(setting.name.clone()).or_insert_with(|| values.collect());
            }
        }
        (at, first) = (at + templates_taken, first + count);
    }
}
