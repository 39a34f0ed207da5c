// Lays out `tests/stored/release-0.1`, which the programs of version 0.1 wrote. It is never changed.
//
//   home/          the person's home folder, with the profile in `profile` and each database as a dump
//   keyring.json   the profile's keyring entries, by account
//   exports/       what version 0.1 itself exported from this profile
//
// `{{NAME}}` stands for a path or an address, and `{{sha256 TEXT}}` for a digest of one. The other apps' settings have
// no such marks, since the undo records hold their digests.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./bridge.mjs";
import { scriptedOverHttp } from "./harness.mjs";
import { scratchFolder, startInstaller } from "./install.support.mjs";
import { startKeyring } from "./keyring.support.mjs";
import { startProtected } from "./sign-in.support.mjs";

const STORED = join(ROOT, "tests/stored/release-0.1");
const RUN_SQL = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.buffer.read().decode())";
// The history keeps 30 days.
const AS_OF_TODAY = "UPDATE calls SET started_at = strftime('%s') * 1000 + rowid";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

function layOut(home, fill) {
  cpSync(join(STORED, "home"), home, { recursive: true });
  for (const name of readdirSync(join(home, "profile"), { recursive: true })) {
    const path = join(home, "profile", name);
    if (!statSync(path).isFile() || name.endsWith(".zip")) continue;
    const text = fill(readFileSync(path, "utf8"));
    if (name.endsWith(".db.sql")) {
      const input = name === "activity.db.sql" ? text + AS_OF_TODAY : text;
      execFileSync("python3", ["-c", RUN_SQL, path.replace(/\.sql$/, "")], { input });
      rmSync(path);
    } else {
      writeFileSync(path, text);
    }
  }
}

/** Today's host on a copy of that profile, with its keyring and its servers, until the test ends. */
export async function openReleasedProfile() {
  const [keyring, notes, http, sse] = await Promise.all([
    startKeyring(),
    startProtected(),
    scriptedOverHttp(),
    scriptedOverHttp("--sse"),
  ]);
  const home = realpathSync(scratchFolder());
  const profile = join(home, "profile");
  const urls = { notes: notes.url, authority: await notes.control("issuer"), http, sse };
  const marks = { home, bus: keyring.env.DBUS_SESSION_BUS_ADDRESS };
  const fill = (text) =>
    text
      .replace(/\{\{(\w+)\}\}/g, (_, name) => marks[name] ?? new URL(urls[name]).host)
      .replace(/\{\{sha256 (.+?)\}\}/g, (_, digested) => sha256(digested));
  const stored = (name) => fill(readFileSync(join(STORED, name), "utf8"));

  layOut(home, fill);
  const entries = JSON.parse(stored("keyring.json"));
  for (const [account, value] of Object.entries(entries)) {
    keyring.store(profile, account, value);
    if (account.startsWith("sign-in/")) await notes.control("adopt", JSON.parse(value));
  }
  const personalKey = { access: entries["secret/bearer"], scopes: ["notes:read"] };
  await notes.control("adopt", { resource: new URL("/keyed", notes.url), client: { id: "keys" }, tokens: personalKey });

  const env = {
    ...keyring.env,
    HOME: home,
    XDG_CONFIG_HOME: join(home, ".config"),
    BROWSER: "true",
    SERVER: pathToFileURL(join(ROOT, "tests/servers/scripted.mjs")).href,
    TEAM: "blue",
  };
  const start = () => startInstaller({ home: profile, env });
  return { ...start(), start, home, profile, env, notes, stored };
}
