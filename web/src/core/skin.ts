import * as check from "./checks.js";
import { MarrowError } from "./error.js";
import { addressOf, Handle } from "./handle.js";
import { MAX_JOINTS } from "./limits.js";
import { core } from "./native.js";
import type { SkinnedMesh } from "./types.js";

export function checkedMesh(mesh: SkinnedMesh): SkinnedMesh {
  const { positions, normals, faces } = check.object(mesh, "mesh");
  const vertices = check.rows(positions, "mesh.positions", 3);
  const influences = check.integer(mesh.influences, "mesh.influences", 1, MAX_JOINTS);
  if (normals !== undefined) check.numbers(normals, "mesh.normals", vertices * 3);
  if (faces !== undefined) check.rows(faces, "mesh.faces", 3);
  return {
    positions,
    normals,
    faces,
    influences,
    skinIndices: check.numbers(mesh.skinIndices, "mesh.skinIndices", vertices * influences),
    skinWeights: check.numbers(mesh.skinWeights, "mesh.skinWeights", vertices * influences),
  };
}

/** Moves matrices into a skin and vertices out of it, through views that it keeps. */
export class SkinPort {
  readonly #length: number;
  readonly #hasNormals: boolean;
  // Memory growth empties these, and then they are made again.
  #matrices: Float32Array = new Float32Array();
  #chunk: Float32Array = new Float32Array();
  #lastChunk: Float32Array = new Float32Array();

  constructor(mesh: SkinnedMesh) {
    this.#length = mesh.positions.length;
    this.#hasNormals = mesh.normals !== undefined;
  }

  matrices(address: number): Float32Array {
    if (this.#matrices.length === 0) {
      this.#matrices = core.api.skinMatrices(address);
      this.#chunk = core.api.skinChunk(address);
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
    core.api.poseSkin(address, normalsOut !== undefined);
    this.matrices(address);
    this.#copyOut(address, positions, false);
    if (normalsOut) this.#copyOut(address, normalsOut, true);
    return positions;
  }

  #copyOut(address: number, out: Float32Array, normals: boolean): void {
    const { api } = core;
    const chunk = this.#chunk;
    for (let at = 0; at < this.#length; at += chunk.length) {
      api.fillSkinChunk(address, at / 3, normals);
      out.set(at + chunk.length <= this.#length ? chunk : this.#lastChunk, at);
    }
  }
}

/** A mesh prepared for linear-blend skinning. It keeps its own copy of the mesh. */
export class Skin extends Handle {
  readonly vertexCount: number;
  readonly boneCount: number;
  readonly #port: SkinPort;

  constructor(mesh: SkinnedMesh, boneCount: number) {
    const checked = checkedMesh(mesh);
    super(core.api, core.api.createSkin(checked, check.integer(boneCount, "boneCount", 1)));
    this.vertexCount = checked.positions.length / 3;
    this.boneCount = boneCount;
    this.#port = new SkinPort(checked);
  }

  /**
   * Skins every vertex. `matrices` holds a column-major 4×4 for each bone: its world matrix times
   * its bind inverse, as three.js's `skeleton.boneMatrices`. Normals come out at unit length.
   */
  apply(matrices: ArrayLike<number>, out?: Float32Array, normalsOut?: Float32Array): Float32Array {
    return this.#port.skin(addressOf(this), matrices, out, normalsOut);
  }
}
