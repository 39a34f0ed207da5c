// The server behind oidc-provider, and a real Chromium to sign in with.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { launchBrowser, nodeServer } from "./harness.mjs";

/** Runs until the test ends. `control` takes the names of `controls` in servers/protected.mjs. */
export async function startProtected() {
  const { command, args } = nodeServer("protected.mjs");
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  const [url] = await once(createInterface({ input: child.stdout }), "line");
  const control = async (name, body = {}) =>
    (await fetch(new URL(`/control/${name}`, url), { method: "POST", body: JSON.stringify(body) })).json();
  return { url, control, seen: () => control("seen") };
}

/** Opens `url` in a Chromium of its own, as the system's browser would. */
export async function openTab(url) {
  const browser = await launchBrowser({ loopback: true });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage();
  await tab.goto(url);
  return tab;
}

/** Presses Allow or Deny, and gives the heading of the page that Midcall then shows. */
export async function decide(tab, decision) {
  await tab.getByRole("button", { name: decision }).click();
  return tab.getByRole("heading", { name: /^You are/ }).textContent();
}
