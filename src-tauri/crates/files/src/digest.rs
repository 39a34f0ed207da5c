//! SHA-256, in hex.

use std::io::{self, Read};

use sha2::{Digest, Sha256};

pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    in_hex(Sha256::new_with_prefix(bytes))
}

pub fn digest_of(mut content: impl Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), [0; 16 << 10]);
    loop {
        match content.read(&mut buffer)? {
            0 => return Ok(in_hex(hasher)),
            length => hasher.update(&buffer[..length]),
        }
    }
}

fn in_hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
