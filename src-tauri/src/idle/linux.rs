//! What WebKitGTK and the C library keep after the last webview has gone.

use std::ffi::{c_int, c_void};
use std::fs;
use std::ops::Range;

use nix::libc;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, SysconfVar, sysconf};

/// The kernel keeps 15 characters of a program's name.
const NETWORK_PROCESS: &str = "WebKitNetworkPr\n";

/// Call on the main thread, which is the one that would start a webview.
pub(super) fn shrink() {
    end_network_process();
    midcall_host::trim_heap();
    let_go_of_code();
}

/// WebKitGTK has no call that ends it, but starts a new one when it is needed. It holds nothing of Midcall's.
fn end_network_process() {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let children: String = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    for child in children.split_whitespace().flat_map(str::parse) {
        if fs::read_to_string(format!("/proc/{child}/comm")).is_ok_and(|name| name == NETWORK_PROCESS) {
            let _ = kill(Pid::from_raw(child), Signal::SIGTERM);
        }
    }
}

struct Layout {
    page: usize,
    /// Mappings that differ from their file, as after a driver or a debugger has patched code.
    changed: Vec<Range<usize>>,
}

/// Drawing a window has run through tens of megabytes of library code, which would count as Midcall's all day. The
/// pages go back to the system's file cache, and are mapped again when they are next used.
#[expect(unsafe_code, reason = "neither the loader's list nor madvise has a safe binding")]
fn let_go_of_code() {
    unsafe extern "C" fn each(object: *mut libc::dl_phdr_info, _: usize, layout: *mut c_void) -> c_int {
        // SAFETY: the loader gives a valid object with its headers, and passes on the pointer that it was given.
        let (object, layout) = unsafe { (&*object, &*layout.cast::<Layout>()) };
        let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        for header in headers.iter().filter(|one| one.p_type == libc::PT_LOAD && one.p_flags & libc::PF_W == 0) {
            let first = (object.dlpi_addr + header.p_vaddr) as usize;
            let start = first.next_multiple_of(layout.page);
            let end = (first + header.p_filesz as usize) / layout.page * layout.page;
            if start < end && !layout.changed.iter().any(|changed| changed.start < end && start < changed.end) {
                // SAFETY: the range is read-only and equal to its file, and the loader unloads nothing meanwhile.
                unsafe { libc::madvise(start as *mut c_void, end - start, libc::MADV_DONTNEED) };
            }
        }
        0
    }

    let (Ok(maps), Ok(Some(page))) = (fs::read("/proc/self/smaps"), sysconf(SysconfVar::PAGE_SIZE)) else { return };
    let mut layout = Layout { page: page as usize, changed: changed_mappings(&String::from_utf8_lossy(&maps)) };
    // SAFETY: `layout` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(each), (&raw mut layout).cast()) };
}

/// The mappings in `smaps` that have pages of their own, in memory or in swap.
fn changed_mappings(smaps: &str) -> Vec<Range<usize>> {
    let (mut changed, mut mapping) = (Vec::new(), 0..0);
    for mut words in smaps.lines().map(str::split_whitespace) {
        let address = |hex: &str| usize::from_str_radix(hex, 16).ok();
        match words.next() {
            Some("Anonymous:" | "Swap:") if words.next() != Some("0") => changed.push(mapping.clone()),
            Some(word) => {
                let range = word.split_once('-').and_then(|(start, end)| Some(address(start)?..address(end)?));
                mapping = range.unwrap_or(mapping);
            }
            None => {}
        }
    }
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mapping_with_pages_of_its_own_counts_as_changed() {
        let smaps = "\
            1000-3000 r-xp 0 fe:00 7 /lib/clean-code.so\nRss: 8 kB\nAnonymous: 0 kB\nSwap: 0 kB\n\
            3000-4000 r-xp 0 fe:00 8 /lib/patched.so\nRss: 4 kB\nAnonymous: 4 kB\nSwap: 0 kB\n\
            4000-a000 r--p 0 fe:00 9 /lib/swapped.so\nRss: 0 kB\nAnonymous: 0 kB\nSwap: 4 kB\n";
        assert_eq!(changed_mappings(smaps), [0x3000..0x4000, 0x4000..0xa000]);
    }
}
