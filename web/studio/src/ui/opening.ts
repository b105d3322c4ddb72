import type { NamedFile } from "../model.js";
import { byId, input, onClick } from "./dom.js";

async function filesBelow(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedFile[] = [];
  // A folder comes a batch at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesBelow))).flat());
  }
}

const named = (blob: File): NamedFile => ({ path: blob.webkitRelativePath || blob.name, blob });

async function droppedFiles({ items }: DataTransfer): Promise<NamedFile[]> {
  const found = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesBelow(entry);
    return file ? [named(file)] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Calls `open` with whatever is picked or dropped. */
export function listenForFiles(open: (files: Promise<NamedFile[]>) => void): void {
  for (const [button, picker] of [
    ["open", input("files")],
    ["open-folder", input("folder")],
  ] as const) {
    onClick(button, () => picker.click());
    picker.addEventListener("change", () => {
      open(Promise.resolve([...(picker.files ?? [])].map(named)));
      // So that the same file can be picked again.
      picker.value = "";
    });
  }
  const hasFiles = ({ dataTransfer }: DragEvent): boolean =>
    dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) byId("drop").hidden = true;
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("drop").hidden = true;
    open(droppedFiles(event.dataTransfer!));
  });
}
