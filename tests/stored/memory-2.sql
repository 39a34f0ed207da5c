PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA user_version = 2;
PRAGMA application_id = 1296319308;
BEGIN TRANSACTION;
CREATE TABLE entries (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            server TEXT NOT NULL, identity TEXT NOT NULL, slot TEXT NOT NULL,
            uses INTEGER NOT NULL, used_at INTEGER NOT NULL, value TEXT NOT NULL,
            label TEXT, tool TEXT, message TEXT, text TEXT NOT NULL, words TEXT NOT NULL, schema TEXT NOT NULL
        );
INSERT INTO "entries" VALUES(1,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','text::city',1,1798199808393,'"Kyoto"','city',NULL,NULL,'Kyoto','city
kyoto
"kyoto"','{"type":"object","properties":{"city":{"type":"string","title":"city"}},"required":["city"]}');
INSERT INTO "entries" VALUES(2,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','number:ec4e117bcebd3c0848bdeda855cf36a99b3a51c01c94c7042c1882e0b331ee58:value',1,1798199808393,'2','value','ask','Book','2','value
ask
book
2
2','{"type":"object","properties":{"value":{"type":"integer","title":"value"}},"required":["value"]}');
INSERT INTO "entries" VALUES(3,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','choice::seat',1,1798199808394,'"w"','seat',NULL,NULL,'w','seat
w
"w"','{"type":"object","properties":{"seat":{"oneOf":[{"const":"a","title":"a"},{"const":"w","title":"w"}],"title":"seat"}},"required":["seat"]}');
INSERT INTO "entries" VALUES(4,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','standing:7487fbf57d3919ac1005886994dde6f626d40217cb9af616e202784987b54b73',1,1798199808447,'{"action":"accept","content":{"name":"Ada"}}',NULL,'ask','Who?','name: Ada','ask
who?
name: ada
{"action":"accept","content":{"name":"ada"}}','{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}');
CREATE INDEX entries_by_slot ON entries (server, identity, slot, used_at, id, uses, value);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entries',4);
COMMIT;
