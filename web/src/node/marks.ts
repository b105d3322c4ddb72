import * as fs from "node:fs";
import { crc32 } from "node:zlib";

import type { GLTF } from "@gltf-transform/core";

import { MAX_FILE_BYTES } from "../core/limits.js";
import { type ArchiveKind, archiveMark, GENERATOR, TEXT_MARK } from "../core/signature.js";

export type OutputKind =
  | ArchiveKind
  | "BVH file"
  | "skeleton"
  | "animated character"
  | "VRM animation"
  | "report"
  | "table"
  | "plot"
  | "plan"
  | "label set"
  | "overlay";

/** Up to `length` bytes from `start`, which counts from the end if it is negative. */
type Read = (start: number, length: number) => Buffer;

// Room for a BVH file's root, and for the header of the widest table.
const HEAD_BYTES = 1 << 20;
const [GLB_JSON_START, PNG_HEADER_END] = [20, 33];
// Room for the header and the counts of objects.
const FBX_HEAD_BYTES = 1 << 14;
const ENDING = `${TEXT_MARK}\n`;

/** A PNG's tEXt chunk that names the program. */
function softwareChunk(): Buffer {
  const body = Buffer.from(`tEXtSoftware\0${GENERATOR}`);
  const chunk = Buffer.alloc(body.length + 8);
  chunk.writeUInt32BE(body.length - 4);
  chunk.writeUInt32BE(crc32(body), 4 + body.copy(chunk, 4));
  return chunk;
}

export function markedPng(png: Uint8Array): Uint8Array {
  const [header, rest] = [png.subarray(0, PNG_HEADER_END), png.subarray(PNG_HEADER_END)];
  return Buffer.concat([header, softwareChunk(), rest]);
}

/** For JSON and SVG, which may end in any white space. */
export function markedText(text: string): string {
  return text.trimEnd() + ENDING;
}

function glbKind(read: Read): OutputKind | undefined {
  const header = read(0, GLB_JSON_START);
  if (header.toString("latin1", 0, 4) !== "glTF") return;
  try {
    const text = read(GLB_JSON_START, Math.min(header.readUInt32LE(12), MAX_FILE_BYTES));
    const json = JSON.parse(text.toString()) as GLTF.IGLTF;
    // An editor may keep the extras, but it packs the buffer anew.
    const isMark = (extras: GLTF.IAsset["extras"]): boolean =>
      extras?.generator === GENERATOR && extras.byteLength === json.buffers?.[0].byteLength;
    if (json.asset.generator === GENERATOR && !json.meshes)
      return json.extensions?.VRMC_vrm_animation ? "VRM animation" : "skeleton";
    const marks = [json.animations?.at(-1)?.extras, json.asset.extras];
    return marks.some(isMark) ? "animated character" : undefined;
  } catch {
    return; // damaged, so it is not as it was written
  }
}

/** An editor names itself as the creator of what it saves. */
function fbxKind(read: Read): OutputKind | undefined {
  const head = read(0, FBX_HEAD_BYTES).toString("latin1");
  const creator = `CreatorS${String.fromCharCode(GENERATOR.length)}\0\0\0${GENERATOR}`;
  if (!head.startsWith("Kaydara") || !head.includes(creator)) return;
  const hasMeshes = !/S.\0\0\0Geometry.{13}CountI\0\0\0\0/s.test(head);
  return hasMeshes ? "animated character" : "skeleton";
}

function hasMark(read: Read, kind: OutputKind): boolean {
  const holds = (start: number, mark: Uint8Array): boolean => read(start, mark.length).equals(mark);
  const head = (): string => read(0, HEAD_BYTES).toString("latin1");
  switch (kind) {
    case "BVH file":
      return /^\tCHANNELS .*$/m.exec(head())?.[0].endsWith(TEXT_MARK) ?? false;
    case "report":
      return holds(0, Buffer.from(`{"generator":"${GENERATOR}","status":`));
    case "label set":
      return holds(0, Buffer.from('{"info":{"description":"marrow render"},"categories":'));
    case "table":
      return /^frame,(.*,)?residual\n0,/.test(head());
    case "plot":
    case "plan":
      return (
        holds(-ENDING.length, Buffer.from(ENDING)) &&
        holds(0, Buffer.from(kind === "plot" ? "<svg" : "{"))
      );
    case "overlay":
      return holds(PNG_HEADER_END, softwareChunk());
    case "skeleton":
    case "VRM animation":
      return (fbxKind(read) ?? glbKind(read)) === kind;
    case "animated character":
      // The same command with --character added loses nothing.
      return [kind, "skeleton"].includes(fbxKind(read) ?? glbKind(read) ?? "");
    default:
      return holds(-archiveMark(kind).length, archiveMark(kind));
  }
}

/** Whether Marrow wrote this plain file, as output of this kind. It reads only what it must. */
export function isOwnOutput(path: string, kind: OutputKind): boolean {
  const file = fs.openSync(path, "r");
  try {
    const { size } = fs.fstatSync(file);
    return hasMark((start, length) => {
      const from = start < 0 ? Math.max(size + start, 0) : Math.min(start, size);
      const bytes = Buffer.alloc(Math.min(length, size - from));
      return bytes.subarray(0, fs.readSync(file, bytes, 0, bytes.length, from));
    }, kind);
  } finally {
    fs.closeSync(file);
  }
}
