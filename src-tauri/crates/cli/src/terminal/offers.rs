//! What memory offers for the field that is being asked. These lines go with the prompt, and leave nothing on screen.

use midcall_form::{Field, Input};
use midcall_host::api::{OfferSource, OfferedValue};

use super::picker;
use super::screen::{Line, Screen};
use crate::exit::Result;

/// With Ctrl. A shell recalls its history with the same key.
pub(super) const USE_KEY: char = 'r';
pub(super) const PICK_KEY: char = 'o';
pub(super) const FROM_SHARED_MEMORY: &str = "from shared memory";

/// The lines above the prompt, and the shortcuts that they name.
pub(super) fn hints(offers: &[&OfferedValue], can_use_earlier: bool) -> (Vec<Line>, Vec<char>) {
    let mut lines: Vec<_> = offers.iter().map(|offer| Line::quiet(format!("Offered: {}", row(offer)))).collect();
    let (mut names, mut keys) = (Vec::new(), Vec::new());
    if can_use_earlier {
        names.push("Ctrl+R use earlier answers");
        keys.push(USE_KEY);
    }
    if !offers.is_empty() {
        names.push("Ctrl+O pick an offer");
        keys.push(PICK_KEY);
    }
    if !names.is_empty() {
        lines.push(Line::quiet(names.join(" · ")));
    }
    (lines, keys)
}

/// `None` is Esc.
pub(super) async fn pick(screen: &mut Screen, field: &Field, offers: &[&OfferedValue]) -> Result<Option<Input>> {
    let rows: Vec<_> = offers.iter().map(|offer| (row(offer), offer.input.clone())).collect();
    picker::menu(screen, &[Line::strong(format!("Offers for {}", field.label))], &rows).await
}

pub(super) fn name_of(source: &OfferSource) -> String {
    let (name, occasion) = match source {
        OfferSource::Arguments | OfferSource::ClientArguments => ("from the arguments", &None),
        OfferSource::Model { .. } => ("proposed by the model", &None),
        OfferSource::Earlier { occasion } => ("answered earlier", occasion),
        OfferSource::Kept { occasion } => ("remembered", occasion),
        OfferSource::Shared { occasion } => (FROM_SHARED_MEMORY, occasion),
    };
    match occasion {
        Some(occasion) => format!("{name} for \"{occasion}\""),
        None => name.to_owned(),
    }
}

fn row(offer: &OfferedValue) -> String {
    format!("{} ({})", offer.text, name_of(&offer.source))
}
