// The Midcall that is installed on this system, started as a person starts it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { App } from "../window/harness/app.mjs";

/** Where `cargo install` put it. Without this, the .deb is checked. */
export const CARGO_ROOT = process.env.MIDCALL_CARGO_ROOT;
export const BIN = join(CARGO_ROOT ?? "/usr", "bin");
export const LAUNCHER = "/usr/share/applications/midcall-desktop.desktop";

export class InstalledApp extends App {
  #pid;

  async open(env) {
    const program = join(BIN, "midcall-desktop");
    if (!existsSync(program)) throw new Error(`There is no ${program}. Install Midcall first: see docs/install.md.`);
    // `gio` ends at once. `cat` stays for as long as the app holds the pipe.
    this.program = CARGO_ROOT
      ? this.desktop.spawn(program, [], env)
      : this.desktop.spawn("sh", ["-c", 'gio launch "$0" | cat', LAUNCHER], env);
    const search = () => this.xdotool("search", "--onlyvisible", "--classname", "^midcall-desktop$");
    this.window = await this.program.until("the window", search);
    this.#pid = Number(await this.xdotool("getwindowpid", this.window));
  }

  get pid() {
    return this.#pid;
  }

  async stop() {
    if (this.#pid && !this.program.status) {
      process.kill(this.#pid, "SIGTERM");
      await this.program.ended();
    }
    await super.stop();
  }
}
