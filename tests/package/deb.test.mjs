// What the installed .deb put on the system.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LAUNCHER } from "./installed.mjs";

const run = (command, ...args) => execFileSync(command, args, { encoding: "utf8" }).trim();
const files = () => run("dpkg-query", "--listfiles", "midcall").split("\n");

test("it holds the three programs and no other", () => {
  const programs = files().filter((file) => file.includes("/bin/"));
  expect(programs.sort()).toEqual(["/usr/bin/midcall", "/usr/bin/midcall-desktop", "/usr/bin/midcall-wrap"]);
});

test("it holds the launcher's icon, completions for three shells and the licences", () => {
  const [, icon] = readFileSync(LAUNCHER, "utf8").match(/^Icon=(.+)$/m);
  const wanted = [
    `icons/hicolor/256x256/apps/${icon}.png`,
    `icons/hicolor/scalable/apps/${icon}.svg`,
    "bash-completion/completions/midcall",
    "fish/vendor_completions.d/midcall.fish",
    "zsh/vendor-completions/_midcall",
    "doc/midcall/copyright",
    "doc/midcall/THIRD-PARTY-NOTICES.txt",
  ];
  expect(files()).toEqual(expect.arrayContaining(wanted.map((file) => `/usr/share/${file}`)));
});

test("it depends on the webview, and names the oldest C library that will do", () => {
  const [depends] = run("dpkg-query", "--status", "midcall").match(/^Depends: .+$/m);
  expect(depends).toContain("libwebkit2gtk-4.1-0");
  expect(depends).toMatch(/libc6 \(>= /);
});

test("bash completes a command", () => {
  const script = `. /usr/share/bash-completion/completions/midcall
    COMP_WORDS=(midcall gate) COMP_CWORD=1
    _midcall midcall gate midcall
    echo "\${COMPREPLY[@]}"`;
  expect(run("bash", "--norc", "-c", script)).toBe("gateway");
});
