import * as check from "./checks.js";
import { MarrowError } from "./error.js";
import type { SkinnedMesh } from "./types.js";

/** The functions of bindings/core/skin.cpp. */
export interface SkinApi {
  skinMatrices(skin: number): Float32Array;
  skinChunk(skin: number): Float32Array;
  poseSkin(skin: number, withNormals: boolean): void;
  fillSkinChunk(skin: number, firstVertex: number, normals: boolean): void;
}

/** Moves matrices into a skin and vertices out of it, through views that it keeps. */
export class SkinPort {
  readonly #length: number;
  readonly #hasNormals: boolean;
  // Memory growth empties these, and then they are made again.
  #matrices: Float32Array = new Float32Array();
  #chunk: Float32Array = new Float32Array();
  #lastChunk: Float32Array = new Float32Array();

  constructor(
    private readonly api: SkinApi,
    mesh: SkinnedMesh,
  ) {
    this.#length = mesh.positions.length;
    this.#hasNormals = mesh.normals !== undefined;
  }

  matrices(address: number): Float32Array {
    if (this.#matrices.length === 0) {
      this.#matrices = this.api.skinMatrices(address);
      this.#chunk = this.api.skinChunk(address);
      this.#lastChunk = this.#chunk.subarray(0, this.#length % this.#chunk.length);
    }
    return this.#matrices;
  }

  skin(
    address: number,
    matrices: ArrayLike<number>,
    out?: Float32Array,
    normalsOut?: Float32Array,
  ): Float32Array {
    const input = this.matrices(address);
    check.numbers(matrices, "the matrices", input.length);
    const positions = check.output(out, this.#length, input);
    if (normalsOut !== undefined) {
      check.output(normalsOut, this.#length, input, "normalsOut");
      if (!this.#hasNormals) throw new MarrowError("bad-argument", "this mesh has no normals.");
    }
    input.set(matrices);
    this.api.poseSkin(address, normalsOut !== undefined);
    this.matrices(address);
    this.#copyOut(address, positions, false);
    if (normalsOut) this.#copyOut(address, normalsOut, true);
    return positions;
  }

  #copyOut(address: number, out: Float32Array, normals: boolean): void {
    const { api } = this;
    const chunk = this.#chunk;
    for (let at = 0; at < this.#length; at += chunk.length) {
      api.fillSkinChunk(address, at / 3, normals);
      out.set(at + chunk.length <= this.#length ? chunk : this.#lastChunk, at);
    }
  }
}
