import { checkedMesh } from "./checked.js";
import * as check from "./checks.js";
import { addressOf, Handle } from "./handle.js";
import { core } from "./native.js";
import { SkinPort } from "./skin-port.js";
import type { SkinnedMesh } from "./types.js";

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
    this.#port = new SkinPort(core.api, checked);
  }

  /**
   * Skins every vertex. `matrices` holds a column-major 4×4 for each bone: its world matrix times
   * its bind inverse, as three.js's `skeleton.boneMatrices`. Normals come out at unit length.
   */
  apply(matrices: ArrayLike<number>, out?: Float32Array, normalsOut?: Float32Array): Float32Array {
    return this.#port.skin(addressOf(this), matrices, out, normalsOut);
  }
}
