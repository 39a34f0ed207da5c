//! `--trace`: one line on stderr for each frame.

use midcall_form::visible;
use midcall_host::api::Frame;

use crate::output;

pub(super) fn print(Frame { outgoing, text, .. }: Frame) {
    // Outside strings, where alone they can be, line breaks and tabs mean nothing.
    let line = text.replace(['\n', '\r', '\t'], " ");
    output::note_between_prompts(format!("{} {}", if outgoing { "-->" } else { "<--" }, visible(&line)));
}
