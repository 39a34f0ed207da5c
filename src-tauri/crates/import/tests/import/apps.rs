//! Each app's settings: finding them, and reading them.

use midcall_import::{App, Origin, Os, Places, read_bytes};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

#[test]
fn each_apps_settings_give_its_servers_however_they_are_saved() {
    let places = Places::under(Os::Linux, "/home/ada");
    for (app, folder, extension) in FIXTURES {
        let text = fixture(folder, &format!("settings.{extension}"));
        let expected: Value = serde_json::from_str(&fixture(folder, "imported.json")).unwrap();
        let fenced = format!("Add this:\n\n```{extension}\n{text}```\nThen restart.\n");
        let mut readings = vec![("fenced", by_content(fenced)), ("no last line end", by_content(text.trim_end()))];
        readings.push(("from a web page", by_content(text.replace("\n  ", "\n\u{a0}\u{a0}"))));
        for (saving, save) in SAVINGS {
            readings.push((saving, by_content(save(&text))));
            readings.push((saving, read_bytes(&save(&text), Origin { places: &places, app: Some(app), file: None })));
        }
        for (saving, reading) in readings {
            let reading = reading.unwrap_or_else(|cause| panic!("{folder}, {saving}: {cause}"));
            assert_eq!(entries(&reading), expected["mcpServers"], "{folder}, {saving}");
            assert_eq!(reading.skipped.len(), expected["skipped"].as_object().unwrap().len(), "{folder}, {saving}");
            for skipped in reading.skipped {
                assert!(skipped.reason.contains(expected["skipped"][&skipped.name].as_str().unwrap()), "{skipped:?}");
            }
        }
    }
}

#[test]
fn files_are_found_where_each_system_keeps_them() {
    let shared = [
        (App::ClaudeCode, ".claude.json"),
        (App::Cursor, ".cursor/mcp.json"),
        (App::Windsurf, ".codeium/windsurf/mcp_config.json"),
        (App::Codex, ".codex/config.toml"),
        (App::Gemini, ".gemini/settings.json"),
        (App::Copilot, ".copilot/mcp-config.json"),
        (App::Opencode, ".config/opencode/opencode.json"),
        (App::Cline, ".cline/data/settings/cline_mcp_settings.json"),
        (App::LmStudio, ".lmstudio/mcp.json"),
        (App::Kiro, ".kiro/settings/mcp.json"),
    ];
    let systems = [
        (Os::Linux, ".config", ".config/zed/settings.json", ".config/goose/config.yaml"),
        (Os::MacOs, "Library/Application Support", ".config/zed/settings.json", ".config/goose/config.yaml"),
        (
            Os::Windows,
            "AppData/Roaming",
            "AppData/Roaming/Zed/settings.json",
            "AppData/Roaming/Block/goose/config/config.yaml",
        ),
    ];
    for (os, settings, zed, goose) in systems {
        let home = TempDir::new().unwrap();
        let places = Places::under(os, home.path());
        let (claude, code) =
            (format!("{settings}/Claude/claude_desktop_config.json"), format!("{settings}/Code/User/mcp.json"));
        let own = [(App::ClaudeDesktop, claude.as_str()), (App::VsCode, &code), (App::Zed, zed), (App::Goose, goose)];
        let devin = format!("{}/devin/mcp_config.json", if os == Os::Windows { settings } else { ".config" });
        for (app, path) in shared.into_iter().chain(own).chain([(App::Devin, devin.as_str())]) {
            assert!(!app.is_installed(&places) && app.files(&places, None).is_empty(), "{app:?}");
            let file = write(home.path().join(path), "");
            assert!(app.is_installed(&places));
            assert_eq!((app.files(&places, None), app.main_file(&places)), (vec![file.clone()], file), "{os:?}");
        }
    }
}

#[test]
fn a_packaged_claude_desktop_reads_its_own_copy() {
    let home = TempDir::new().unwrap();
    let places = Places::under(Os::Windows, home.path());
    let folders = [
        "Local/Claude-Data/claude_pzs8sxrjxfjjc",
        "Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude",
        "Roaming/Claude",
    ];
    let files =
        folders.map(|folder| write(home.path().join(format!("AppData/{folder}/claude_desktop_config.json")), "{}"));
    assert_eq!(App::ClaudeDesktop.files(&places, None), files);
    assert_eq!(App::ClaudeDesktop.main_file(&places), files[0]);
}

