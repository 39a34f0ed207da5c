PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA user_version = 3;
PRAGMA application_id = 1296319308;
BEGIN TRANSACTION;
CREATE TABLE entries (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            server TEXT NOT NULL, identity TEXT NOT NULL, slot TEXT NOT NULL,
            uses INTEGER NOT NULL, used_at INTEGER NOT NULL, value TEXT NOT NULL,
            label TEXT, tool TEXT, message TEXT, text TEXT NOT NULL, words TEXT NOT NULL, schema TEXT NOT NULL
        , wrapped INTEGER NOT NULL DEFAULT 0, folder TEXT, question TEXT NOT NULL DEFAULT '', role TEXT NOT NULL DEFAULT 'offered', dismissed_for TEXT, pulled INTEGER NOT NULL DEFAULT 0, stays INTEGER NOT NULL DEFAULT 0, arguments TEXT);
INSERT INTO "entries" VALUES(1,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','text::city',1,1798697169945,'"Kyoto"','city','ask','Book','Kyoto','city
ask
book
kyoto
"kyoto"','{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}',0,'','ce7c943df7dd07aaab7deec4ce58a66372263a0dc7a43cd7a9337fa41f224442','applies',NULL,0,0,NULL);
INSERT INTO "entries" VALUES(2,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','number::value',1,1798697169945,'2','value','ask','Book','2','value
ask
book
2
2','{"type":"object","properties":{"value":{"type":"integer"}},"required":["value"]}',0,'','f12e28e774c9d341168b97e03b97d1e69a6cf2ce2cea7ff5e1301d9b268d0854','applies',NULL,0,0,NULL);
INSERT INTO "entries" VALUES(3,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','choice::seat',1,1798697169945,'"w"','seat','ask','Book','w','seat
ask
book
w
"w"','{"type":"object","properties":{"seat":{"enum":["a","w"]}},"required":["seat"]}',0,'','4a2760fb5d9f7793192ec0aa31448dcc3cdb3ff6949e493dbe40dc528816f9f5','applies',NULL,0,1,NULL);
INSERT INTO "entries" VALUES(4,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','standing:7487fbf57d3919ac1005886994dde6f626d40217cb9af616e202784987b54b73',1,1798697170047,'{"action":"accept","content":{"name":"Ada"}}',NULL,'ask','Who?','name: Ada','ask
who?
name: ada
{"action":"accept","content":{"name":"ada"}}','{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}',0,'','','applies',NULL,0,0,NULL);
CREATE INDEX entries_by_slot ON entries
            (server, wrapped, identity, slot, used_at, id, folder, role, value, tool, message, pulled, arguments);
CREATE INDEX entries_by_question ON entries (server, wrapped, identity, question, role, folder);
CREATE INDEX entries_by_form ON entries (server, identity, tool, message);
CREATE TABLE shared (
            account TEXT NOT NULL, id TEXT NOT NULL, scope TEXT NOT NULL, server TEXT NOT NULL, identity TEXT NOT NULL,
            state TEXT NOT NULL, post TEXT NOT NULL, slot TEXT, question TEXT, value TEXT, text TEXT,
            made_at INTEGER NOT NULL, UNIQUE (account, id)
        );
        CREATE INDEX shared_by_question ON shared (server, identity, question, slot);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entries',4);
COMMIT;
