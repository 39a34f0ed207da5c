//! A named pipe. Its default access list lets only its owner and administrators write, and it speaks only when asked.

use std::io;
use std::path::Path;

use midcall_host::Profile;
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions};

use crate::names::fingerprint;

const ERROR_PIPE_BUSY: i32 = 231;

pub(crate) type Stream = NamedPipeClient;

pub(crate) struct Listener {
    name: String,
    next: NamedPipeServer,
}

impl Listener {
    pub(crate) fn bind(profile: &Profile) -> io::Result<Self> {
        let name = name(profile);
        Ok(Self { next: ServerOptions::new().first_pipe_instance(true).create(&name)?, name })
    }

    pub(crate) async fn accept(&mut self) -> io::Result<NamedPipeServer> {
        let connected = self.next.connect().await;
        let pipe = std::mem::replace(&mut self.next, ServerOptions::new().create(&self.name)?);
        connected.map(|()| pipe)
    }
}

pub(crate) async fn connect(profile: &Profile) -> io::Result<Stream> {
    loop {
        match ClientOptions::new().open(name(profile)) {
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                tokio::time::sleep(std::time::Duration::from_millis(20)).await;
            }
            opened => return opened,
        }
    }
}

fn name(profile: &Profile) -> String {
    format!(r"\\.\pipe\midcall-{}", fingerprint(&profile.data_dir().to_string_lossy().to_lowercase()))
}

/// A profile's folder is already private to its user.
pub(crate) fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)
}
