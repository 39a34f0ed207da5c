//! Turns elicitation requests and tool schemas into forms, and checks answers. It does no I/O.
//!
//! A request is read leniently and an answer is checked strictly. `schema` reduces what a server sent to well-formed
//! JSON Schema, `shape` picks each field's control, `entry` reads what was typed, `form_field` decides what is
//! sent, `validator` judges it, and `notes` says where it differs from what the control shows. `nested` builds
//! objects, lists, maps and choices between shapes out of those same controls.

mod arithmetic;
mod decimal;
mod double;
mod entry;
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
mod schema;
mod shape;
mod subset;
mod text;
mod validator;
mod wording;

pub use double::{first_rounded, schema_text};
pub use form::{Form, Marked};
pub use json::{repeated_key, same_value};
pub use link::{Link, is_loopback};
pub use model::*;
pub use nature::{Nature, asks_to_confirm};
pub use report::{Kind, Report, check};
pub use request::{Reading, Request, RequestKind, params_in, read};
pub use review::Review;
pub use text::{is_control, visible};
