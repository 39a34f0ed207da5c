PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
PRAGMA application_id = 1296319308;
BEGIN TRANSACTION;
CREATE TABLE calls (
            id TEXT PRIMARY KEY, started_at INTEGER NOT NULL, bytes INTEGER NOT NULL, server TEXT NOT NULL,
            marks INTEGER NOT NULL, row TEXT NOT NULL, words TEXT NOT NULL, timeline TEXT NOT NULL, arguments TEXT,
            kept_words TEXT, kept_arguments TEXT, kept_timeline TEXT
        );
INSERT INTO "calls" VALUES('00000001-0a06f391966c4752898594952dea6fd5',1798199807472,1394,'s',6,'{"id":"00000001-0a06f391966c4752898594952dea6fd5","target":{"server":"s","kind":"tool","name":"ask"},"title":"ask","startedBy":{"type":"window"},"startedAt":1798199807472,"endedAt":1798199808432,"status":"done","questions":1,"standingAnswers":0,"findings":1,"waitedMs":38}','s
ask
ask
request
a field with no type is outside the specification''s subset, so other hosts may ignore or refuse it.
city
value
seat','{"call":{"id":"00000001-0a06f391966c4752898594952dea6fd5","target":{"server":"s","kind":"tool","name":"ask"},"title":"ask","startedBy":{"type":"window"},"startedAt":1798199807472,"endedAt":1798199808432,"status":"done","questions":1,"standingAnswers":0,"findings":1,"waitedMs":38},"steps":[{"at":1798199807472,"what":{"type":"started","names":["request"],"arguments":null},"frames":[],"stderr":[],"findings":[]},{"at":1798199808391,"what":{"type":"question","kind":"form","message":null,"fields":["city","value","seat"],"uncertain":false,"outcome":{"type":"accepted"},"answeredBy":"person","waitedMs":38,"answer":null,"edits":[]},"frames":[],"stderr":[],"findings":[{"field":"seat","message":"A field with no type is outside the specification''s subset, so other hosts may ignore or refuse it."}]},{"at":1798199808432,"what":{"type":"ended","status":"done","cause":null,"result":null},"frames":[],"stderr":[],"findings":[]}],"hasValues":false,"leftOut":0,"command":null,"canRunAgain":false}',NULL,NULL,NULL,NULL);
INSERT INTO "calls" VALUES('00000002-e50519e0511246509da8458da533d9d9',1798199808432,985,'s',1,'{"id":"00000002-e50519e0511246509da8458da533d9d9","target":{"server":"s","kind":"tool","name":"reject"},"title":"reject","startedBy":{"type":"window"},"startedAt":1798199808432,"endedAt":1798199808440,"status":"failed","questions":0,"standingAnswers":0,"findings":0,"waitedMs":0}','s
reject
reject
the server replied with error 4711.','{"call":{"id":"00000002-e50519e0511246509da8458da533d9d9","target":{"server":"s","kind":"tool","name":"reject"},"title":"reject","startedBy":{"type":"window"},"startedAt":1798199808432,"endedAt":1798199808440,"status":"failed","questions":0,"standingAnswers":0,"findings":0,"waitedMs":0},"steps":[{"at":1798199808432,"what":{"type":"started","names":[],"arguments":null},"frames":[],"stderr":[],"findings":[]},{"at":1798199808440,"what":{"type":"ended","status":"failed","cause":"The server replied with error 4711.","result":null},"frames":[],"stderr":[],"findings":[]}],"hasValues":false,"leftOut":0,"command":"midcall call s reject","canRunAgain":true}','{}',NULL,NULL,NULL);
INSERT INTO "calls" VALUES('00000003-0e218309cedc478dbdd8899d44e29566',1798199808443,5105,'s',2,'{"id":"00000003-0e218309cedc478dbdd8899d44e29566","target":{"server":"s","kind":"tool","name":"ask"},"title":"ask","startedBy":{"type":"window"},"startedAt":1798199808443,"endedAt":1798199808459,"status":"done","questions":1,"standingAnswers":0,"findings":0,"waitedMs":9}','s
ask
ask
request
name','{"call":{"id":"00000003-0e218309cedc478dbdd8899d44e29566","target":{"server":"s","kind":"tool","name":"ask"},"title":"ask","startedBy":{"type":"window"},"startedAt":1798199808443,"endedAt":1798199808459,"status":"done","questions":1,"standingAnswers":0,"findings":0,"waitedMs":9},"steps":[{"at":1798199808443,"what":{"type":"started","names":["request"],"arguments":null},"frames":[],"stderr":[],"findings":[]},{"at":1798199808446,"what":{"type":"question","kind":"form","message":null,"fields":["name"],"uncertain":false,"outcome":{"type":"accepted"},"answeredBy":"person","waitedMs":9,"answer":null,"edits":[]},"frames":[],"stderr":[],"findings":[]},{"at":1798199808459,"what":{"type":"ended","status":"done","cause":null,"result":null},"frames":[],"stderr":[],"findings":[]}],"hasValues":false,"leftOut":0,"command":null,"canRunAgain":false}',NULL,'s
ask
ask
request
{
  "request": "{\"message\":\"who?\",\"requestedschema\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\"}},\"required\":[\"name\"]}}"
}
name
who?
{
  "name": "ada"
}
{
  "content": [
    {
      "type": "text",
      "text": "{\"action\":\"accept\",\"content\":{\"name\":\"ada\"}}"
    }
  ]
}','{"request":"{\"message\":\"Who?\",\"requestedSchema\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\"}},\"required\":[\"name\"]}}"}','{"call":{"id":"00000003-0e218309cedc478dbdd8899d44e29566","target":{"server":"s","kind":"tool","name":"ask"},"title":"ask","startedBy":{"type":"window"},"startedAt":1798199808443,"endedAt":1798199808459,"status":"done","questions":1,"standingAnswers":0,"findings":0,"waitedMs":9},"steps":[{"at":1798199808443,"what":{"type":"started","names":["request"],"arguments":"{\n  \"request\": \"{\\\"message\\\":\\\"Who?\\\",\\\"requestedSchema\\\":{\\\"type\\\":\\\"object\\\",\\\"properties\\\":{\\\"name\\\":{\\\"type\\\":\\\"string\\\"}},\\\"required\\\":[\\\"name\\\"]}}\"\n}"},"frames":[{"at":1798199808443,"outgoing":true,"text":"{\"jsonrpc\":\"2.0\",\"id\":9,\"method\":\"tools/call\",\"params\":{\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\",\"io.modelcontextprotocol/clientInfo\":{\"name\":\"Midcall\",\"version\":\"0.1.0\"},\"io.modelcontextprotocol/clientCapabilities\":{\"extensions\":{\"io.modelcontextprotocol/tasks\":{}},\"elicitation\":{\"form\":{},\"url\":{}}},\"progressToken\":8},\"name\":\"ask\",\"arguments\":{\"request\":\"{\\\"message\\\":\\\"Who?\\\",\\\"requestedSchema\\\":{\\\"type\\\":\\\"object\\\",\\\"properties\\\":{\\\"name\\\":{\\\"type\\\":\\\"string\\\"}},\\\"required\\\":[\\\"name\\\"]}}\"}}}"}],"stderr":[],"findings":[]},{"at":1798199808446,"what":{"type":"question","kind":"form","message":"Who?","fields":["name"],"uncertain":false,"outcome":{"type":"accepted"},"answeredBy":"person","waitedMs":9,"answer":"{\n  \"name\": \"Ada\"\n}","edits":[]},"frames":[{"at":1798199808445,"outgoing":false,"text":"{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{\"resultType\":\"input_required\",\"inputRequests\":{\"q1\":{\"method\":\"elicitation/create\",\"params\":{\"message\":\"Who?\",\"requestedSchema\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\"}},\"required\":[\"name\"]}}}},\"requestState\":\"state é\\n 1\"}}"},{"at":1798199808456,"outgoing":true,"text":"{\"jsonrpc\":\"2.0\",\"id\":10,\"method\":\"tools/call\",\"params\":{\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\",\"io.modelcontextprotocol/clientInfo\":{\"name\":\"Midcall\",\"version\":\"0.1.0\"},\"io.modelcontextprotocol/clientCapabilities\":{\"extensions\":{\"io.modelcontextprotocol/tasks\":{}},\"elicitation\":{\"form\":{},\"url\":{}}},\"progressToken\":9},\"name\":\"ask\",\"arguments\":{\"request\":\"{\\\"message\\\":\\\"Who?\\\",\\\"requestedSchema\\\":{\\\"type\\\":\\\"object\\\",\\\"properties\\\":{\\\"name\\\":{\\\"type\\\":\\\"string\\\"}},\\\"required\\\":[\\\"name\\\"]}}\"},\"inputResponses\":{\"q1\":{\"action\":\"accept\",\"content\":{\"name\":\"Ada\"}}},\"requestState\":\"state é\\n 1\"}}"}],"stderr":[],"findings":[]},{"at":1798199808459,"what":{"type":"ended","status":"done","cause":null,"result":"{\n  \"content\": [\n    {\n      \"type\": \"text\",\n      \"text\": \"{\\\"action\\\":\\\"accept\\\",\\\"content\\\":{\\\"name\\\":\\\"Ada\\\"}}\"\n    }\n  ]\n}"},"frames":[{"at":1798199808459,"outgoing":false,"text":"{\"jsonrpc\":\"2.0\",\"id\":10,\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"{\\\"action\\\":\\\"accept\\\",\\\"content\\\":{\\\"name\\\":\\\"Ada\\\"}}\"}]}}"}],"stderr":[],"findings":[]}],"hasValues":true,"leftOut":0,"command":"midcall call s ask --args ''{\"request\":\"{\\\"message\\\":\\\"Who?\\\",\\\"requestedSchema\\\":{\\\"type\\\":\\\"object\\\",\\\"properties\\\":{\\\"name\\\":{\\\"type\\\":\\\"string\\\"}},\\\"required\\\":[\\\"name\\\"]}}\"}''","canRunAgain":true}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO "settings" VALUES('keep_values',1);
CREATE INDEX calls_by_time ON calls (started_at, bytes, server);
COMMIT;
