import { join } from "node:path";
import { ROOT } from "../ui/bridge.mjs";
import { startLlama } from "./llama.mjs";

export function startSmol() {
  // The model's own template ignores tools.
  const template = ["--chat-template-file", join(ROOT, "tests/model/tools.jinja")];
  const tokenizer = ["--override-kv", "tokenizer.ggml.pre=str:smollm"];
  const sampling = ["--temp", 0, "--ctx-size", 8192, "--threads", 2, "--parallel", 2];
  const model = { name: "smol", source: "HuggingFaceTB/SmolLM2-1.7B-Instruct" };
  return startLlama(model, [...template, ...tokenizer, ...sampling]);
}
