//! What a server offers, kept as it was listed.

use std::sync::{Arc, OnceLock};

use midcall_form::Form;
use serde_json::Value;

use crate::api::{Catalog, CatalogItem, ItemKind};
use crate::calls::argument_form;

pub(crate) struct Item {
    pub(crate) view: CatalogItem,
    pub(crate) raw: Value,
    form: OnceLock<Form>,
}

impl Item {
    fn new(kind: ItemKind, raw: Value) -> Option<Self> {
        let key = match kind {
            ItemKind::Tool | ItemKind::Prompt => "name",
            ItemKind::Resource => "uri",
            ItemKind::Template => "uriTemplate",
        };
        let name = raw[key].as_str()?.to_owned();
        let hints = &raw["annotations"];
        let titles = [&raw["title"], &hints["title"], &raw["name"]];
        let title = titles.into_iter().filter_map(Value::as_str).find(|title| !title.trim().is_empty());
        let read_only = hints["readOnlyHint"] == true;
        let view = CatalogItem {
            kind,
            title: title.unwrap_or(&name).to_owned(),
            description: raw["description"].as_str().map(str::to_owned),
            read_only,
            destructive: !read_only && hints["destructiveHint"] == true,
            name,
        };
        Some(Self { view, raw, form: OnceLock::new() })
    }

    pub(crate) fn form(&self) -> &Form {
        self.form.get_or_init(|| argument_form(self.view.kind, &self.raw))
    }
}

#[derive(Clone, Default)]
struct List {
    items: Vec<Arc<Item>>,
    problem: Option<String>,
    was_read: bool,
}

/// One list for each [`ItemKind`].
#[derive(Clone, Default)]
pub(super) struct Listing([List; 4]);

impl Listing {
    /// A list that fails to load keeps its last items.
    pub(super) fn set(&mut self, kind: ItemKind, loaded: Result<Vec<Value>, String>) {
        let list = &mut self.0[kind as usize];
        list.was_read = true;
        list.problem = loaded.as_ref().err().cloned();
        if let Ok(items) = loaded {
            let mut names = std::collections::HashSet::new();
            let items = items.into_iter().filter_map(|raw| Item::new(kind, raw));
            list.items = items.filter(|item| names.insert(item.view.name.clone())).map(Arc::new).collect();
        }
    }

    pub(super) fn find(&self, kind: ItemKind, name: &str) -> Option<Arc<Item>> {
        self.0[kind as usize].items.iter().find(|item| item.view.name == name).cloned()
    }

    pub(super) fn raw(&self, kind: ItemKind) -> Result<Vec<Value>, String> {
        let list = &self.0[kind as usize];
        list.problem.clone().map_or_else(|| Ok(list.items.iter().map(|item| item.raw.clone()).collect()), Err)
    }

    pub(super) fn listed(&self, kind: ItemKind) -> Option<Vec<Value>> {
        let list = &self.0[kind as usize];
        list.was_read.then(|| list.items.iter().map(|item| item.raw.clone()).collect())
    }

    pub(super) fn catalog(&self, server: &str) -> Catalog {
        Catalog {
            server: server.to_owned(),
            items: self.0.iter().flat_map(|list| &list.items).map(|item| item.view.clone()).collect(),
            problems: self.0.iter().filter_map(|list| list.problem.clone()).collect(),
        }
    }
}
