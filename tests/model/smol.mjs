// Makes SmolLM2 1.7B ready in target/test-tools, once, and serves it on loopback with llama.cpp.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../ui/bridge.mjs";

const FOLDER = join(ROOT, "target/test-tools/model");
const MODEL = join(FOLDER, "smol.gguf");
const SOURCE = "HuggingFaceTB/SmolLM2-1.7B-Instruct";

const run = (program, args, env) =>
  execFileSync(program, args, {
    cwd: FOLDER,
    env: { ...process.env, ...env },
    encoding: "utf8",
    stdio: "pipe",
  });

/** Each gets a prefix of its own, since Ollama crashes beside llama.cpp's libraries. */
function install(name, program) {
  const path = join(FOLDER, name, "bin", program);
  if (!existsSync(path))
    run("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      join(FOLDER, name),
      "--channel",
      "conda-forge",
      `${name}=*=cpu*`,
    ]);
  return path;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function serve(program, args, url, env) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: "ignore" });
  while (!(await fetch(url).catch(() => null))?.ok) {
    if (child.exitCode !== null) throw new Error(`${program} ended with status ${child.exitCode}.`);
    await sleep(200);
  }
  return child;
}

/** conda-forge's llama.cpp has no converter, but its Ollama has one. */
async function convert() {
  const work = join(FOLDER, "work");
  const download = `from huggingface_hub import snapshot_download
snapshot_download("${SOURCE}", local_dir="work/source", allow_patterns=["*.json", "*.safetensors", "merges.txt"])`;
  run("python3", ["-m", "venv", "work/python"]);
  run(join(work, "python/bin/pip"), ["install", "--quiet", "huggingface_hub"]);
  run(join(work, "python/bin/python"), ["-c", download]);
  writeFileSync(join(work, "Modelfile"), "FROM ./source\n");

  const ollama = install("ollama", "ollama");
  const env = { HOME: work, OLLAMA_HOST: `127.0.0.1:${await freePort()}`, OLLAMA_NO_CLOUD: "1" };
  const server = await serve(ollama, ["serve"], `http://${env.OLLAMA_HOST}`, env);
  try {
    run(ollama, ["create", "smol", "--file", join(work, "Modelfile")], env);
    const [, converted] = run(ollama, ["show", "--modelfile", "smol"], env).match(/^FROM (.*)$/m);
    run(install("llama.cpp", "llama-quantize"), [converted, join(work, "smol.gguf"), "Q8_0"]);
  } finally {
    server.kill();
  }
  renameSync(join(work, "smol.gguf"), MODEL);
  rmSync(work, { recursive: true });
}

export async function startSmol() {
  mkdirSync(FOLDER, { recursive: true });
  if (!existsSync(MODEL)) await convert();
  const port = await freePort();
  // The model's own template ignores tools.
  const template = [
    "--chat-template-file",
    join(ROOT, "tests/model/tools.jinja"),
    "--override-kv",
    "tokenizer.ggml.pre=str:smollm",
  ];
  const args = [
    "--model",
    MODEL,
    ...template,
    "--offline",
    "--temp",
    "0",
    "--ctx-size",
    "8192",
    "--threads",
    "2",
    "--parallel",
    "2",
    "--host",
    "127.0.0.1",
    "--port",
    port,
  ];
  const url = `http://127.0.0.1:${port}`;
  const server = await serve(install("llama.cpp", "llama-server"), args.map(String), `${url}/health`);
  return { url, stop: () => server.kill() };
}
