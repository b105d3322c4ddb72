import type { Bytes } from "./checks.js";

/** Gives the bytes of a file that a glTF or an FBX names. The path is relative to it, with `%20` decoded. */
export type FileReader = (path: string) => Bytes | Promise<Bytes>;
