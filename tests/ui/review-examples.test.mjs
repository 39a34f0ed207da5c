// The `x-review` examples of docs/writing-servers.md, run as they are printed on the real SDKs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { ROOT } from "./bridge.mjs";
import { descriptionOf } from "./dialog.support.mjs";
import { openApp } from "./harness.mjs";

const SERVERS = JSON.parse(readFileSync(join(ROOT, "target/test-tools/servers.json"), "utf8"));
const SECTION = readFileSync(join(ROOT, "docs/writing-servers.md"), "utf8").split("## Ask for a review")[1];
const example = (language) => SECTION.split(`\`\`\`${language}`)[1].split("```")[0];

test.each([
  ["Python", { command: SERVERS.py_mcp2.command, args: ["-c", example("python")] }],
  ["TypeScript", { command: process.execPath, args: ["--input-type=module", "-e", example("ts")] }],
])("the %s example has its marked arguments reviewed", async (_, entry) => {
  const { page, home } = await openApp({ servers: { mail: { ...entry, cwd: join(ROOT, "tests"), gateway: true } } });
  const agent = await connectAgent({ env: { MIDCALL_HOME: home } });
  await agent.listed("mail__send_mail");
  const result = agent.call("mail__send_mail", { subject: "Lunch", to: "al@example.com", body: "At noon?" });

  const dialog = page.getByRole("dialog", { name: "Midcall: review this call" });
  const to = dialog.getByRole("textbox", { name: /^to/i });
  await to.fill("ada@example.com");
  expect(await descriptionOf(to)).toContain("Is this the right person?");
  expect(await dialog.getByRole("textbox", { name: /^body/i }).inputValue()).toBe("At noon?");
  expect(await dialog.getByRole("textbox", { name: /^subject/i }).count()).toBe(0);
  await dialog.getByRole("button", { name: "Run", exact: true }).click();
  expect((await result).content[0].text).toBe("Sent to ada@example.com.");
});
