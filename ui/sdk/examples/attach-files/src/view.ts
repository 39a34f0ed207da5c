/** Strings become text, so a file's name can never become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function fileRow(path: string, onRemove: () => void): HTMLLIElement {
  const cut = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"));
  const name = path.slice(cut + 1);
  const kind = element("span", "kind", /.\.(\w{1,4})$/.exec(name)?.[1] ?? "");
  const names = element("span", "names", element("strong", "", name), element("span", "muted", path.slice(0, cut + 1)));
  const remove = element("button", "quiet", "Remove");
  kind.setAttribute("aria-hidden", "true");
  names.title = path;
  remove.setAttribute("aria-label", `Remove ${name}`);
  remove.addEventListener("click", onRemove);
  return element("li", "", kind, names, remove);
}
