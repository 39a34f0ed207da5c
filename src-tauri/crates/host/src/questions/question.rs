//! What is asked, whoever asks it.

use std::sync::Arc;

use midcall_form::{FieldMessage, Form, Link, Marked, Nature, Request, RequestKind, Review};
use serde_json::{Map, Value};

use super::{PageRequest, PanelRequest};
use crate::activity::SecretFields;
use crate::api::{MarkedArgument, QuestionBody, ReviewTerms};
use crate::config::Identity;
use crate::{HostError, Result};

pub(crate) struct Question {
    pub(crate) message: String,
    pub(crate) panel: Option<PanelRequest>,
    pub(crate) page: Option<PageRequest>,
    pub(crate) kind: Kind,
    /// For a server's form: what its fields are, and its `requestedSchema` as JSON.
    pub(super) natures: Vec<Nature>,
    pub(super) schema: String,
    pub(super) findings: Vec<FieldMessage>,
    /// As JSON, for a script that answers.
    pub(super) params: Option<Arc<str>>,
    /// A link that the person has already opened in this run needs no second consent.
    pub(crate) is_opened: bool,
    /// Only a review has these two.
    pub(crate) terms: ReviewTerms,
    pub(crate) remark: String,
}

pub(crate) enum Kind {
    Form(Form),
    Link(Link),
    /// It has no schema, so only its panel can ask it.
    Panel,
    Review(Review),
    /// Midcall's own question, which no server can produce. `Open` reaches the asker and leaves it waiting.
    Own(QuestionBody),
}

impl Question {
    /// `request` was read from `params`. A link never gets a panel: its consent is Midcall's to draw.
    pub(crate) fn asked(request: Request, params: &Value, identity: impl Fn() -> Option<Identity>) -> Self {
        let (kind, handler_type) = match request.kind {
            RequestKind::Form(form) => (Kind::Form(form), request.handler_type),
            RequestKind::Link(link) => (Kind::Link(link), None),
            RequestKind::Panel => (Kind::Panel, request.handler_type),
        };
        let panel = handler_type.map(|handler_type| PanelRequest {
            handler_type,
            params: params.clone(),
            identity: identity(),
        });
        let (natures, schema) = match &kind {
            Kind::Form(form) => (form.natures(&request.message), midcall_form::schema_text(&params["requestedSchema"])),
            _ => Default::default(),
        };
        let page = PageRequest::of(&kind, params, identity);
        Self { panel, page, natures, schema, ..Self::own(request.message, kind) }
    }

    pub(crate) fn own(message: String, kind: Kind) -> Self {
        Self {
            message,
            panel: None,
            page: None,
            kind,
            natures: Vec::new(),
            schema: String::new(),
            findings: Vec::new(),
            params: None,
            is_opened: false,
            terms: ReviewTerms { takes_edits: true, takes_note: true, can_stop: true },
            remark: String::new(),
        }
    }

    /// `marked` are the arguments to show first. The review also tells what was edited afterwards.
    pub(crate) fn review(
        tool: &str,
        schema: &Value,
        proposed: &Map<String, Value>,
        marked: Vec<MarkedArgument>,
    ) -> (Self, Review) {
        let marked: Vec<_> = marked.into_iter().map(|it| Marked { name: it.name, prompt: it.prompt }).collect();
        let review = Review::new(schema, proposed, &marked);
        (Self::own(format!("Review {tool}"), Kind::Review(review.clone())), review)
    }

    /// Midcall asks it, so its answer has no way to travel.
    pub(super) fn is_own(&self) -> bool {
        matches!(self.kind, Kind::Review(_) | Kind::Own(_))
    }

    /// Whether an answer to one is an answer to the other.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let has_same_kind = match (&self.kind, &other.kind) {
            (Kind::Form(_), Kind::Form(_)) | (Kind::Panel, Kind::Panel) => true,
            (Kind::Link(own), Kind::Link(other)) => own.url == other.url && own.elicitation_id == other.elicitation_id,
            _ => false,
        };
        let [own_panel, other_panel] = [self, other].map(|it| it.panel.as_ref().map(|panel| &panel.params));
        let [own_page, other_page] = [self, other].map(|it| it.page.as_ref().map(|page| &page.params));
        has_same_kind
            && own_page == other_page
            && self.message == other.message
            && self.schema == other.schema
            && own_panel == other_panel
    }

    pub(crate) fn secret_fields(&self) -> SecretFields {
        self.form().map(|form| SecretFields::asked(form, &self.natures)).unwrap_or_default()
    }

    pub(crate) fn form(&self) -> Option<&Form> {
        match &self.kind {
            Kind::Form(form) => Some(form),
            Kind::Review(review) => Some(review.form()),
            _ => None,
        }
    }

    /// Gives a finished answer back unchanged, if it is valid. With no schema, any object is.
    pub(crate) fn check(&self, content: Value) -> Result<Map<String, Value>> {
        let errors = match &self.kind {
            Kind::Form(form) => form.validate(&content),
            _ if content.is_object() => Vec::new(),
            _ => vec![FieldMessage { field: String::new(), message: "The answer must be an object.".into() }],
        };
        match content {
            Value::Object(content) if errors.is_empty() => Ok(content),
            _ => Err(HostError::in_fields(errors)),
        }
    }
}