#[test]
fn a_projects_file_brings_its_folder_and_env_file() {
    let home = TempDir::new().unwrap();
    let (places, project) = (Places::under(Os::Linux, home.path()), home.path().join("shop"));
    write(
        project.join(".env"),
        "# keys\r\nexport A=\"one\\ntwo\" # both\r\nB = it's $5 # cheap\r\nC='x\r\ny'\r\nD=old\r\n",
    );
    let servers = json!({ "servers": {
        "a": { "command": "x", "args": ["${workspaceFolderBasename}"], "cwd": "${workspaceFolder}", "envFile": "${workspaceFolder}/.env", "env": { "D": "new" } },
        "b": { "command": "x", "envFile": "missing.env" },
    }});
    let file = write(project.join(".vscode/mcp.json"), &servers.to_string());
    assert_eq!(App::VsCode.files(&places, Some(&project)), std::slice::from_ref(&file));
    let reading = read_at(&file, &places);
    let env = json!({ "A": "one\ntwo", "B": "it's $5", "C": "x\ny", "D": "new" });
    assert_eq!(entries(&reading), json!({ "a": { "command": "x", "args": ["shop"], "cwd": project, "env": env } }));
    assert!(reading.skipped[0].reason.contains("missing.env cannot be read"), "{:?}", reading.skipped);

    let pasted = by_content(json!({ "command": "x", "args": ["${workspaceFolder}"] }).to_string()).unwrap();
    assert_eq!(pasted.servers[0].inputs[0].title, "Project folder");
}

#[test]
fn only_windsurfs_own_settings_get_a_files_content() {
    let home = TempDir::new().unwrap();
    let places = Places::under(Os::Linux, home.path());
    write(home.path().join("key.txt"), "made-up\n");
    let text =
        json!({ "mcpServers": { "a": { "serverUrl": "https://a.example", "headers": { "K": "${file:~/key.txt}" } } } });
    let known = |path| read_at(&write(path, &text.to_string()), &places).servers[0].inputs[0].known.clone();
    assert_eq!(known(App::Windsurf.main_file(&places)).as_deref(), Some("made-up"));
    assert_eq!(known(home.path().join("Downloads/mcp_config.json")), None);
}

#[test]
fn geminis_switches_and_windows_variables_are_followed() {
    let home = TempDir::new().unwrap();
    let places = Places::under(Os::Windows, home.path());
    let text = r#"{"mcpServers": {"Stock": {"command": "x", "env": {"A": "%TEMP%\\a 5%"}, "timeout": 900}}}"#;
    let file = write(App::Gemini.main_file(&places), text);
    write(file.with_file_name("mcp-server-enablement.json"), r#"{"stock": {"enabled": false}}"#);
    let expected = json!({ "command": "x", "env": { "A": "${env:TEMP?}\\a 5%" }, "enabled": false, "timeout": 0.9 });
    assert_eq!(entries(&read_at(&file, &places))["Stock"], expected);
}

#[test]
fn each_apps_variable_moves_its_settings() {
    let cases = [
        (App::Codex, "CODEX_HOME", "config.toml"),
        (App::ClaudeCode, "CLAUDE_CONFIG_DIR", ".claude.json"),
        (App::Gemini, "GEMINI_CLI_HOME", ".gemini/settings.json"),
        (App::Goose, "GOOSE_PATH_ROOT", "config/config.yaml"),
        (App::Copilot, "COPILOT_HOME", "mcp-config.json"),
        (App::Cline, "CLINE_DIR", "data/settings/cline_mcp_settings.json"),
        (App::Cline, "CLINE_DATA_DIR", "settings/cline_mcp_settings.json"),
        (App::Opencode, "XDG_CONFIG_HOME", "opencode/opencode.json"),
    ];
    for (app, variable, path) in cases {
        let [home, moved] = [(); 2].map(|()| TempDir::new().unwrap());
        let usual = Places::under(Os::MacOs, home.path());
        write(app.main_file(&usual), "");
        let places = usual.moved_by(|name| (name == variable).then(|| moved.path().to_owned()));
        let file = write(moved.path().join(path), "");
        assert_eq!(app.files(&places, None), std::slice::from_ref(&file), "{variable}");
        assert!(app.own_folder(&places).starts_with(moved.path()), "{variable}");
        assert_eq!(App::project_of(&file, &places), None, "{variable}");
    }
}

#[test]
fn the_file_that_an_app_really_uses_is_its_main_one() {
    let home = TempDir::new().unwrap();
    let places = Places::under(Os::Linux, home.path());
    write(home.path().join(".lmstudio-home-pointer"), &format!("{}\n", home.path().join("models").display()));
    let cases = [
        (App::LmStudio, "models/mcp.json"),
        (App::Opencode, ".config/opencode/opencode.jsonc"),
        (App::Cline, ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
        (App::Cline, ".cline/data/settings/cline_mcp_settings.json"),
    ];
    for (app, path) in cases {
        let file = write(home.path().join(path), "{}");
        assert_eq!((app.files(&places, None), app.main_file(&places)), (vec![file.clone()], file));
    }
}
