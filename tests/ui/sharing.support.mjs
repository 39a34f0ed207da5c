// Two profiles share, edit and forget the demo trip's answers, through whichever memory service they are given.
import { expect } from "vitest";
import { goToSettings, shown } from "./app.steps.mjs";
import { KEPT, openMemoryLab, text } from "./memory.support.mjs";

const DEMO = { command: "midcall", args: ["demo"] };
const KYOTO_IN_APRIL = [
  { type: "choice", picked: [1] },
  text("2027-04-02"),
  text("2027-04-09"),
  { type: "choice", picked: [0] },
];

/** Plans the trip with Remember, behind the window's back. It takes an app or a bridge. */
export async function keepTrip({ startTool, snapshot, rpc }) {
  await startTool("demo", "plan_trip");
  const waiting = async () => (await snapshot()).questions;
  await expect.poll(waiting).toHaveLength(1);
  const answer = { type: "submit", draft: [...KYOTO_IN_APRIL.entries()] };
  await rpc({ type: "answerAndKeep", id: (await waiting())[0].id, answer, keep: { ...KEPT, standing: null } });
  const listing = { type: "listMemory", filter: { query: "", server: null }, limit: 0 };
  await expect.poll(async () => (await rpc(listing)).total).toBe(4);
}

/** The app, with the demo and `sharedMemory`, on Settings > Memory. */
export async function openComputer(sharedMemory, demo = DEMO) {
  const app = await openMemoryLab({ config: JSON.stringify({ mcpServers: { demo }, sharedMemory }) });
  await goToSettings(app.page, "Memory");
  const press = (name, within = app.page) => within.getByRole("button", { name, exact: true }).click();
  const sharing = app.page.getByRole("region", { name: "Sharing by server" });
  const confirmation = app.page.getByRole("alertdialog");
  return {
    ...app,
    press,
    sharing,
    confirmation,
    rows: app.page.getByRole("list", { name: "Remembered answers" }).getByRole("listitem"),

    /** `look` gets the confirmation before it is accepted. */
    async startSharing(look) {
      await sharing.getByRole("switch", { name: "Share the answers to demo" }).click();
      await look?.(confirmation);
      await press("Share", confirmation);
      await confirmation.waitFor({ state: "detached" });
    },

    async sync() {
      expect(await app.rpc({ type: "sync", request: { type: "syncNow" } })).toMatchObject({
        trouble: null,
        waiting: [],
      });
    },
  };
}

/** `stored` gives the texts of Midcall's records at the service. */
export async function shareEditAndForgetTheTrip(sharedMemory, stored) {
  const [home, work] = await Promise.all([openComputer(sharedMemory), openComputer(sharedMemory)]);
  const holding = async (part) => (await stored()).filter((record) => record.includes(part));

  await keepTrip(home);
  await home.sync();
  expect(await stored()).toEqual([]);
  await home.startSharing((confirmation) => shown(confirmation).toContain("Also send the 4 answers already kept"));
  await home.sync();
  await shown(home.sharing.getByRole("status")).toContain("Everything has arrived.");
  expect(await stored()).toHaveLength(4);

  await work.sync();
  expect(await work.remembered()).toEqual([]);
  await work.startSharing();
  await expect.poll(() => work.rows.filter({ hasText: "From shared memory" }).count()).toBe(4);
  const call = await work.startTool("demo", "plan_trip");
  await work.ready();
  expect([await work.summary.count(), await work.dialog.getByText("from shared memory").count()]).toEqual([0, 4]);
  expect(await work.dialog.getByRole("radio", { name: "Kyoto" }).isChecked()).toBe(true);
  await work.dialog.getByRole("checkbox", { name: "Remember these answers for demo, and share them" }).waitFor();
  await work.button("Submit").click();
  expect(JSON.stringify(await work.resultOf(call))).toContain("2 April 2027 to 9 April 2027");
  await work.dialog.waitFor({ state: "detached" });

  await work.press("Edit Where to?: Kyoto");
  await work.page.getByRole("radio", { name: "Tokyo" }).check();
  await work.press("Save");
  await work.rows.filter({ hasText: "Where to? Tokyo" }).waitFor();
  await work.sync();
  await home.press("Sync now");
  await shown(home.rows.filter({ hasText: "Where to? Tokyo" })).toContain("From shared memory");
  await home.press("Forget End date: 2027-04-09");
  await expect.poll(home.remembered).toHaveLength(3);
  await home.sync();
  await work.sync();
  expect(await work.remembered()).toEqual(["forGood: 2027-04-02", "forGood: Food", "forGood: Tokyo"]);
  expect(await home.remembered()).toEqual(await work.remembered());
  expect(await holding("2027-04-09")).toEqual([]);

  await work.press("Forget everything");
  await shown(work.confirmation).toContain("on your other computers");
  await work.press("Forget", work.confirmation);
  await expect.poll(work.remembered).toEqual([]);
  await work.sync();
  await home.sync();
  await home.page.getByText("Nothing is remembered").waitFor();
  expect(await holding('"answer"')).toEqual([]);
}
