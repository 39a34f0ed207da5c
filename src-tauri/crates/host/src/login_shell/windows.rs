//! Programs started from Explorer already have all of the person's variables.

use super::{ShellError, Variables};

pub(super) async fn list_variables() -> Result<Variables, ShellError> {
    Ok(Variables::new())
}
