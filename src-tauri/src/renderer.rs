//! Chooses how WebKitGTK draws. Without a GPU it would emulate one, which takes several times as long for each frame.

use std::path::Path;

/// Makes WebKitGTK paint straight into the window's memory.
const PAINT_DIRECTLY: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
/// Keeps GTK from loading the emulator only to ask what it can do.
const NO_GL: (&str, &str) = ("GDK_GL", "disable");

/// Call before any thread starts. The person's own setting stands.
#[expect(unsafe_code, reason = "WebKitGTK takes this choice from the environment")]
pub(crate) fn choose() {
    if std::env::var_os(PAINT_DIRECTLY).is_some() || has_gpu(Path::new("/dev")) {
        return;
    }
    for (name, value) in [(PAINT_DIRECTLY, "1"), NO_GL] {
        if std::env::var_os(name).is_none() {
            // SAFETY: this is the only thread, so nothing reads the environment meanwhile.
            unsafe { std::env::set_var(name, value) };
        }
    }
}

/// A plain display adapter, as a virtual machine has, gets a `card` but no render node.
fn has_gpu(devices: &Path) -> bool {
    let mut nodes = std::fs::read_dir(devices.join("dri")).into_iter().flatten().flatten();
    nodes.any(|node| node.file_name().to_string_lossy().starts_with("renderD"))
        // NVIDIA's own driver, WSL's and Arm's.
        || ["nvidiactl", "dxg", "mali0"].into_iter().any(|name| devices.join(name).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_gpu_with(files: &[&str]) -> bool {
        let devices = tempfile::tempdir().unwrap();
        for file in files.iter().map(|name| devices.path().join(name)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        has_gpu(devices.path())
    }

    #[test]
    fn only_a_device_that_renders_counts_as_a_gpu() {
        assert!(!has_gpu_with(&[]));
        assert!(!has_gpu_with(&["dri/card0"]));
        assert!(has_gpu_with(&["dri/card0", "dri/renderD128"]));
        assert!(has_gpu_with(&["nvidiactl"]));
    }
}
