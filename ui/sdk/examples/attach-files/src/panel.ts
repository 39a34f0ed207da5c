// A panel without React. It learns the paths that the person picks, and can read none of the files.

import { onElicit, type PickFileOptions } from "@midcall/sdk/plain";
import "@midcall/sdk/style.css";
import "./panel.css";
import { element, fileRow } from "./view";

type Meta = { "midcall-files/filters"?: PickFileOptions["filters"] };

onElicit<{ paths: string[] }, Meta>("midcall-files:attach", (root, { schema, meta, accept, pickFile }) => {
  const most = schema?.properties?.paths?.maxItems;
  const paths = new Set<string>();

  const pick = element("button", "pick", element("span", "plus"), element("strong", "", "Choose files…"));
  const list = element("ul", "files");
  const problem = element("p", "error");
  const count = element("p", "muted count");
  const attach = element("button", "primary");
  pick.append(element("span", "muted", "The tool gets only the paths that you choose"));
  pick.toggleAttribute("data-autofocus");
  problem.setAttribute("role", "alert");
  count.setAttribute("role", "status");
  root.append(element("div", "stack", pick, list, problem, element("div", "actions", count, attach)));

  function draw(): void {
    const files = `${paths.size} ${paths.size === 1 ? "file" : "files"}`;
    list.replaceChildren(...[...paths].map((path) => fileRow(path, () => remove(path))));
    list.hidden = attach.disabled = paths.size === 0;
    pick.classList.toggle("compact", paths.size > 0);
    count.textContent = typeof most === "number" ? `${paths.size} of at most ${most}` : files;
    attach.textContent = paths.size > 0 ? `Attach ${files}` : "Attach";
    problem.textContent = "";
  }

  function remove(path: string): void {
    const index = [...paths].indexOf(path);
    paths.delete(path);
    draw();
    (list.querySelectorAll("button")[index] ?? pick).focus();
  }

  pick.addEventListener("click", async () => {
    try {
      const options = { title: "Choose files to attach", multiple: true, filters: meta["midcall-files/filters"] };
      for (const path of await pickFile(options)) paths.add(path);
      draw();
    } catch (error) {
      problem.textContent = error instanceof Error ? error.message : String(error);
    }
  });
  // Midcall holds the answer to the schema's limits, and `update` shows what it says.
  attach.addEventListener("click", () => accept({ paths: [...paths] }));

  draw();
  return {
    update({ errors }): void {
      problem.textContent = errors.map(({ message }) => message).join(" ");
    },
  };
});
