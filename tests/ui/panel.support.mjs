// Puts the puppet pack's panel in front of the person, and lets a test pull its strings.
import { packFolder } from "../packs/support.mjs";
import { form, openLab } from "./dialog.support.mjs";

export const ADA = { action: "accept", content: { name: "Ada" } };
export const SCHEMALESS = { message: "Who are you?", _meta: { handlerType: "puppet:ask" } };
export const WITH_SCHEMA = { ...form({ name: { type: "string", title: "Name" } }, ["name"]), ...SCHEMALESS };

/** The lab with a pack installed, and allowed unless `allowed` is false. */
export async function openWithPack({ path = packFolder("puppet"), allowed = true, ...options } = {}) {
  const app = await openLab(options);
  await app.rpc({ type: "installPack", path, replace: false });
  const pack = (await app.snapshot()).packs.packs.at(-1);
  const { name: server, identity } = pack.servers[0];
  if (allowed) await app.rpc({ type: "setPackAccess", pack: pack.id, server, identity, access: "allowed" });
  return app;
}

/** The frame, once it takes answers. */
export async function panelOf({ page }) {
  return (await page.waitForSelector('[aria-busy="false"] iframe')).contentFrame();
}

export async function inPanel(request, options) {
  const app = await openWithPack(options);
  app.call = await app.start(request);
  app.panel = await panelOf(app);
  app.reply = (result) => app.panel.evaluate((result) => reply(result), result);
  app.request = (method, params) => app.panel.evaluate((args) => call(...args), [method, params]);
  return app;
}
