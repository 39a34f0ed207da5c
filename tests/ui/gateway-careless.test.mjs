// The real SDKs' clients reject a whole list for one item that they cannot read. None may meet such an item.
import { expect, test } from "vitest";
import { CLIENTS, startClient } from "../clients/start.mjs";
import { nodeServer, openApp } from "./harness.mjs";

const object = (keywords) => ({ type: "object", ...keywords });
const property = (schema) => object({ properties: { a: schema } });

const SCHEMAS = [
  object({ properties: [] }),
  object({ properties: ["a"], required: "a" }),
  object({ required: [1] }),
  object({ $id: "urn:shared" }),
  object({ id: "draft-4", $schema: 4 }),
  object({ properties: { a: { $ref: "#/$defs/a" } }, $defs: { a: { $ref: "#/$defs/a" } } }),
  object({ properties: { a: { $ref: "#/components/a" } }, components: { a: { type: "int" } } }),
  object({ properties: { a: { $id: "urn:twice", type: "string" }, b: { $id: "urn:twice" } } }),
  object({ patternProperties: { "(": {} } }),
  { type: ["object", "null"] },
  [],
  ...[[], "string", null, true].map(property),
  property({ $ref: "#/$defs/Sketch" }),
  property({ $ref: "sketch.json" }),
  property({ type: "int" }),
  property({ type: "string", required: true }),
  property({ type: "string", pattern: "(?P<year>\\d+)" }),
  property({ type: "string", pattern: "^\\_" }),
  property({ type: "number", minimum: 0, exclusiveMinimum: true }),
  property({ type: "array", items: [], maxItems: "3" }),
  property({ nullable: true }),
  property({ enum: [] }),
  property({ anyOf: {} }),
];
const EXTRAS = [
  { description: ["a"], title: 7 },
  { annotations: [], _meta: [], execution: [] },
  { annotations: { readOnlyHint: "maybe" }, execution: { taskSupport: "never" } },
  { icons: ["a.png", { src: "data:,", sizes: "48x48", theme: "any" }] },
  { inputSchema: undefined },
];
const tools = [...SCHEMAS.map((schema) => ({ inputSchema: schema, outputSchema: schema })), ...EXTRAS].map(
  (keys, index) => ({ name: `t${index}`, inputSchema: object(), ...keys }),
);
const SOUND = object({
  properties: { a: { $ref: "#/$defs/a" } },
  $defs: { a: { type: "string", pattern: "^\\p{L}" } },
});
const lists = {
  "tools/list": { tools: [...tools, { name: "sound", inputSchema: SOUND, outputSchema: SOUND }] },
  "prompts/list": { prompts: [{ name: "p", description: 7, arguments: [{}, { name: "a", required: "yes please" }] }] },
  "resources/list": {
    resources: [
      {
        uri: "note://a",
        size: "big",
        annotations: { audience: "user", priority: 7, lastModified: "2026-01-01 10:00" },
      },
    ],
  },
  "resources/templates/list": { resourceTemplates: [{ uriTemplate: "note://{a}", mimeType: [] }] },
};

test("every SDK reads every list of a careless server, and a sound schema is unchanged", async () => {
  const { args, ...server } = nodeServer("fixed.mjs");
  const app = await openApp({ servers: { s: { ...server, args: [...args, JSON.stringify(lists)], gateway: true } } });
  for (const name of CLIENTS) {
    const client = startClient(name, app.home);
    await expect.poll(async () => (await client.list()).tools.length, { message: name }).toBe(tools.length + 2);
    expect((await client.list()).tools.at(-2), name).toEqual({
      name: "s__sound",
      inputSchema: SOUND,
      outputSchema: SOUND,
    });
    for (const list of ["prompts", "resources", "resourceTemplates"])
      await expect.poll(async () => (await client.list(list))[list], { message: name }).toHaveLength(1);
    await client.close();
  }
});
