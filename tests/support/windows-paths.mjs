// Preload this to join relative paths with `path.win32`, over a file system that takes either slash as Windows does.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import path from "node:path";

const posix = { ...path };
const win32 = { ...path.win32 };
const slashed = (value) => (typeof value === "string" ? value.replaceAll("\\", "/") : value);
// Absolute paths also go to worker threads and to Node's own modules, which have no such preload.
const isOurs = (first) =>
  !first.startsWith("/") && /\/dist\/node\//.test(new Error().stack.split("\n")[3]);
path.posix = posix;
path.join = (...parts) => (isOurs(parts[0]) ? win32 : posix).join(...parts);
for (const [name, call] of Object.entries(fs).filter(([key]) => key.endsWith("Sync"))) {
  const paths = name === "renameSync" ? 2 : 1;
  const wrapped = (...args) => call(...args.map((arg, at) => (at < paths ? slashed(arg) : arg)));
  fs[name] = Object.assign(wrapped, call);
}
syncBuiltinESMExports();
