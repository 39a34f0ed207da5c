//! Apps whose entries have a shape of their own.

use std::fs;
use std::path::Path;

use midcall_import::{App, AppFile, Route};

use super::*;

fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/fixtures").join(name)).unwrap()
}

#[tokio::test]
async fn each_is_connected_in_place_and_undone_also_after_a_later_edit() {
    let cases = [
        (App::Devin, ".config/devin/mcp_config.json", "devin/settings.json", "git", "tracker"),
        (App::Copilot, ".copilot/mcp-config.json", "copilot/settings.json", "notes", "tracker"),
        (App::Opencode, ".config/opencode/opencode.jsonc", "opencode/settings.jsonc", "docs", "tracker"),
        (App::Cline, ".cline/data/settings/cline_mcp_settings.json", "cline/settings.json", "notes", "tracker"),
        (App::LmStudio, ".lmstudio/mcp.json", "lm-studio/settings.json", "time", "docs"),
        (App::Kiro, ".kiro/settings/mcp.json", "kiro/settings.json", "search", "docs"),
    ];
    for (app, path, settings, local, remote) in cases {
        let before = fixture(settings);
        let computer = Computer::with(&[(path, before.clone())]);
        let now = || AppFile::parse(app, computer.text(path).into()).unwrap();
        let route = |name: &str| now().entries().iter().find(|(slot, _)| slot.name == name).map(|it| Route::of(it.1));
        let original = now();
        assert!(computer.app(app.name()).await.installed);

        computer.connect(app.name(), &[(remote, true), ("midcall", true)]).await;
        let expected = [Route::Wrapped, Route::OneServer(remote.into()), Route::Gateway];
        assert_eq!([local, remote, "midcall"].map(route), expected.map(Some), "{path}");
        // The app goes on hiding its tools, and may change its mind.
        assert!(!computer.text("profile/mcp.json").contains("Tools"), "{path}");
        computer.undo(app.name()).await;
        assert_eq!(computer.text(path), before);

        computer.connect(app.name(), &[(remote, true)]).await;
        computer.write(path, &format!("// later\n{}", computer.text(path)));
        computer.undo(app.name()).await;
        assert_eq!(now().value(), original.value(), "{path}");
        assert!(computer.text(path).starts_with("// later\n"));
    }
}

#[tokio::test]
async fn a_key_in_a_nested_url_or_a_command_list_is_masked() {
    const KEY: &str = "madeUp0123456789abcdef";
    let nested = json!({ "transport": { "type": "sse", "url": format!("https://a.example/?api_key={KEY}") } });
    let listed = json!({ "type": "local", "command": ["x", "--api-key", KEY] });
    let computer = Computer::with(&[
        (".cline/data/settings/cline_mcp_settings.json", json!({ "mcpServers": { "a": nested } }).to_string()),
        (".config/opencode/opencode.json", json!({ "mcp": { "a": listed } }).to_string()),
    ]);
    for (app, shown) in [("Cline", "https://a.example/"), ("opencode", "--api-key")] {
        let preview = computer.preview(app, &[("midcall", true)]).await;
        assert!(server(&preview, "a").address.contains(shown) && !format!("{preview:?}").contains(KEY), "{preview:?}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_short_or_well_known_password_is_masked_and_a_name_like_it_is_not() {
    let goose = "extensions:\n  postgres:\n    type: stdio\n    cmd: x\n    \
        envs: {POSTGRES_PASSWORD: postgres, DB_PASSWORD: k9x2q, PIN: z7}\n    args: [--password, changeme]\n";
    let redis = json!({ "command": "x --password changeme", "env": { "URL": "db://app:redis@db" } });
    let computer = Computer::with(&[
        (".config/goose/config.yaml", goose.to_owned()),
        (".cursor/mcp.json", json!({ "mcpServers": { "redis": redis } }).to_string()),
    ]);
    for (app, name, parts) in [
        ("Goose", "postgres", ["  postgres:", "{POSTGRES_PASSWORD: *, DB_PASSWORD: *, PIN: *}", "[--password, *]"]),
        ("Cursor", "redis", [r#""--name","redis""#, "db://app:*@db", r#""--password","*""#]),
    ] {
        let preview = computer.preview(app, &[]).await;
        let diff: String = preview.files[0].diff.iter().map(|line| line.text.replace("••••••••", "*")).collect();
        assert!(parts.iter().all(|part| diff.contains(part)) && !diff.contains("changeme"), "{diff}");
        assert_eq!(server(&preview, name).address, "x --password ••••••••");
    }
}
