//! Reading what may never end, such as a pipe or a device.

use std::io::{self, Read};

/// For settings, answers and requests. Claude Code keeps its history beside its servers, so that file grows.
const LARGEST_TEXT: usize = 64 << 20;

/// Stops at the limit. That error reads as a clause, to follow a colon.
pub fn read_bounded(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(LARGEST_TEXT as u64 + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len())?;
    Ok(bytes)
}

/// The same limit, for text that came some other way.
pub fn check_length(bytes: usize) -> io::Result<()> {
    if bytes <= LARGEST_TEXT {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} MiB", LARGEST_TEXT >> 20)))
}
