//! Reads servers from wherever people already have them, and edits other apps' settings to connect them.
//!
//! `read` tells what a text is, `syntax` parses it, and `translate` gives each entry Midcall's shape. `route` leads an
//! entry through Midcall and back, and `app_file` writes that and proves that nothing else changed. Nothing here writes
//! a file or starts a program.

mod app_file;
mod apps;
mod command_line;
mod entry;
mod error;
mod files;
pub mod jsonc;
mod model;
mod names;
mod places;
mod projects;
mod read;
mod route;
mod shell;
mod size;
mod syntax;
mod translate;

pub use app_file::{AppFile, DiffLine, DiffSign, EntryChange, Slot};
pub use apps::App;
pub use command_line::{CommandLine, expand_home, split_command};
pub use entry::{Entry, URL_KEYS, each_text, parse_url, scalar, transport};
pub use error::{ImportError, Result};
pub use files::read_file;
pub use model::{Input, Origin, Reading, Server, Skipped};
pub use names::{free_name, suggest_name};
pub use places::{Os, Places};
pub use read::{read, read_bytes};
pub use route::{Launcher, Route, addressed_like, command_words, is_merge_safe, unwrapped};
pub use size::{Excess, check_size};
