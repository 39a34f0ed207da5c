//! Keeps glibc's heap small. Left alone, it gives each thread a heap of its own, and keeps the peak of each.

pub(crate) fn share_between_threads() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "mallopt takes no pointer, and no other thread runs yet")]
    unsafe {
        nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
    }
}

/// Gives freed memory back to the system.
pub fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "malloc_trim takes no pointer, and any thread may call it at any time")]
    unsafe {
        nix::libc::malloc_trim(0);
    }
}

/// Trims once the calls have gone quiet.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn trim_soon() {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    use std::time::Duration;

    const QUIET: Duration = Duration::from_secs(1);
    static LATEST: AtomicU64 = AtomicU64::new(0);

    let turn = LATEST.fetch_add(1, Relaxed) + 1;
    tokio::spawn(async move {
        tokio::time::sleep(QUIET).await;
        if LATEST.load(Relaxed) == turn {
            tokio::task::spawn_blocking(trim_heap);
        }
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn trim_soon() {}
