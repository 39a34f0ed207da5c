// Turns what is dropped or chosen into something that the host can read.

import { useEffect, useEffectEvent } from "react";
import type { ImportSource } from "../../api/types";
import { isField } from "../../components/fields";

const LARGEST_MIB = 64;

export function fileSource(file: File): Promise<ImportSource> {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST_MIB << 20) throw new Error(`${file.name} is larger than ${LARGEST_MIB} MiB.`);
    const reader = new FileReader();
    reader.onload = (): void => {
      resolve({ type: "file", name: file.name, base64: String(reader.result).split(";base64,")[1] ?? "" });
    };
    reader.onerror = (): void => reject(new Error(`${file.name} cannot be read. Drop a file, not a folder.`));
    reader.readAsDataURL(file);
  });
}

/** WebKitGTK hands over no dropped file, only a piece of HTML that links to it. The host reads the file itself. */
function droppedFileUrl(data: DataTransfer): string | undefined {
  if (!data.types.includes("text/uri-list")) return undefined;
  return />(file:\/\/[^<]+)<\/a>$/.exec(data.getData("text/html"))?.[1]?.replaceAll("&amp;", "&");
}

/** Hears what is dropped on the window. Text that is dropped on a field stays that field's. */
export function useDrop(onDrop: (source: () => Promise<ImportSource>) => void): void {
  const take = useEffectEvent((event: DragEvent): void => {
    const { dataTransfer: data, target } = event;
    if (!data || (target instanceof Element && target.closest('[role="dialog"]'))) return;
    const [file, second] = data.files;
    const fileUrl = droppedFileUrl(data);
    if (fileUrl) event.preventDefault();
    const text = fileUrl || data.getData("text/uri-list") || data.getData("text/plain");
    if (second) onDrop(() => Promise.reject(new Error("Drop one file at a time.")));
    else if (file) onDrop(() => fileSource(file));
    else if (text && (!isField(target) || fileUrl)) onDrop(async () => ({ type: "text", text }));
  });
  useEffect(() => {
    const listener = (event: DragEvent): void => take(event);
    window.addEventListener("drop", listener);
    return () => window.removeEventListener("drop", listener);
  }, []);
}
