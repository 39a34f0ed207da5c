// A whole desktop for one test: its own X server, window manager, session bus and home folder.
import { execFile } from "node:child_process";
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { App } from "./app.mjs";
import { Program } from "./processes.mjs";

export const [WIDTH, HEIGHT] = [1400, 900];

// With no service folders, the bus cannot start a keyring or a portal behind the test's back.
const busConfig = (socket) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

const gtkSettings = (theme) => `[Settings]
gtk-application-prefer-dark-theme=${theme === "dark"}
gtk-cursor-blink=false
gtk-xft-rgba=none
`;

// One system font, so that pictures are alike on every machine.
const FONTS = `<fontconfig>
  <alias binding="strong"><family>system-ui</family><prefer><family>Inter</family></prefer></alias>
  <alias><family>sans-serif</family><prefer><family>Inter</family></prefer></alias>
</fontconfig>`;

/** Call inside a test. Everything is stopped and removed when the test ends. */
export async function startDesktop({ theme = "light", keyring = false } = {}) {
  const desktop = new Desktop();
  onTestFinished(async ({ task }) => {
    if (task.result.state === "fail") await desktop.explain(task.name);
    await desktop.stop();
  });
  await desktop.start(theme);
  if (keyring) await desktop.startKeyring();
  return desktop;
}

/** The app on a new desktop. Takes the options of `startDesktop` and of `Desktop.launch`. */
export async function startApp({ theme, keyring, ...options } = {}) {
  return (await startDesktop({ theme, keyring })).launch(options);
}

export class Desktop {
  folder = mkdtempSync(join(tmpdir(), "midcall-window-"));
  home = join(this.folder, "home");
  /** Built from nothing, so that the user's own display, bus and folders are out of reach. */
  env = {
    PATH: process.env.PATH,
    HOME: this.home,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    XDG_RUNTIME_DIR: join(this.folder, "run"),
    NO_AT_BRIDGE: "1",
  };
  #apps = [];
  #programs = [];

  async start(theme) {
    mkdirSync(this.env.XDG_RUNTIME_DIR, { mode: 0o700 });
    this.write("home/.config/gtk-3.0/settings.ini", gtkSettings(theme));
    this.write("home/.config/fontconfig/fonts.conf", FONTS);

    const display = ["-screen", "0", `${WIDTH}x${HEIGHT}x24`, "-fbdir", this.folder];
    const screen = this.spawn("Xvfb", [...display, "-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
    const config = this.write("bus.conf", busConfig(join(this.env.XDG_RUNTIME_DIR, "bus")));
    const bus = this.spawn("dbus-daemon", ["--nofork", "--print-address", `--config-file=${config}`]);
    this.env.DISPLAY = `:${await screen.firstLine()}`;
    this.env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();

    // Without a window manager a window gets no keyboard focus, and cannot be closed as a person closes it.
    const ready = join(this.folder, "openbox-ready");
    const manager = this.spawn("openbox", ["--sm-disable", "--startup", `touch '${ready}'`]);
    await manager.until("the window manager", () => existsSync(ready));
    // The first key switches the X server's keyboard, and Openbox misses its shortcuts while it follows.
    await this.run("xdotool", ["key", "Shift_L"]);
  }

  /** A Secret Service with a new, unlocked login keyring. */
  async startKeyring() {
    const keyring = this.spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"]);
    keyring.child.stdin.end("password");
    const call = [
      "--dest=org.freedesktop.secrets",
      "/org/freedesktop/secrets",
      "org.freedesktop.Secret.Service.ReadAlias",
    ];
    const defaultKeyring = () => this.run("dbus-send", ["--session", "--print-reply", ...call, "string:default"]);
    await keyring.until("the keyring", async () => (await defaultKeyring()).includes("/collection/"));
    return keyring;
  }

  /** Opens the app and takes hold of its page. `servers` is written to the profile's mcp.json first. */
  async launch({ profile = "profile", servers, env, kind = App } = {}) {
    if (servers) this.write(`${profile}/mcp.json`, JSON.stringify({ mcpServers: servers }));
    const app = new kind(this);
    this.#apps.push(app);
    await app.start({ MIDCALL_HOME: join(this.folder, profile), ...env });
    return app;
  }

  spawn(command, args, env) {
    const program = new Program(command, args, { cwd: this.home, env: { ...this.env, ...env } });
    this.#programs.push(program);
    return program;
  }

  /** Runs a program on this desktop to its end, and returns what it printed. */
  async run(command, args) {
    return (await promisify(execFile)(command, args, { env: this.env, timeout: 60_000 })).stdout.trim();
  }

  /** How green one pixel of the screen is, from 0 to 255. Quick enough to see single frames. */
  brightnessAt(x, y) {
    return this.pixels(x, y, 1)[1];
  }

  /** A run of the screen's pixels, to the right and then down. Each is four bytes: blue, green, red and a spare. */
  pixels(x, y, count) {
    // The file ends with the pixels.
    const file = openSync(join(this.folder, "Xvfb_screen0"));
    const run = Buffer.alloc(4 * count);
    readSync(file, run, 0, run.length, fstatSync(file).size - 4 * (WIDTH * (HEIGHT - y) - x));
    closeSync(file);
    return run;
  }

  /** Writes a file under the scratch folder, and returns its path. */
  write(name, content, options) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, options);
    return path;
  }

  /** Leaves what the app showed and printed, for whoever looks into a failure. */
  async explain(test) {
    const app = this.#apps.at(-1);
    if (app?.program?.stderr) console.error(app.program.stderr);
    // The failure may be that there is no window.
    await app?.screenshot(`failed-${test.replace(/\W+/g, "-")}`).catch(() => {});
  }

  async stop() {
    for (const started of [...this.#apps, ...this.#programs.reverse()]) await started.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
