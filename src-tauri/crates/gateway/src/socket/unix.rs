//! A Unix socket in a folder that only the user can enter. Each end also checks who the other is.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use midcall_host::Profile;
use nix::unistd::getuid;
use tokio::net::{UnixListener, UnixStream};

use crate::names::fingerprint;

/// macOS allows 104 bytes.
const LONGEST_PATH: usize = 100;

pub(crate) type Stream = UnixStream;

pub(crate) struct Listener(UnixListener);

impl Listener {
    pub(crate) fn bind(profile: &Profile) -> io::Result<Self> {
        let path = path(profile);
        path.parent().map_or(Ok(()), make_private)?;
        let _ = fs::remove_file(&path);
        let listener = UnixListener::bind(&path)?;
        fs::set_permissions(&path, Permissions::from_mode(0o600))?;
        Ok(Self(listener))
    }

    pub(crate) async fn accept(&mut self) -> io::Result<Stream> {
        same_user(self.0.accept().await?.0)
    }
}

pub(crate) async fn connect(profile: &Profile) -> io::Result<Stream> {
    same_user(UnixStream::connect(path(profile)).await?)
}

/// Depends on no variable that a client might not pass on, such as `XDG_RUNTIME_DIR` or `TMPDIR`.
fn path(profile: &Profile) -> PathBuf {
    let usual = crate::run_folder(profile).join("gateway.sock");
    if usual.as_os_str().len() <= LONGEST_PATH {
        return usual;
    }
    format!("/tmp/midcall-{}/{}.sock", getuid(), fingerprint(&usual.to_string_lossy())).into()
}

pub(crate) fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    if !found.is_dir() || found.uid() != getuid().as_raw() {
        return Err(io::Error::other(format!("{} is not a folder of yours", folder.display())));
    }
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

fn same_user(stream: UnixStream) -> io::Result<UnixStream> {
    if stream.peer_cred()?.uid() == getuid().as_raw() {
        Ok(stream)
    } else {
        Err(io::ErrorKind::PermissionDenied.into())
    }
}
