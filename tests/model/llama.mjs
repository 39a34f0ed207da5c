// Converts a model from Hugging Face, once, and serves it on loopback with llama.cpp. All is kept in target/test-tools.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../ui/bridge.mjs";
import { freePort } from "../window/harness/processes.mjs";

const FOLDER = join(ROOT, "target/test-tools/model");

export const run = (program, args, env) =>
  execFileSync(program, args, { env: { ...process.env, ...env }, encoding: "utf8", stdio: "pipe" });

export const installFromConda = (prefix, ...packages) =>
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages]);

/** Each gets a prefix of its own, since Ollama crashes beside llama.cpp's libraries. */
function installed(name, program) {
  const path = join(FOLDER, name, "bin", program);
  if (!existsSync(path)) installFromConda(join(FOLDER, name), `${name}=*=cpu*`);
  return path;
}

/** Resolves once `url` answers. */
export async function serve(program, args, url, options) {
  const child = spawn(program, args.map(String), { stdio: "ignore", ...options });
  await once(child, "spawn");
  while (!(await fetch(url).catch(() => null))?.ok) {
    if (child.exitCode !== null) throw new Error(`${program} ended with status ${child.exitCode}.`);
    await sleep(200);
  }
  return child;
}

/** conda-forge's llama.cpp has no converter, but its Ollama has one. */
async function convert({ name, source, adjust }, model) {
  const work = join(FOLDER, `${name}-work`);
  const [python, files, recipe] = ["python/bin/python", "source", "Modelfile"].map((path) => join(work, path));
  const download = `import sys, huggingface_hub
huggingface_hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=["*.json", "*.safetensors", "*.txt"])`;
  mkdirSync(work, { recursive: true });
  run("python3", ["-m", "venv", join(work, "python")]);
  run(python, ["-m", "pip", "install", "--quiet", "huggingface_hub"]);
  run(python, ["-c", download, source, files]);
  adjust?.(files);
  writeFileSync(recipe, "FROM ./source\n");

  const ollama = installed("ollama", "ollama");
  const env = { ...process.env, HOME: work, OLLAMA_HOST: `127.0.0.1:${await freePort()}`, OLLAMA_NO_CLOUD: "1" };
  const server = await serve(ollama, ["serve"], `http://${env.OLLAMA_HOST}`, { env });
  try {
    run(ollama, ["create", name, "--file", recipe], env);
    const [, converted] = run(ollama, ["show", "--modelfile", name], env).match(/^FROM (.*)$/m);
    run(installed("llama.cpp", "llama-quantize"), [converted, join(work, "model.gguf"), "Q8_0"]);
  } finally {
    server.kill();
  }
  renameSync(join(work, "model.gguf"), model);
  rmSync(work, { recursive: true });
}

/** `source` is the model's name on Hugging Face. `adjust` may change the downloaded files before they are converted. */
export async function startLlama({ name, source, adjust }, flags) {
  const model = join(FOLDER, `${name}.gguf`);
  if (!existsSync(model)) await convert({ name, source, adjust }, model);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const args = ["--model", model, "--offline", "--host", "127.0.0.1", "--port", port, ...flags];
  const server = await serve(installed("llama.cpp", "llama-server"), args, `${url}/health`);
  return { url, stop: () => server.kill() };
}
