//! An agent's state during one run.

use json_patch::{Patch, PatchOperation};
use serde::Deserialize;
use serde_json::{Map, Value};

/// A patch that copies can double the state with each step, and one that moves can bury it ever deeper.
const LARGEST: usize = 16 << 20;
const DEEPEST_PATH: usize = 64;
/// A deeper state could be stored, but not parsed again.
const DEEPEST: usize = 127;
const MOST_REARRANGEMENTS: usize = 1000;

pub(super) struct State {
    /// As the protocol has it: each snapshot replaces the last.
    pub(super) latest: Value,
    /// Every top-level key that this run has set. Some agents put only one step's changes in each snapshot.
    pub(super) changes: Map<String, Value>,
    rearrangements: usize,
}

impl State {
    pub(super) fn new(before: Value) -> Self {
        Self { latest: before, changes: Map::new(), rearrangements: 0 }
    }

    pub(super) fn replace(&mut self, snapshot: Value) {
        self.changes.extend(snapshot.as_object().cloned().unwrap_or_default());
        self.latest = snapshot;
    }

    /// A patch that does not apply changes nothing.
    pub(super) fn patch(&mut self, delta: &Value) {
        let Some(patch) = Patch::deserialize(delta).ok().filter(|patch| self.apply(patch).is_some()) else {
            return log::warn!("A change to an agent's state was ignored, because it does not apply.");
        };
        for key in patch.iter().filter_map(|step| Some(step.path().first()?.decoded().into_owned())) {
            self.changes.insert(key, Value::Null);
        }
        if patch.iter().any(|step| step.path().is_root()) {
            self.changes.extend(self.latest.as_object().cloned().unwrap_or_default());
        }
    }

    fn apply(&mut self, patch: &Patch) -> Option<()> {
        if patch.iter().any(is_too_deep) {
            return None;
        }
        let rearranges = |step: &PatchOperation| matches!(step, PatchOperation::Copy(_) | PatchOperation::Move(_));
        if !patch.iter().any(rearranges) {
            return json_patch::patch(&mut self.latest, patch).ok();
        }
        let mut next = self.latest.clone();
        for step in patch.iter() {
            json_patch::patch(&mut next, std::slice::from_ref(step)).ok()?;
            if rearranges(step) {
                self.rearrangements += 1;
                let text = next.to_string();
                if self.rearrangements > MOST_REARRANGEMENTS || text.len() > LARGEST {
                    return None;
                }
                // The parser refuses what is too deep.
                serde_json::from_str::<Value>(&text).ok()?;
            }
        }
        self.latest = next;
        Some(())
    }

    /// What this run has set, each key with its last value.
    pub(super) fn into_changes(mut self) -> Map<String, Value> {
        for (key, value) in &mut self.changes {
            self.latest.get_mut(key).into_iter().for_each(|last| *value = last.take());
        }
        self.changes
    }
}

fn is_too_deep(step: &PatchOperation) -> bool {
    let added = match step {
        PatchOperation::Add(add) => depth(&add.value),
        PatchOperation::Replace(replace) => depth(&replace.value),
        _ => 0,
    };
    step.path().count() > DEEPEST_PATH || step.path().count() + added > DEEPEST
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or_default(),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or_default(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn snapshots_of_single_steps_add_up_and_a_bad_patch_changes_nothing() {
        let mut state = State::new(json!({ "old": 1 }));
        state.replace(json!({ "city": "Kyoto" }));
        state.replace(json!({ "days": [1] }));
        state.patch(&json!([{ "op": "add", "path": "/days/-", "value": 2 }]));
        state.patch(&json!([{ "op": "add", "path": "/days/-", "value": 3 }, { "op": "remove", "path": "/none" }]));
        state.patch(&json!("no patch"));
        assert_eq!(Value::from(state.into_changes()), json!({ "city": "Kyoto", "days": [1, 2] }));
    }

    #[test]
    fn a_patch_that_doubles_the_state_without_end_is_refused() {
        let before = json!({ "a": ["x".repeat(1 << 20)] });
        let mut state = State::new(before.clone());
        state.patch(&Value::from(vec![json!({ "op": "copy", "from": "/a", "path": "/a/-" }); 60]));
        assert!(state.latest == before);
    }
}
