// Bounds and ray casts. The wasm finds the few members that matter, and each is then measured exactly
// as one skinned mesh.
import {
  Bone,
  Box3,
  type Intersection,
  Matrix4,
  Ray,
  type Raycaster,
  Skeleton,
  SkinnedMesh,
  Sphere,
} from "three";

import { type CrowdViews, onCore } from "../native.js";
import { AnimatedBounds } from "../animated-bounds.js";
import type { CrowdMesh } from "./mesh.js";

// On level ground every member may be the lowest. Past so many, boxes round their bones stand in.
const MOST_MEASURED = 500;

export interface QuerySource {
  address(): number;
  views(): CrowdViews;
  count(): number;
  boneCount: number;
}

export class CrowdQueries {
  readonly #standIns = new Map<CrowdMesh, { mesh: SkinnedMesh; bounds: AnimatedBounds }>();
  readonly #boxes = new Map<CrowdMesh, Box3>();
  readonly #loose = new Box3();
  readonly #sphere = new Sphere();
  #hasSphere = false;

  constructor(private readonly source: QuerySource) {}

  invalidate(): void {
    if (this.#boxes.size > 0) this.#boxes.clear();
    this.#hasSphere = false;
  }

  /** Loose, since the renderer asks for it on every frame. */
  sphere(): Sphere {
    if (this.#hasSphere) return this.#sphere;
    onCore.api.measureLoosely(this.source.address());
    const { box } = this.source.views();
    this.#loose.min.fromArray(box, 0);
    this.#loose.max.fromArray(box, 3);
    this.#hasSphere = true;
    return this.#loose.getBoundingSphere(this.#sphere);
  }

  boxOf(mesh: CrowdMesh): Box3 {
    if (!this.#boxes.has(mesh)) this.#boxes.set(mesh, this.#measure(mesh));
    return this.#boxes.get(mesh)!;
  }

  raycast(mesh: CrowdMesh, raycaster: Raycaster, hits: Intersection[]): void {
    const { origin, direction } = new Ray()
      .copy(raycaster.ray)
      .applyMatrix4(mesh.matrixWorld.clone().invert());
    this.source.views().box.set([...origin, ...direction]);
    for (const member of onCore.api.membersOnRay(this.source.address())) {
      const found: Intersection[] = [];
      this.#posed(mesh, member).raycast(raycaster, found);
      for (const hit of found) hits.push({ ...hit, object: mesh, instanceId: member });
    }
  }

  dispose(): void {
    for (const { bounds } of this.#standIns.values()) bounds.dispose();
  }

  #measure(mesh: CrowdMesh): Box3 {
    const corners = onCore.api.memberBoxes(this.source.address(), this.source.count());
    const members = Array.from({ length: corners.length / 6 }, (_, member) => member).filter(
      (member) => corners[member * 6] <= corners[member * 6 + 3],
    );
    const outermost = [0, 1, 2, 3, 4, 5].flatMap((side) => {
      const reach = (member: number): number => corners[member * 6 + side] * (side < 3 ? -1 : 1);
      return members.length > 0 ? members.reduce((a, b) => (reach(b) > reach(a) ? b : a)) : [];
    });
    const [box, loose] = [new Box3(), new Box3()];
    let measured = 0;
    for (const member of new Set([...outermost, ...members])) {
      loose.min.fromArray(corners, member * 6);
      loose.max.fromArray(corners, member * 6 + 3);
      if (box.containsBox(loose)) continue;
      box.union(measured++ < MOST_MEASURED ? this.#posed(mesh, member).boundingBox! : loose);
    }
    return box;
  }

  #posed(source: CrowdMesh, member: number): SkinnedMesh {
    if (!this.#standIns.has(source)) {
      const bones = Array.from({ length: this.source.boneCount }, () => new Bone());
      const mesh = new SkinnedMesh(source.geometry);
      mesh.bind(new Skeleton(bones), new Matrix4());
      this.#standIns.set(source, { mesh, bounds: new AnimatedBounds(mesh) });
    }
    const { mesh } = this.#standIns.get(source)!;
    const { material, matrixWorld, morphTargetInfluences } = source;
    const matrices = onCore.api.memberMatrices(this.source.address(), member);
    mesh.skeleton.bones.forEach((bone, i) => bone.matrixWorld.fromArray(matrices, i * 16));
    return Object.assign(mesh, { material, matrixWorld, morphTargetInfluences });
  }
}
