//! What is asked, whoever asks it.

use midcall_form::{Form, Link, Request, RequestKind};

use crate::api::QuestionBody;

pub(crate) struct Question {
    pub(crate) message: String,
    pub(crate) handler_type: Option<String>,
    pub(crate) kind: Kind,
}

pub(crate) enum Kind {
    Form(Form),
    Link(Link),
    Panel,
    /// Midcall's own question, which no server can produce. `Open` reaches the asker and leaves it waiting.
    Own(QuestionBody),
}

impl From<Request> for Question {
    fn from(request: Request) -> Self {
        let kind = match request.kind {
            RequestKind::Form(form) => Kind::Form(form),
            RequestKind::Link(link) => Kind::Link(link),
            RequestKind::Panel => Kind::Panel,
        };
        Self { message: request.message, handler_type: request.handler_type, kind }
    }
}
