import { MeshoptSimplifier } from "meshoptimizer/simplifier";

import { checkedMesh } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError, messageOf } from "../core/error.js";
import { known } from "../core/options.js";
import type { SkinnedMesh } from "../core/types.js";
import { grad, type TrackerMesh } from "./native.js";

const DEFAULT_MAX_FACES = 8000;
// As a share of the mesh's size: only the face count stops the simplifier.
const ANY_ERROR = 1;

function simplify(faces: Uint32Array, positions: Float32Array, maxFaces: number): Uint32Array {
  const corners = maxFaces * 3;
  if (faces.length <= corners) return faces;
  try {
    const [collapsed] = MeshoptSimplifier.simplify(faces, positions, 3, corners, ANY_ERROR);
    if (collapsed.length > 0 && collapsed.length <= corners) return collapsed;
    // Collapsing edges keeps the topology, which can stall it. Clustering does not.
    return MeshoptSimplifier.simplifySloppy(faces, positions, 3, null, corners, ANY_ERROR)[0];
  } catch (cause) {
    const message = `the mesh is too large to simplify: ${messageOf(cause)}`;
    throw new MarrowError("out-of-memory", message, { cause });
  }
}

/** A light copy of a mesh for silhouette and box terms: welded, and of at most `maxFaces` faces. */
export function trackerMesh(mesh: SkinnedMesh, options: { maxFaces?: number } = {}): TrackerMesh {
  const { maxFaces = DEFAULT_MAX_FACES } = known(options, { maxFaces: 1 });
  check.integer(maxFaces, "maxFaces", 1);
  const { api } = grad;
  const welded = api.weldMesh(checkedMesh(mesh));
  try {
    const { faces, positions } = api.weldedSurface(welded);
    if (faces.length === 0) {
      throw new MarrowError("bad-rig", "the mesh has no faces. Use vertexIndices to thin it.");
    }
    const kept = simplify(faces, positions, maxFaces);
    if (kept.length === 0) check.refuse("maxFaces", "enough to leave some of this mesh", maxFaces);
    return api.keepFaces(welded, kept);
  } finally {
    api.release(welded);
  }
}
