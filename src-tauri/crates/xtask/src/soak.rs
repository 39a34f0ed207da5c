//! `cargo xtask soak`: the full soak of `tests/soak`.

use crate::process::{Run, npm};
use crate::{Result, paths, setup, test, ui};

pub(crate) fn run(options: &[&str]) -> Result {
    setup::for_tests()?;
    if !options.iter().any(|option| option.starts_with("--programs")) {
        ui::build()?;
        test::build_everything()?;
    }
    npm(&paths::tests(), &[&["run", "--silent", "soak", "--"], options].concat()).run()
}
