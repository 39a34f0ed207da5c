//! Reads servers from wherever people already have them, and edits other apps' settings to add the gateway.
//!
//! `read` tells what a text is, `syntax` parses it, and `translate` gives each entry Midcall's shape. `connect` changes
//! an app's servers and proves that nothing else changed. Nothing here writes a file or starts a program, and every
//! error is a sentence for the user.

mod apps;
mod command_line;
mod connect;
mod encoding;
pub mod jsonc;
mod model;
mod names;
mod read;
mod size;
mod syntax;
mod translate;

pub use apps::{App, Os, Places};
pub use command_line::{CommandLine, split_command};
pub use connect::{AppFile, DiffLine, Sign, is_gateway};
pub use encoding::decode;
pub use model::{Entry, Input, Origin, Reading, Server, Skipped, each_text};
pub use names::{free_name, suggest_name};
pub use read::{LARGEST_FILE, parse_url, read, read_bytes, read_file};
pub use size::check_size;

pub type Result<T> = std::result::Result<T, String>;
