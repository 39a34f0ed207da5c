// A form with one nested value of each kind, and a call that edits a file.
const object = (properties, required, title) => ({ type: "object", title, properties, required });
const text = (title) => ({ type: "string", title });
const whole = (title) => ({ type: "integer", title });

const stop = object({ city: text("City"), booked: { type: "boolean", title: "Booked" } }, ["city", "booked"]);
const card = object({ kind: { const: "card" }, holder: text() }, ["kind"]);
const cash = object({ kind: { const: "cash" }, amount: whole() }, ["kind"]);

export const TRIP = {
  owner: object({ name: text("Name"), age: whole("Age") }, ["name"], "Owner"),
  stops: { type: "array", title: "Stops", items: stop },
  labels: { type: "object", title: "Labels", additionalProperties: text() },
  pay: { title: "Payment", oneOf: [card, cash] },
};

const total = (...body) => ["function total(items) {", "  let sum = 0;", ...body, "  return sum;", "}"].join("\n");

export const FILE_EDIT = {
  path: "src/cart.js",
  edits: [
    {
      oldText: total("  for (const item of items) sum += item.price;"),
      newText: total("  for (const item of items) sum += item.price * item.count;"),
    },
    { oldText: "const TAX = 0.19;", newText: "" },
  ],
};
