//! The real MCP servers that the tests talk to, and `servers.json`, which says how to start each.

use std::path::{Path, PathBuf};

use crate::process::{Run, announce, command};
use crate::{Result, paths, stamp};

/// Each has its own environment, because they need different versions of the same packages.
const ON_PYTHON: [&str; 6] =
    ["py_mcp1", "py_mcp2", "fastmcp2_server", "fastmcp4_server", "fastmcp_app", "django_provider"];
/// These are no MCP servers.
const OTHER_ON_PYTHON: [&str; 4] = ["langgraph_agent", "maf_agent", "pydantic_agent", "memory_sdk"];
const ON_NODE: [&str; 2] = ["ts_sdk1", "ts_server2"];
const EVERYTHING: &str = "node_modules/@modelcontextprotocol/server-everything/dist/index.js";

pub(super) fn install(tools: &Path) -> Result {
    let sources = paths::tests().join("servers");
    // The program itself: a version manager's shim may not work under a test's scratch HOME.
    let node = command("node").args(["--print", "process.execPath"]).read().ok_or("`node` does not run.")?;
    let mut entries = Vec::new();

    for name in ON_PYTHON {
        let python = with_packages(tools, name)?;
        entries.push(entry(name, &python, &sources.join(format!("{name}.py"))));
    }
    for name in OTHER_ON_PYTHON {
        with_packages(tools, name)?;
    }
    for name in ON_NODE {
        entries.push(entry(name, Path::new(&node), &sources.join(format!("{name}.mjs"))));
    }
    entries.push(entry("everything", Path::new(&node), &paths::tests().join(EVERYTHING)));

    let list = tools.join("servers.json");
    let text = format!("{{\n{}\n}}\n", entries.join(",\n"));
    if std::fs::read_to_string(&list).is_ok_and(|last| last == text) { Ok(()) } else { paths::write(&list, &text) }
}

/// The interpreter of an environment with the packages in `name`'s requirements.
pub(super) fn with_packages(tools: &Path, name: &str) -> Result<PathBuf> {
    let installer = environment(tools, "uv", |folder, requirements| {
        command(find_python()?).args(["-m", "venv"]).arg(folder).run()?;
        command(python_in(folder)).args(["-m", "pip", "install", "--quiet", "--requirement"]).arg(requirements).run()
    })?;
    let uv = || {
        let mut uv = command(&installer);
        uv.args(["-m", "uv", "--quiet"]);
        uv
    };
    environment(tools, name, |folder, requirements| {
        uv().args(["venv", "--python"]).arg(&installer).arg(folder).run()?;
        uv().args(["pip", "sync", "--compile-bytecode", "--python"]).arg(folder).arg(requirements).run()
    })
}

/// Makes a Python environment anew when its requirements have changed. Returns its interpreter.
fn environment(tools: &Path, name: &str, create: impl FnOnce(&Path, &Path) -> Result) -> Result<PathBuf> {
    let folder = tools.join(name);
    let python = python_in(&folder);
    let requirements = [paths::tests().join("servers/requirements").join(format!("{name}.txt"))];
    // The interpreter is a link, which breaks when the system's Python is replaced.
    if !python.exists() {
        paths::clear(&folder)?;
    }
    stamp::refresh(&stamp::named(name), &requirements, &[folder.join("pyvenv.cfg")], || {
        announce(&format!("Installing the Python packages of {name}"));
        paths::clear(&folder)?;
        create(&folder, &requirements[0])
    })?;
    Ok(python)
}

fn python_in(environment: &Path) -> PathBuf {
    if cfg!(windows) { environment.join("Scripts").join("python.exe") } else { environment.join("bin/python") }
}

pub(super) fn find_python() -> Result<&'static str> {
    const SUITABLE: &str = "import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 11))";
    ["python3", "python3.13", "python3.12", "python3.11", "python"]
        .into_iter()
        .find(|python| command(python).args(["-c", SUITABLE]).read().is_some())
        .ok_or_else(|| "The test servers need Python 3.11 or newer, with its venv module, on the PATH.".into())
}

fn entry(name: &str, program: &Path, script: &Path) -> String {
    format!(r#"  "{name}": {{ "command": {}, "args": [{}] }}"#, json_string(program), json_string(script))
}

fn json_string(path: &Path) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\0'..' ' => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", path.to_string_lossy().chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_path_becomes_a_json_string() {
        assert_eq!(json_string(Path::new("C:\\Zoë's \"work\"\t")), r#""C:\\Zoë's \"work\"\u0009""#);
    }
}
