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
INSERT INTO "entries" VALUES(1,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','text::city',1,1798722579528,'"Kyoto"','city',NULL,NULL,'Kyoto','city
kyoto
"kyoto"','{"type":"object","properties":{"city":{"type":"string","title":"city"}},"required":["city"]}');
INSERT INTO "entries" VALUES(2,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','number:ec4e117bcebd3c0848bdeda855cf36a99b3a51c01c94c7042c1882e0b331ee58:value',1,1798722579528,'2','value','ask','Book','2','value
ask
book
2
2','{"type":"object","properties":{"value":{"type":"integer","title":"value"}},"required":["value"]}');
INSERT INTO "entries" VALUES(3,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','choice::seat',1,1798722579528,'"w"','seat',NULL,NULL,'w','seat
w
"w"','{"type":"object","properties":{"seat":{"oneOf":[{"const":"a","title":"a"},{"const":"w","title":"w"}],"title":"seat"}},"required":["seat"]}');
INSERT INTO "entries" VALUES(4,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','text::hotel',1,1798722579729,'"Old Inn"','hotel',NULL,NULL,'Old Inn','hotel
old inn
"old inn"','{"type":"object","properties":{"hotel":{"type":"string","title":"hotel"}},"required":["hotel"]}');
INSERT INTO "entries" VALUES(5,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','text::remark',1,1798722579729,'"Late arrival"','remark',NULL,NULL,'Late arrival','remark
late arrival
"late arrival"','{"type":"object","properties":{"remark":{"type":"string","title":"remark"}},"required":["remark"]}');
INSERT INTO "entries" VALUES(6,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','text::hotel',1,1798722579831,'"Ryokan 京"','hotel',NULL,NULL,'Ryokan 京','hotel
ryokan 京
"ryokan 京"','{"type":"object","properties":{"hotel":{"type":"string","title":"hotel"}},"required":["hotel"]}');
INSERT INTO "entries" VALUES(7,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','text::remark',1,1798722579831,'null','remark',NULL,NULL,'(left empty)','remark
(left empty)
null','null');
INSERT INTO "entries" VALUES(8,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','number::budget',1,1798722579831,'12.5','budget',NULL,NULL,'12.5','budget
12.5
12.5','{"type":"object","properties":{"budget":{"type":"number","title":"budget"}},"required":["budget"]}');
INSERT INTO "entries" VALUES(9,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','boolean::breakfast',1,1798722579831,'true','breakfast',NULL,NULL,'Yes','breakfast
yes
true','{"type":"object","properties":{"breakfast":{"type":"boolean","title":"breakfast"}},"required":["breakfast"]}');
INSERT INTO "entries" VALUES(10,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','date::day',1,1798722579831,'"2031-04-05"','day',NULL,NULL,'2031-04-05','day
2031-04-05
"2031-04-05"','{"type":"object","properties":{"day":{"type":"string","format":"date","title":"day"}},"required":["day"]}');
INSERT INTO "entries" VALUES(11,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','date-time::arrival',1,1798722579831,'"2031-04-05T00:30:00Z"','arrival',NULL,NULL,'2031-04-05T00:30:00Z','arrival
2031-04-05t00:30:00z
"2031-04-05t00:30:00z"','{"type":"object","properties":{"arrival":{"type":"string","format":"date-time","title":"arrival"}},"required":["arrival"]}');
INSERT INTO "entries" VALUES(12,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','choices::sights',1,1798722579831,'["temple","market"]','sights',NULL,NULL,'temple, market','sights
temple, market
["temple","market"]','{"type":"object","properties":{"sights":{"type":"array","items":{"oneOf":[{"const":"temple","title":"temple"},{"const":"garden","title":"garden"},{"const":"market","title":"market"}]},"title":"sights"}},"required":["sights"]}');
INSERT INTO "entries" VALUES(13,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','list::guests',1,1798722579831,'["one","two"]','guests',NULL,NULL,'one, two','guests
one, two
["one","two"]','{"type":"object","properties":{"guests":{"type":"array","items":{"type":"string"},"title":"guests"}},"required":["guests"]}');
INSERT INTO "entries" VALUES(14,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','json::extras',1,1798722579831,'{"floor":3}','extras',NULL,NULL,'{"floor":3}','extras
{"floor":3}
{"floor":3}','{"type":"object","properties":{"extras":{"type":"object","title":"extras"}},"required":["extras"]}');
INSERT INTO "entries" VALUES(15,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','standing:7487fbf57d3919ac1005886994dde6f626d40217cb9af616e202784987b54b73',3,1798722579934,'{"action":"accept","content":{"name":"Ada"}}',NULL,'ask','Who?','name: Ada','ask
who?
name: ada
{"action":"accept","content":{"name":"ada"}}','{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}');
INSERT INTO "entries" VALUES(16,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','standing:9c3f8f7a8ebc7741ac345869a7cbff5dce32a71c23e3bbce789c9826f76cbbc7',1,1798722580028,'{"action":"decline"}',NULL,'ask','Newsletter?','Decline','ask
newsletter?
decline
{"action":"decline"}','null');
INSERT INTO "entries" VALUES(17,'s','b871150caa3e04200a15288784373481f9109b9bd8cdd96d1bb1a140a2b0ea9d','standing:3c227447694466441b6c9beb190b6782f4ee6da9dc20cb5f027410d8e7aa232f',1,1798722580088,'{"action":"accept","content":{}}',NULL,'ask','Go on?','Confirm','ask
go on?
confirm
{"action":"accept","content":{}}','null');
CREATE INDEX entries_by_slot ON entries (server, identity, slot, used_at, id, uses, value);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entries',17);
COMMIT;
