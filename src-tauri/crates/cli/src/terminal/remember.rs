//! Shows which values Remember will keep, before any reaches the disk.

use midcall_form::{Draft, FormModel};
use midcall_host::Host;
use midcall_host::api::{FormRef, Recall, Reply, Request};

use super::picker;
use super::screen::{Line, Screen};
use crate::exit::Result;

/// Whether the person wants these values kept, and the answer sent.
pub(super) async fn confirm(
    screen: &mut Screen,
    host: &Host,
    form: &FormRef,
    model: &FormModel,
    memory: &Recall,
    draft: &Draft,
) -> Result<bool> {
    let &FormRef::Question { id } = form else { return Ok(false) };
    // A question that is gone was withdrawn, and that event is about to end the prompt.
    let Ok(Reply::ValuesToKeep(values)) = host.dispatch(Request::ValuesToKeep { id, draft: draft.clone() }).await
    else {
        return Ok(false);
    };
    let mut lines = vec![Line::strong("Remember these answers?")];
    for value in values {
        let label = &model.fields[value.field].label;
        lines.push(Line::plain(match value.text {
            Some(text) if value.fills => format!("  Filled in next time: {text} ({label})"),
            Some(text) => format!("  Offered next time: {text} ({label})"),
            None => format!("  Never kept: {label}"),
        }));
    }
    if memory.is_shared {
        lines.push(Line::quiet("  What is kept also goes to your shared memory, once the app runs."));
    }
    Ok(picker::menu(screen, &lines, &[("Remember and submit", true), ("Back", false)]).await? == Some(true))
}
