import { Accessor, BufferUtils, type GLTF } from "@gltf-transform/core";

import { GENERATOR } from "../core/signature.js";

/** A glTF file with all its data in buffer 0, as a GLB has it. */
export interface Container {
  json: GLTF.IGLTF;
  binary: Uint8Array;
  /** GLB chunks that only some extension understands, with their headers. */
  otherChunks: Uint8Array;
  /** Why each image that is not in it could not be read. */
  missingImages?: string[] | undefined;
}

export const GLB_MAGIC = 0x46546c67;
export const JSON_CHUNK = 0x4e4f534a;
export const BINARY_CHUNK = 0x004e4942;

const words = (...values: number[]): Uint8Array => BufferUtils.toView(Uint32Array.from(values));

export function emptyContainer(): Container {
  const json = { asset: { version: "2.0", generator: GENERATOR } };
  return { json, binary: new Uint8Array(), otherChunks: new Uint8Array() };
}

/** Grows a copy of a container. It only appends, so every index in the file stays true. */
export class ContainerBuilder {
  readonly json: GLTF.IGLTF;
  readonly #otherChunks: Uint8Array;
  readonly #parts: Uint8Array[] = [];
  #length = 0;

  constructor({ json, binary, otherChunks }: Container) {
    this.json = structuredClone(json);
    this.#otherChunks = otherChunks;
    this.addBytes(binary);
  }

  /** Returns where they start in buffer 0. */
  addBytes(bytes: Uint8Array): number {
    const start = this.#length;
    this.#length = BufferUtils.padNumber(start + bytes.length);
    this.#parts.push(bytes, new Uint8Array(this.#length - start - bytes.length));
    return start;
  }

  addView(bytes: Uint8Array): number {
    const view = { buffer: 0, byteOffset: this.addBytes(bytes), byteLength: bytes.length };
    return (this.json.bufferViews ??= []).push(view) - 1;
  }

  addAccessor(
    values: Float32Array | Uint16Array | Uint32Array,
    type: GLTF.AccessorType,
    bounds?: { min: ArrayLike<number>; max: ArrayLike<number> },
  ): number {
    const { FLOAT, UNSIGNED_INT, UNSIGNED_SHORT } = Accessor.ComponentType;
    const accessor = {
      bufferView: this.addView(BufferUtils.toView(values)),
      componentType:
        values instanceof Float32Array
          ? FLOAT
          : values instanceof Uint32Array
            ? UNSIGNED_INT
            : UNSIGNED_SHORT,
      type,
      count: values.length / Accessor.getElementSize(type),
      ...(bounds && { min: Array.from(bounds.min), max: Array.from(bounds.max) }),
    };
    return (this.json.accessors ??= []).push(accessor) - 1;
  }

  /** Of buffer 0. */
  get byteLength(): number {
    return this.#length;
  }

  finish(): Container {
    this.#sizeBuffer();
    return {
      json: this.json,
      binary: BufferUtils.concat(this.#parts),
      otherChunks: this.#otherChunks,
    };
  }

  /** glTF-Transform writes only its own model of a file, which has no place for unknown extensions. */
  toGlb(): Uint8Array {
    this.#sizeBuffer();
    const hasData = this.#length > 0;
    const text = JSON.stringify(hasData ? this.json : { ...this.json, buffers: undefined });
    const padded = BufferUtils.pad(BufferUtils.encodeText(text), " ".charCodeAt(0));
    const chunks = [
      words(padded.length, JSON_CHUNK),
      padded,
      ...(hasData ? [words(this.#length, BINARY_CHUNK), ...this.#parts] : []),
      this.#otherChunks,
    ];
    const length = chunks.reduce((sum, chunk) => sum + chunk.length, 12);
    return BufferUtils.concat([words(GLB_MAGIC, 2, length), ...chunks]);
  }

  #sizeBuffer(): void {
    const [first, ...others] = this.json.buffers ?? [];
    this.json.buffers = [{ ...first, byteLength: this.#length }, ...others];
  }
}
