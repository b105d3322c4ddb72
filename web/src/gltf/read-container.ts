import {
  BufferUtils,
  GLB_BUFFER,
  type GLTF,
  ImageUtils,
  type JSONDocument,
  PlatformIO,
} from "@gltf-transform/core";

import * as check from "../core/checks.js";
import { MarrowError, messageOf } from "../core/error.js";
import { checkLimit, MAX_FILE_BYTES, MAX_INFLATED_BYTES } from "../core/limits.js";
import { decodeText } from "../core/text.js";
import type { FileReader } from "../core/file-reader.js";
import { checkUnpackedSize } from "./claimed-size.js";
import {
  BINARY_CHUNK,
  type Container,
  ContainerBuilder,
  GLB_MAGIC,
  JSON_CHUNK,
} from "./container.js";
import { itemAt, malformed } from "./malformed.js";

/** The URI of the file itself, which no file that it names can have. */
const ITSELF = "";

/** Reaches nothing but what the caller hands over. */
class SuppliedFiles extends PlatformIO {
  /** A file that could not be supplied reads as empty, since an image may be done without. */
  readonly failures = new Map<Uint8Array, MarrowError>();
  #suppliedBytes = 0;

  constructor(
    private readonly file: Uint8Array,
    private readonly readFile: FileReader | undefined,
  ) {
    super();
  }

  protected readURI(uri: string, type: "view"): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: "text"): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    // A copy, because the reader needs aligned bytes and a Node Buffer need not be.
    if (uri === ITSELF) return new Uint8Array(this.file);
    const bytes = await this.#supply(uri);
    this.#suppliedBytes += bytes.length;
    checkLimit(this.#suppliedBytes, MAX_INFLATED_BYTES, "the size of the files that it names");
    return bytes;
  }

  async #supply(uri: string): Promise<Uint8Array> {
    try {
      if (!this.readFile) throw new Error("pass a readFile option that supplies it.");
      return check.bytes(await this.readFile(uri), "what readFile returns");
    } catch (cause) {
      const message = `it needs the file "${uri}": ${messageOf(cause)}`;
      const none = new Uint8Array();
      this.failures.set(none, new MarrowError("gltf-missing-file", message, { cause }));
      return none;
    }
  }

  protected resolve(_base: string, uri: string): string {
    // Run by run, because some exporters leave a plain "%" unescaped.
    return uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
  }

  protected dirname(): string {
    return "";
  }
}

/** Checks a GLB's framing, which glTF-Transform trusts, and returns the chunks that it skips. */
function otherChunksOf(file: Uint8Array): Uint8Array {
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength);
  const word = (at: number): number => view.getUint32(at, true);
  const need = (length: number): void => {
    if (length > file.length) malformed(`it is cut off: it has ${file.length} of ${length} bytes.`);
  };
  if (file.length < 4 || word(0) !== GLB_MAGIC) return new Uint8Array();
  need(12);
  if (word(4) !== 2) malformed(`it is GLB version ${word(4)}; export it as glTF 2.0.`);
  need(word(8));
  const others: Uint8Array[] = [];
  for (let at = 12; at + 8 <= word(8);) {
    const end = at + 8 + word(at);
    need(end);
    if (![JSON_CHUNK, BINARY_CHUNK].includes(word(at + 4))) others.push(file.subarray(at, end));
    at = end;
  }
  return BufferUtils.concat(others);
}

/** The lists that are walked after reading, when a wrong type could no longer be explained. */
function checkLists(json: GLTF.IGLTF): void {
  for (const key of ["accessors", "animations", "bufferViews", "meshes", "nodes"] as const) {
    const list: unknown = json[key] === undefined ? [] : json[key];
    if (Array.isArray(list) && list.every((item) => item && typeof item === "object")) continue;
    malformed(`${key} must be a list of objects.`);
  }
  const { extensionsUsed = [] } = json;
  if (!Array.isArray(extensionsUsed)) malformed("extensionsUsed must be a list.");
}

