//! What a server offers, kept as it was listed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use midcall_form::{Form, visible};
use serde_json::Value;

use super::arguments::argument_form;
use crate::api::{Catalog, CatalogItem, ItemKind, ToolReview};
use crate::mcp_apps::page_of;
use crate::review::{Reviews, is_destructive};
use crate::text::shorten;
use crate::wire::unfit_reason;
use crate::{HostError, Result, bulk};

/// Of one list. The rest are counted.
const MOST_NAMED: usize = 20;
/// Its form, and its entry in an AI app's list, each hold several copies of an item.
const MOST_IN_ITEM: usize = 200_000;

pub(crate) struct Item {
    pub(crate) view: CatalogItem,
    pub(crate) raw: Arc<Value>,
    form: OnceLock<Form>,
}

impl Item {
    pub(crate) fn new(kind: ItemKind, raw: Value) -> Option<Self> {
        let name = raw[kind.name_key()].as_str().filter(|name| !name.is_empty())?.to_owned();
        let hints = &raw["annotations"];
        let titles = [&raw["title"], &hints["title"], &raw["name"]];
        let title = titles.into_iter().filter_map(Value::as_str).find(|title| !title.trim().is_empty());
        let view = CatalogItem {
            kind,
            title: title.unwrap_or(&name).to_owned(),
            description: raw["description"].as_str().map(str::to_owned),
            read_only: hints["readOnlyHint"] == true,
            destructive: is_destructive(&raw),
            has_app: kind == ItemKind::Tool && page_of(&raw).is_some(),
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

#[derive(Clone, PartialEq)]
struct LeftOut {
    name: Option<String>,
    sentence: String,
}

/// All pages of a list.
#[derive(Default)]
pub(super) struct Pages {
    pub(super) items: Vec<Value>,
    /// How long it counts as current. `None` is until the server says that it has changed.
    pub(super) lifetime: Option<Duration>,
}

#[derive(Clone, Default)]
struct List {
    items: Items,
    left_out: Arc<[LeftOut]>,
    problem: Option<HostError>,
    read_at: Option<Instant>,
    lifetime: Option<Duration>,
}

#[derive(Clone, Default)]
pub(super) struct Listing {
    /// One for each [`ItemKind`].
    lists: [List; 4],
    /// What the server wants a model to know.
    pub(super) instructions: Option<String>,
}

fn sort_out(kind: ItemKind, listed: Vec<Value>) -> (Vec<Arc<Item>>, Vec<LeftOut>) {
    let noun = match kind {
        ItemKind::Tool => "tool",
        ItemKind::Prompt => "prompt",
        ItemKind::Resource | ItemKind::Template => "resource",
    };
    let (mut items, mut left_out, mut named) = (Vec::new(), Vec::new(), HashMap::<String, Arc<Item>>::new());
    for (index, raw) in listed.into_iter().enumerate() {
        let unfit = match kind {
            _ if bulk::count_in(&raw) > MOST_IN_ITEM => Some("It holds more than the limit of 200,000 values."),
            ItemKind::Tool => unfit_reason(&raw),
            _ => None,
        };
        let Some(item) = Item::new(kind, raw).map(Arc::new) else {
            let sentence =
                format!("Number {} in the list of {noun}s is left out. It has no {}.", index + 1, kind.name_key());
            left_out.push(LeftOut { name: None, sentence });
            continue;
        };
        let name = item.view.name.clone();
        let reason = match (unfit, named.get(&name)) {
            (Some(reason), _) => reason,
            // A page that came twice has lost nothing.
            (None, Some(earlier)) if earlier.raw == item.raw => continue,
            (None, Some(_)) => "An earlier one has the same name.",
            (None, None) => {
                items.push(item.clone());
                named.insert(name, item);
                continue;
            }
        };
        let sentence = format!("The {noun} {} is left out. {reason}", visible(&shorten(&name, 100)));
        left_out.push(LeftOut { name: Some(name), sentence });
    }
    (items, left_out)
}

impl Listing {
    /// Says whether anything has changed. A list that fails to load keeps its last items, and is never current.
    pub(super) fn set(&mut self, server: &str, kind: ItemKind, loaded: Result<Pages>) -> bool {
        let list = &mut self.lists[kind as usize];
        let problem = loaded.as_ref().err().cloned();
        let mut has_changed = list.read_at.replace(Instant::now()).is_none()
            || list.problem.as_ref().map(|it| &it.message) != problem.as_ref().map(|it| &it.message);
        (list.problem, list.lifetime) = (problem, Some(Duration::ZERO));
        let Ok(Pages { items, lifetime }) = loaded else { return has_changed };
        list.lifetime = lifetime;
        let (items, left_out) = sort_out(kind, items);
        // As text, since the order of a schema's keys is the order of its form.
        let text = |item: &Arc<Item>| item.raw.to_string();
        if !list.items.iter().map(text).eq(items.iter().map(text)) {
            (list.items, has_changed) = (Items(items.into()), true);
        }
        if *list.left_out != left_out {
            if !left_out.is_empty() {
                log::warn!("{} items that {server} lists were left out. Settings names them.", left_out.len());
            }
            (list.left_out, has_changed) = (left_out.into(), true);
        }
        has_changed
    }

    /// Whether it is older than its server allows. One that the server gives no time at all lasts for `grace`.
    pub(super) fn is_stale(&self, kind: ItemKind, grace: Duration) -> bool {
        let List { read_at: Some(read_at), lifetime: Some(lifetime), .. } = self.lists[kind as usize] else {
            return false;
        };
        read_at.elapsed() >= if lifetime.is_zero() { grace } else { lifetime }
    }

    pub(super) fn left_out(&self, kind: ItemKind, name: &str) -> Option<String> {
        let mut left_out = self.lists[kind as usize].left_out.iter();
        Some(left_out.find(|item| item.name.as_deref() == Some(name))?.sentence.clone())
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
        list.read_at.map(|_| list.items.clone())
    }

    pub(super) fn catalog(&self, server: &str) -> Catalog {
        Catalog {
            server: server.to_owned(),
            items: self.lists.iter().flat_map(|list| list.items.iter()).map(|item| item.view.clone()).collect(),
            problems: self.lists.iter().filter_map(|list| Some(list.problem.as_ref()?.message.clone())).collect(),
            left_out: self.lists.iter().flat_map(List::left_out_sentences).collect(),
        }
    }
}

impl List {
    fn left_out_sentences(&self) -> impl Iterator<Item = String> {
        let more = self.left_out.len().checked_sub(MOST_NAMED).filter(|more| *more > 0);
        let named = self.left_out.iter().take(MOST_NAMED).map(|item| item.sentence.clone());
        named.chain(more.map(|more| format!("{more} more are left out.")))
    }
}
