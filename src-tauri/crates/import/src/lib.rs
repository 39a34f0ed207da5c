//! Reads servers from wherever people already have them, and edits other apps' settings to connect them.
//!
//! `read` tells what a text is, `syntax` parses it, and `translate` gives each entry Midcall's shape. `route` leads an
//! entry through Midcall and back, and `app_file` writes that and proves that nothing else changed. Nothing here writes
//! a file or starts a program.

mod app_file;
mod apps;
mod command_line;
mod error;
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

pub use app_file::{AppFile, DiffLine, EntryChange, Sign, Slot};
pub use apps::App;
pub use command_line::{CommandLine, expand_home, split_command};
pub use error::{ImportError, Result};
pub use model::{Entry, Input, Origin, Reading, Server, Skipped, each_text};
pub use names::{free_name, suggest_name};
pub use places::{Os, Places};
pub use read::{LARGEST_FILE, parse_url, read, read_bytes, read_file};
pub use route::{Launcher, Route, URL_KEYS, addressed_like, command_words, is_merge_safe, transport, unwrapped};
pub use size::{Excess, check_size};
pub use translate::scalar;
