// What a person does in the window, and sample data, for the tests of several screens.
import { expect } from "vitest";

/** Asserts on an element's text, waiting until it holds. */
export const shown = (locator) => expect.poll(() => locator.innerText());

export const goTo = (page, screen) =>
  page.getByRole("navigation", { name: "Screens" }).getByRole("button", { name: screen }).click();

/** Settings opens on Servers at first, and later on the page that was shown last. */
export async function goToSettings(page, name) {
  await goTo(page, "Settings");
  await page.getByRole("navigation", { name: "Settings" }).getByRole("button", { name }).click();
}

/** Searches for an item by its exact title, and picks it. */
export async function openTool(page, title) {
  await page.getByRole("combobox", { name: "Search tools" }).fill(title);
  await page
    .getByRole("option")
    .filter({ has: page.getByText(title, { exact: true }) })
    .first()
    .click();
  await page.getByRole("heading", { name: title, exact: true }).waitFor();
}

/** Fills in an item's arguments and starts it. Returns its newest call. */
export async function runTool(page, title, args = {}, verb = "Run") {
  await openTool(page, title);
  const details = page.getByRole("region", { name: "Details" });
  for (const [name, value] of Object.entries(args)) {
    await details.getByRole("textbox", { name: new RegExp(`^${name}\\b`) }).fill(value);
  }
  await details.getByRole("button", { name: verb, exact: true }).click();
  return details.getByRole("article").first();
}

export const EXITING_SERVER = {
  command: process.execPath,
  args: ["-e", "console.error('Error: no database at ./notes.db'); process.exitCode = 3"],
};

const SQUARE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="96" height="48"><path d="M0 0h96v48H0z" fill="teal"/></svg>';
export const IMAGE = { type: "image", mimeType: "image/svg+xml", data: btoa(SQUARE) };

function silentWave(samples) {
  const wave = Buffer.alloc(44 + samples, 0x80);
  wave.write("RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data", "latin1");
  wave.writeUInt32LE(36 + samples, 4);
  wave.writeUInt32LE(samples, 40);
  return wave.toString("base64");
}

/** A tenth of a second at 8 kHz. */
export const AUDIO = { type: "audio", mimeType: "audio/wav", data: silentWave(800) };

const REPORT = `# Report
First line
second line, with **bold** and \`code\`. See [the manual](https://manual.example/start).

- [x] Packed
- [ ] Booked

| City | Nights |
|---|---|
| Kyoto | 3 |`;

export const RICH_RESULT = {
  content: [
    { type: "text", text: REPORT, mimeType: "text/markdown" },
    { type: "text", text: '{"seats":[1,2]}' },
    IMAGE,
    AUDIO,
    { type: "resource", resource: { uri: "note://inline", mimeType: "text/plain", text: "An inline note" } },
    { type: "resource_link", uri: "note://linked", name: "Linked note", description: "Kept on the server" },
  ],
  structuredContent: { nights: 3 },
};
