//! Turns elicitation requests and tool schemas into forms, and checks answers. It does no I/O.
//!
//! A request is read leniently and an answer is checked strictly. `schema` reduces what a server sent to well-formed
//! JSON Schema, `shape` picks each field's control, `entry` reads what was typed, `form_field` decides what is
//! sent, `validator` judges it, and `notes` says where it differs from what the control shows. `nested` builds
//! objects, lists, maps and choices between shapes out of those same controls.
//!
//! For a server's author, `document` tells what was pasted, `report` and `round` judge it, and `advice` adds the fixes
//! and what other hosts would do.

mod advice;
mod arithmetic;
mod decimal;
mod document;
mod double;
mod entry;
mod flaw;
mod form;
mod form_field;
mod invisible;
mod json;
mod limits;
mod link;
mod model;
mod nature;
mod nested;
mod notes;
mod options;
mod report;
mod request;
mod reuse;
mod review;
mod round;
mod schema;
mod shape;
mod subset;
mod text;
mod validator;
mod wording;

pub use advice::{CheckMethod, CheckedHost, Finding, HostEffect, HostFact, Pitfall, checked_hosts};
pub use document::{Document, NoQuestion};
pub use double::{first_rounded, schema_text};
pub use form::{Form, Marked};
pub use json::{repeated_key, same_value};
pub use link::{Link, is_loopback};
pub use model::*;
pub use nature::{Nature, asks_to_confirm};
pub use report::{Kind, Report, check};
pub use request::{Reading, Request, RequestKind, params_in, read};
pub use review::Review;
pub use round::{KeyedReport, MAX_QUESTIONS, RoundKind, RoundReport, check_round};
pub use text::{is_control, visible};