async function parse(file: Uint8Array, files: SuppliedFiles): Promise<JSONDocument> {
  const document = await files.readAsJSON(ITSELF).catch((cause) => {
    if (!(cause instanceof SyntaxError)) throw cause;
    return malformed(`this is not glTF (JSON in UTF-8), GLB or VRM: ${cause.message}`, cause);
  });
  const version = (document.json.asset as GLTF.IAsset | undefined)?.version;
  if (version === undefined) malformed("this is not glTF: it has no asset.version.");
  if (parseInt(version) !== 2) malformed(`it is glTF ${version}; export it as glTF 2.0.`);
  // The reader has put U+FFFD for whatever is not UTF-8, which would spoil names in the output.
  const view = new DataView(file.buffer, file.byteOffset);
  const isGlb = view.getUint32(0, true) === GLB_MAGIC;
  const json = isGlb ? file.subarray(20, 20 + view.getUint32(12, true)) : file;
  decodeText(json, undefined, "glTF must be: export it again.");
  checkLists(document.json);
  checkUnpackedSize(document.json);
  return document;
}

type BufferRange = Pick<GLTF.IBufferView, "buffer" | "byteOffset" | "byteLength">;

/** A view, and the ranges that its extensions hold, as meshopt's does. */
export function rangesOf(view: GLTF.IBufferView): BufferRange[] {
  const extensions = Object.values(view.extensions ?? {}) as (Partial<BufferRange> | null)[];
  return [view, ...extensions.filter((item): item is BufferRange => item?.buffer !== undefined)];
}

/** Moves every buffer's data into buffer 0. One that an extension fills on loading has none. */
function mergeBuffers(builder: ContainerBuilder, resources: JSONDocument["resources"]): void {
  const { json } = builder;
  const merged: GLTF.IBuffer[] = [{ byteLength: 0 }];
  const places = (json.buffers ?? []).map(({ uri, ...buffer }, index) => {
    const { byteLength } = buffer;
    const data = uri ? resources[uri] : index === 0 ? resources[GLB_BUFFER] : undefined;
    if (!data) {
      if (!buffer.extensions) malformed(`buffers[${index}] has no data.`);
      return { buffer: merged.push(buffer) - 1, start: 0, byteLength };
    }
    if (!(data.length >= byteLength)) {
      malformed(`buffers[${index}] is cut off: it has ${data.length} of ${byteLength} bytes.`);
    }
    if (index === 0) merged[0] = buffer;
    return { buffer: 0, start: builder.addBytes(data.subarray(0, byteLength)), byteLength };
  });
  json.buffers = merged;
  json.bufferViews?.forEach((view, index) => {
    for (const range of rangesOf(view)) {
      const { buffer, start, byteLength } = itemAt(places, range.buffer, "buffers");
      const offset = range.byteOffset ?? 0;
      if (!(offset >= 0 && offset + range.byteLength <= byteLength)) {
        malformed(`bufferViews[${index}] reaches outside its buffer.`);
      }
      range.buffer = buffer;
      if (start > 0) range.byteOffset = start + offset;
    }
  });
}

function embedImages(
  builder: ContainerBuilder,
  resources: JSONDocument["resources"],
  { failures }: SuppliedFiles,
): void {
  for (const image of builder.json.images ?? []) {
    if (!image.uri || failures.has(resources[image.uri])) continue;
    const data = resources[image.uri];
    const ending = image.uri.split(/[./]/).at(-1) ?? "";
    image.mimeType =
      ImageUtils.getMimeType(new Uint8Array(data.subarray(0, 32))) ??
      image.mimeType ??
      ImageUtils.extensionToMimeType(ending.toLowerCase());
    image.bufferView = builder.addView(data);
    delete image.uri;
  }
}

/** Reads a glTF or GLB, and takes in the buffers and images that it keeps elsewhere. */
export async function readContainer(file: Uint8Array, readFile?: FileReader): Promise<Container> {
  checkLimit(file.length, MAX_FILE_BYTES, "the file's size in bytes");
  const otherChunks = otherChunksOf(file);
  const files = new SuppliedFiles(file, readFile);
  const { json, resources } = await parse(file, files);
  for (const { uri = "" } of json.buffers ?? []) {
    if (files.failures.has(resources[uri])) throw files.failures.get(resources[uri])!;
  }
  const builder = new ContainerBuilder({ json, binary: new Uint8Array(), otherChunks });
  mergeBuffers(builder, resources);
  embedImages(builder, resources, files);
  const missingImages = [...new Set(Array.from(files.failures.values(), ({ message }) => message))];
  return { ...builder.finish(), missingImages };
}

/** A character that is to be written again must have its images. */
export function checkHasImages({ missingImages: [reason] = [] }: Container): void {
  if (reason !== undefined) throw new MarrowError("gltf-missing-file", reason);
}
