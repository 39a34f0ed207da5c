//! Databases that are damaged or of another version. `tests/ui` has a kill, a full disk and a whole released profile.

use std::fs;

use super::*;

async fn stopped_with_answers() -> App {
    let mut app = app();
    app.tell(&texts(&["city"]), json!({ "city": "Kyoto" }), REMEMBER).await;
    app.host.shutdown().await;
    app
}

fn troubles(app: &App) -> Vec<String> {
    app.host.storage_troubles().into_iter().map(|trouble| trouble.message).collect()
}

#[tokio::test]
async fn a_damaged_file_is_set_aside_as_it_is_and_questions_go_on() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| *bytes = b"this is no database, and has never been one".to_vec(),
        |bytes| bytes.truncate(5000),
        |bytes| bytes[4096..].fill(0xa5),
    ];
    let mut app = stopped_with_answers().await;
    let mut set_aside = Vec::new();
    for damage in damages {
        for file in ["memory.db", "activity.db"] {
            let mut bytes = fs::read(app.path(file)).unwrap();
            damage(&mut bytes);
            fs::write(app.path(file), &bytes).unwrap();
            set_aside.push(bytes);
        }
        app = app.relaunch().await;
        assert_eq!(known(&app.tell(&texts(&["city"]), json!({ "city": "Nara" }), REMEMBER).await), json!({}));
        app.host.shutdown().await;
        let told = troubles(&app);
        assert!(
            told.len() == 2 && told.iter().all(|it| it.contains("was damaged") && it.contains(".db.damaged-")),
            "{told:?}"
        );
    }
    let files: Vec<_> =
        fs::read_dir(app.path("")).unwrap().filter_map(|file| fs::read(file.unwrap().path()).ok()).collect();
    assert!(set_aside.iter().all(|bytes| files.contains(bytes)));
    let app = app.relaunch().await;
    assert!(app.remembered().await == ["Nara"] && app.latest().await.call.questions == 1 && troubles(&app).is_empty());
}

#[tokio::test]
async fn a_newer_versions_file_is_refused_untouched() {
    let app = stopped_with_answers().await;
    let before = ["memory.db", "activity.db"].map(|file| {
        rusqlite::Connection::open(app.path(file)).unwrap().execute_batch("PRAGMA user_version = 999").unwrap();
        (file, fs::read(app.path(file)).unwrap())
    });
    let mut app = app.relaunch().await;
    app.tell(&texts(&["city"]), json!({ "city": "Nara" }), REMEMBER).await;
    assert_eq!(known(&app.glimpse(&texts(&["city"])).await), json!({ "city": "Nara" }));
    assert_eq!(app.activity(ActivityFilter::default()).await.calls.len(), 2);
    assert!(app.host.dispatch(Request::Forget { what: Forget::Everything }).await.is_err());
    app.host.shutdown().await;
    let told = troubles(&app);
    assert!(told.len() == 2 && told.iter().all(|it| it.contains("newer version")), "{told:?}");
    assert!(before.iter().all(|(file, bytes)| fs::read(app.path(file)).unwrap() == *bytes));
}

#[cfg(unix)]
#[tokio::test]
async fn the_files_are_private_and_memory_has_none_until_something_is_kept() {
    use std::os::unix::fs::PermissionsExt;

    let mut app = app();
    app.tell(&texts(&["city"]), json!({ "city": "Kyoto" }), ONCE).await;
    assert!(!app.path("memory.db").exists());
    app.tell(&texts(&["city"]), json!({ "city": "Kyoto" }), REMEMBER).await;
    for file in ["memory.db", "memory.db-wal"] {
        assert_eq!(fs::metadata(app.path(file)).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

fn dump(name: &str) -> String {
    fs::read_to_string(repository().join("tests/stored").join(name)).unwrap()
}

fn stopped_with_memory(dump: &str) -> App {
    let app = App::stopped();
    rusqlite::Connection::open(app.path("memory.db")).unwrap().execute_batch(dump).unwrap();
    app
}

const RELEASED: &str = "release-0.1/home/profile/memory.db.sql";

#[tokio::test]
async fn a_file_from_before_the_release_is_refused_untouched() {
    let mut app = stopped_with_memory(&dump(RELEASED).replace("user_version = 2", "user_version = 1"));
    let before = fs::read(app.path("memory.db")).unwrap();
    app.start(json!({ "s": scripted(ERAS[1], &[]) }));
    app.tell(&texts(&["city"]), json!({ "city": "Nara" }), REMEMBER).await;
    app.host.shutdown().await;
    let told = troubles(&app);
    assert!(told.len() == 1 && told[0].contains("never released. It is left untouched. Move it"), "{told:?}");
    assert_eq!(fs::read(app.path("memory.db")).unwrap(), before);
}

#[tokio::test]
async fn a_new_file_and_a_migrated_one_have_the_layout_of_their_version() {
    let layout = |app: App| {
        let file = rusqlite::Connection::open(app.path("memory.db")).unwrap();
        let query = "SELECT group_concat(sql ORDER BY name) || user_version FROM sqlite_schema, pragma_user_version";
        file.query_row(query, [], |row| row.get::<_, String>(0)).unwrap().replace(char::is_whitespace, "")
    };
    let migrated = stopped_with_memory(&dump(RELEASED));
    assert_ne!(migrated.remembered().await.len(), 0);
    let stored = layout(stopped_with_memory(&dump("memory-3.sql")));
    assert_eq!([layout(stopped_with_answers().await), layout(migrated)], [stored.clone(), stored]);
}

/// The dumps in `tests/stored` are of real files. They are never changed: each new version adds its own.
#[tokio::test]
async fn a_stored_file_of_todays_version_opens_whole() {
    let mut app = stopped_with_memory(&dump("memory-3.sql"));
    // The command is part of what was stored, so it names no path.
    let entry =
        json!({ "command": "node", "args": ["-e", "import(process.env.SERVER)"], "env": { "SERVER": server_url() } });
    app.start(json!({ "s": entry }));

    let fields =
        json!({ "city": { "type": "string" }, "value": { "type": "integer" }, "seat": { "enum": ["a", "w"] } });
    let question = app.glimpse(&form("Book", fields)).await;
    assert_eq!(known(&question), json!({ "city": "Kyoto", "value": "2", "seat": "w" }));
    let mut listed = app.remembered().await;
    listed.sort();
    assert_eq!(listed, ["2", "Kyoto", "name: Ada", "w"]);
    assert_eq!(app.echoed(app.call("ask", arguments(&name_question("Who?"), json!({})))).await, accepted("Ada"));
    assert!(troubles(&app).is_empty());
}

fn server_url() -> String {
    url::Url::from_file_path(repository().join("tests/servers/scripted.mjs")).unwrap().into()
}

#[cfg(unix)]
#[tokio::test]
async fn a_file_that_another_process_set_aside_is_left_alone() {
    let mut app = app();
    app.tell(&texts(&["city"]), json!({ "city": "Kyoto" }), REMEMBER).await;
    let aside = ["-wal", "-shm", ""].map(|part| {
        let aside = app.path(&format!("aside{part}"));
        fs::rename(app.path(&format!("memory.db{part}")), &aside).unwrap();
        (fs::read(&aside).unwrap(), aside)
    });
    app.tell(&texts(&["seat"]), json!({ "seat": "Aisle" }), REMEMBER).await;
    let app = app.relaunch().await;
    assert_eq!(app.remembered().await, ["Aisle"]);
    assert!(aside.iter().all(|(bytes, path)| fs::read(path).unwrap() == *bytes));
}
