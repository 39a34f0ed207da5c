//! What a server offers, kept as it was listed.

use std::sync::{Arc, OnceLock};

use midcall_form::Form;
use serde_json::Value;

use super::arguments::argument_form;
use crate::api::{Catalog, CatalogItem, ItemKind, ToolReview};
use crate::review::{Reviews, is_destructive};
use crate::{HostError, Result};

pub(crate) struct Item {
    pub(crate) view: CatalogItem,
    pub(crate) raw: Arc<Value>,
    form: OnceLock<Form>,
}

impl Item {
    pub(crate) fn new(kind: ItemKind, raw: Value) -> Option<Self> {
        let name = raw[kind.name_key()].as_str()?.to_owned();
        let hints = &raw["annotations"];
        let titles = [&raw["title"], &hints["title"], &raw["name"]];
        let title = titles.into_iter().filter_map(Value::as_str).find(|title| !title.trim().is_empty());
        let view = CatalogItem {
            kind,
            title: title.unwrap_or(&name).to_owned(),
            description: raw["description"].as_str().map(str::to_owned),
            read_only: hints["readOnlyHint"] == true,
            destructive: is_destructive(&raw),
            name,
        };
        Some(Self { view, raw: Arc::new(raw), form: OnceLock::new() })
    }

    pub(crate) fn form(&self) -> &Form {
        self.form.get_or_init(|| argument_form(self.view.kind, &self.raw))
    }

    /// A tool's row in Settings.
    pub(crate) fn review(&self, reviews: &Reviews) -> ToolReview {
        ToolReview {
            name: self.view.name.clone(),
            title: self.view.title.clone(),
            destructive: self.view.destructive,
            arguments: self.form().model().fields.iter().map(|field| field.name.clone()).collect(),
            setting: reviews.setting(&self.view.name),
            reviewed_by_default: reviews.default_plan(&self.raw).is_some(),
        }
    }
}

/// One reading of one list. It is cheap to clone, and equals only its clones.
#[derive(Clone, Default)]
pub(crate) struct Items(Arc<[Arc<Item>]>);

impl Items {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.0.iter()
    }

    fn raw(&self) -> Vec<Value> {
        self.iter().map(|item| Value::clone(&item.raw)).collect()
    }

    pub(crate) fn shared(&self) -> Vec<Arc<Value>> {
        self.iter().map(|item| item.raw.clone()).collect()
    }
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Default)]
struct List {
    items: Items,
    problem: Option<HostError>,
    was_read: bool,
}

#[derive(Clone, Default)]
pub(super) struct Listing {
    /// One for each [`ItemKind`].
    lists: [List; 4],
    /// What the server wants a model to know.
    pub(super) instructions: Option<String>,
}

impl Listing {
    /// A list that fails to load keeps its last items.
    pub(super) fn set(&mut self, server: &str, kind: ItemKind, loaded: Result<Vec<Value>>) {
        let list = &mut self.lists[kind as usize];
        list.was_read = true;
        list.problem = loaded.as_ref().err().cloned();
        if let Ok(items) = loaded {
            let (mut names, listed) = (std::collections::HashSet::new(), items.len());
            let items = items.into_iter().filter_map(|raw| Item::new(kind, raw));
            list.items = Items(items.filter(|item| names.insert(item.view.name.clone())).map(Arc::new).collect());
            let left_out = listed - list.items.0.len();
            if left_out > 0 {
                log::warn!("{kind:?}s that {server} lists with no name or a repeated one were left out: {left_out}.");
            }
        }
    }

    pub(super) fn find(&self, kind: ItemKind, name: &str) -> Option<Arc<Item>> {
        self.lists[kind as usize].items.iter().find(|item| item.view.name == name).cloned()
    }

    pub(super) fn raw(&self, kind: ItemKind) -> Result<Vec<Value>> {
        let list = &self.lists[kind as usize];
        list.problem.clone().map_or_else(|| Ok(list.items.raw()), Err)
    }

    pub(super) fn listed(&self, kind: ItemKind) -> Option<Items> {
        let list = &self.lists[kind as usize];
        list.was_read.then(|| list.items.clone())
    }

    pub(super) fn catalog(&self, server: &str) -> Catalog {
        Catalog {
            server: server.to_owned(),
            items: self.lists.iter().flat_map(|list| list.items.iter()).map(|item| item.view.clone()).collect(),
            problems: self.lists.iter().filter_map(|list| Some(list.problem.as_ref()?.message.clone())).collect(),
        }
    }
}
