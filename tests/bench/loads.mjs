// What each tool of the benchmark's server asks.

const TYPES = ["string", "integer", "boolean"];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function form(fields) {
  const field = (index) => [`f${index}`, { type: TYPES[index % TYPES.length], title: `Field ${index}` }];
  return { fields, properties: () => Object.fromEntries(times(fields, field)) };
}

function choice(options) {
  const pick = () => ({ type: "string", title: "Pick", enum: times(options, (index) => `Option ${index}`) });
  return { fields: 1, properties: () => ({ pick: pick() }) };
}

function longDefault(bytes) {
  const line = "The quick brown fox jumps over the lazy dog again\n";
  return { fields: 1, properties: () => ({ text: { type: "string", default: line.repeat(bytes / line.length) } }) };
}

export const LOADS = {
  form10: form(10),
  form500: form(500),
  form5000: form(5000),
  enum10k: choice(10_000),
  enum100k: choice(100_000),
  default1mb: longDefault(1_000_000),
  ask100: { ...form(10), questions: 100 },
  ask200: { ...form(10), questions: 200 },
  ask1000: { ...form(10), questions: 1000 },
};
