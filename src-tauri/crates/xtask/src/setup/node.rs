//! Node.js, and the npm packages of the UI and the tests.

use crate::process::{Run, announce, command, npm};
use crate::{Result, paths, stamp};

/// The first Node 20 that Vite runs on.
const OLDEST: (u32, u32) = (20, 19);

pub(super) fn check_version() -> Result {
    judge(command("node").arg("--version").read().as_deref())
}

fn judge(printed: Option<&str>) -> Result {
    let advice = format!("Install Node.js {}.{} or newer, with npm, from https://nodejs.org.", OLDEST.0, OLDEST.1);
    let Some(version) = printed else {
        return Err(format!("There is no `node` on the PATH. {advice}"));
    };
    let mut numbers = version.trim_start_matches('v').split('.').map(|part| part.parse::<u32>().ok());
    match numbers.next().flatten().zip(numbers.next().flatten()) {
        Some(found) if found >= OLDEST => Ok(()),
        _ => Err(format!("`node` is {version}, which is too old. {advice}")),
    }
}

pub(super) fn install(name: &str) -> Result {
    let folder = paths::root().join(name);
    let inputs = [folder.join("package.json"), folder.join("package-lock.json")];
    let outputs = [folder.join("node_modules/.package-lock.json")];
    stamp::refresh(&stamp::named(&format!("{name}-packages")), &inputs, &outputs, || {
        announce(&format!("Installing the npm packages of {name}/"));
        npm(&folder, &["ci", "--include=dev", "--no-audit", "--no-fund"]).run()
    })
}

#[cfg(test)]
mod tests {
    use super::judge;

    #[test]
    fn versions_compare_as_numbers() {
        for good in ["v20.19.0", "v24.1.0", "v100.0.0"] {
            assert_eq!(judge(Some(good)), Ok(()));
        }
        for old in ["v8.17.0", "v18.20.4", "v20.9.0"] {
            assert!(judge(Some(old)).unwrap_err().contains(old));
        }
        assert!(judge(None).unwrap_err().contains("no `node`"));
    }
}
