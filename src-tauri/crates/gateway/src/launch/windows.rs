//! Takes the app out of the client's job object and away from its pipes, and gives it the account's own variables.
#![allow(unsafe_code, reason = "the standard library has none of these calls")]

use std::ffi::OsString;
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Security::{TOKEN_DUPLICATE, TOKEN_QUERY};
use windows_sys::Win32::System::Environment::{CreateEnvironmentBlock, DestroyEnvironmentBlock};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, DETACHED_PROCESS, GetCurrentProcess,
    OpenProcessToken,
};

pub(super) fn spawn_detached(mut command: Command) -> io::Result<Child> {
    // A child gets every inheritable handle, whatever its own stdio is, and the client would wait for these to close.
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it only changes a flag, and fails for a handle that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    let detached = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
    match command.creation_flags(detached | CREATE_BREAKAWAY_FROM_JOB).spawn() {
        // The job lets nothing leave it. Explorer can pass on no variable, so a moved profile has to stay inside.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            if command.get_envs().any(|(name, _)| name == "MIDCALL_HOME") {
                command.creation_flags(detached).spawn()
            } else {
                through_explorer(&command)
            }
        }
        spawned => spawned,
    }
}

/// The desktop's own Explorer becomes the parent. It passes on no argument, so the window opens.
fn through_explorer(app: &Command) -> io::Result<Child> {
    let mut shell = Command::new("cmd");
    // Explorer exits with 1 even when it succeeds. The path is a variable, so that `cmd` reads none of it as a command.
    shell
        .raw_arg(r#"/d /c "%SystemRoot%\explorer.exe "%MIDCALL_APP%" & exit 0""#)
        .env("MIDCALL_APP", app.get_program());
    shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).creation_flags(CREATE_NO_WINDOW).spawn()
}

/// What Explorer would give a program, `PATH` included.
pub(super) fn account_variables() -> Vec<(OsString, OsString)> {
    let (mut token, mut block) = (null_mut(), null_mut());
    // SAFETY: each call gets a place to write to, and the token is closed once, by its owner.
    unsafe {
        if OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE, &raw mut token) == 0 {
            return Vec::new();
        }
        let token = OwnedHandle::from_raw_handle(token);
        if CreateEnvironmentBlock(&raw mut block, token.as_raw_handle(), 0) == 0 {
            return Vec::new();
        }
    }
    // SAFETY: the block is UTF-16 text that ends with two zeros. It is copied before it is freed.
    let text = unsafe {
        let start = block.cast::<u16>();
        let mut length = 0;
        while *start.add(length) != 0 || *start.add(length + 1) != 0 {
            length += 1;
        }
        let text = std::slice::from_raw_parts(start, length).to_vec();
        DestroyEnvironmentBlock(block);
        text
    };
    let pair = |line: &[u16]| {
        let equals = line.iter().position(|unit| *unit == u16::from(b'=')).filter(|equals| *equals > 0)?;
        Some((OsString::from_wide(&line[..equals]), OsString::from_wide(&line[equals + 1..])))
    };
    text.split(|unit| *unit == 0).filter_map(pair).collect()
}
