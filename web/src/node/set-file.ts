import { dirname, isAbsolute, join } from "node:path";

import * as check from "../core/checks.js";
import { known, picked } from "../core/options.js";
import { checkedEdits } from "../io/edit-clips.js";
import { EDITS } from "../io/types.js";
import { CLIP_OPTIONS, type ClipOptions } from "./convert-options.js";
import { checkedPath } from "./files.js";
import { readJsonFile } from "./json-file.js";

/** One input of a set. What it gives goes over the set's own options. */
export interface SetEntry extends ClipOptions {
  file: string;
  name?: string | undefined;
}

export function checkedSetEntry(entry: SetEntry, what: string): SetEntry {
  const {
    file,
    name = "",
    start = 0,
    end = 1,
  } = known(entry, { ...CLIP_OPTIONS, file: 1, name: 1 }, what);
  checkedPath(file, `the file of ${what}`);
  check.strings([name], `the name of ${what}`, 1);
  check.finite(start, `the start of ${what}`);
  check.finite(end, `the end of ${what}`);
  checkedEdits(picked(entry, EDITS));
  return entry;
}

/** A JSON list of entries, whose files are found from its own folder. */
export function readSetFile(path: string): SetEntry[] {
  return readJsonFile(path, "a set", "bad-set", (list) => {
    if (!Array.isArray(list)) check.refuse("it", 'a list such as [{"file": "walk.bvh"}]', list);
    return (list as SetEntry[]).map((entry, at) => {
      // It may have been written on Windows.
      const file = checkedSetEntry(entry, `entry ${at + 1}`).file.replaceAll("\\", "/");
      return { ...entry, file: isAbsolute(file) ? file : join(dirname(path), file) };
    });
  });
}
