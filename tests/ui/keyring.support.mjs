// A real GNOME Keyring on a session bus of its own, with a scratch home. Nothing here can reach the user's.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";

// It lists no services, so the bus starts nothing by itself and an unlock prompt counts as dismissed.
const BUS_CONFIG = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`;
const LOGIN = "/org/freedesktop/secrets/collection/login";

const serviceOf = (home) => `midcall-${createHash("sha256").update(realpathSync(home)).digest("hex").slice(0, 12)}`;

async function end(child) {
  if (child?.kill("SIGKILL")) await once(child, "exit");
}

/** Lasts until the test ends. Pass its `env` to `openApp`. With `running: false` the bus has no keyring yet. */
export async function startKeyring({ running = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "midcall-keyring-"));
  const address = `unix:path=${join(folder, "bus")}`;
  const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, DBUS_SESSION_BUS_ADDRESS: address };
  writeFileSync(join(folder, "bus.conf"), BUS_CONFIG);
  const flags = ["--nofork", "--print-address", "--address", address, "--config-file", join(folder, "bus.conf")];
  const bus = spawn("dbus-daemon", flags, { env, stdio: ["ignore", "pipe", "ignore"] });
  let daemon;
  onTestFinished(async () => {
    await end(daemon);
    await end(bus);
    rmSync(folder, { recursive: true, force: true });
  });
  await once(bus.stdout, "data");

  function run(program, ...args) {
    const { error, stdout } = spawnSync(program, args, { env, encoding: "utf8" });
    if (error) throw error;
    return stdout;
  }
  const call = (...args) => run("dbus-send", "--print-reply", "--dest=org.freedesktop.secrets", ...args);
  const isLocked = () =>
    call(LOGIN, "org.freedesktop.DBus.Properties.Get", "string:org.freedesktop.Secret.Collection", "string:Locked");

  const keyring = {
    env: { DBUS_SESSION_BUS_ADDRESS: address },
    /** Starts the daemon unlocked, with what it held before. One that runs is stopped first. */
    async start() {
      await keyring.stop();
      const stdio = ["pipe", "ignore", "ignore"];
      daemon = spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], { env, stdio });
      daemon.stdin.end("password");
      await expect.poll(isLocked).toContain("false");
    },
    async stop() {
      await end(daemon);
      await expect.poll(isLocked).toBe("");
    },
    lock() {
      call("/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock", `array:objpath:${LOGIN}`);
      expect(isLocked()).toContain("true");
    },
    /** Every request then waits, as it does while an unlock prompt is open. */
    freeze: () => daemon.kill("SIGSTOP"),
    thaw: () => daemon.kill("SIGCONT"),
    store(home, account, input) {
      const attributes = ["service", serviceOf(home), "username", account];
      execFileSync("secret-tool", ["store", "--label", account, ...attributes], { env, input });
    },
    /** Every value of the profile in `home`, sorted. */
    valuesOf(home) {
      const found = run("secret-tool", "search", "--all", "service", serviceOf(home));
      return [...found.matchAll(/^secret = (.*)$/gm)].map(([, value]) => value).sort();
    },
  };
  if (running) await keyring.start();
  return keyring;
}

/** The files under `folder` that hold `text`. */
export function filesHolding(folder, text) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile() && readFileSync(path).includes(text));
}
