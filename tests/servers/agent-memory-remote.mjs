// Runs a stand-in of agent-memory.mjs for the Rust tests: node agent-memory-remote.mjs API KEY
//
// Each line of stdin is `{ set, add, reply }`: properties to change, records to store, and the reply to every request.
// It answers each with its URL, its records, and the requests since the line before.
import { createInterface } from "node:readline";
import { startAgentMemory } from "./agent-memory.mjs";

const [api, key] = process.argv.slice(2);
const fake = await startAgentMemory(api, { key });
// A test decides when a create arrives.
const queued = [];
fake.queue = (write) => queued.push(write);

for await (const line of createInterface({ input: process.stdin })) {
  const { set, add = [], reply } = JSON.parse(line);
  for (const write of queued.splice(0)) write();
  Object.assign(fake, set, { intercept: () => reply });
  add.forEach(fake.add);
  const describe = ({ method, path, body, headers }) => ({ method, path, body, key: headers.authorization });
  const requests = fake.requests.splice(0).map(describe);
  console.log(JSON.stringify({ url: fake.url, records: [...fake.records.values()], requests }));
}
await fake.close();
