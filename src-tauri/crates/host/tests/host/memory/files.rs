//! Databases that are damaged, newer or from an earlier release. A kill and a full disk are in `tests/ui/storage.test.mjs`.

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

/// The dumps in `tests/stored` are of real files. They are never changed: each new version adds its own.
#[tokio::test]
async fn the_files_of_each_version_open_whole() {
    for memory_version in 1..=3 {
        open_whole([("memory", memory_version), ("activity", 1)]).await;
    }
}

async fn open_whole(versions: [(&str, u32); 2]) {
    let mut app = App::stopped();
    for (name, version) in versions {
        let dump = fs::read_to_string(repository().join(format!("tests/stored/{name}-{version}.sql"))).unwrap();
        rusqlite::Connection::open(app.path(&format!("{name}.db"))).unwrap().execute_batch(&dump).unwrap();
    }
    let fresh = "UPDATE calls SET started_at = unixepoch() * 1000 + rowid";
    rusqlite::Connection::open(app.path("activity.db")).unwrap().execute(fresh, []).unwrap();
    // The command is part of what was stored, so it names no path.
    let entry =
        json!({ "command": "node", "args": ["-e", "import(process.env.SERVER)"], "env": { "SERVER": server_url() } });
    app.start(json!({ "s": entry }));

    let history = app.exported_activity().await;
    assert_eq!(history, fs::read_to_string(repository().join("tests/stored/activity-1.jsonl")).unwrap());
    let fields =
        json!({ "city": { "type": "string" }, "value": { "type": "integer" }, "seat": { "enum": ["a", "w"] } });
    let question = app.glimpse(&form("Book", fields)).await;
    // Before version 3 no question was recorded.
    if versions[0].1 < 3 {
        assert_eq!((known(&question), best(&question)), (json!({}), vec!["Kyoto", "2", "w"]));
    } else {
        assert_eq!(known(&question), json!({ "city": "Kyoto", "value": "2", "seat": "w" }));
    }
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
