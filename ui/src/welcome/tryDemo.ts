import { rpc } from "../api/host";
import { showItem } from "../navigation/place";

/** Adds the demo server unless it is there, and shows its first tool, ready to run. */
export async function tryDemo(): Promise<void> {
  showItem(await rpc({ type: "addDemo" }), "arguments");
}
