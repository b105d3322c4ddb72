import {
  type Box3,
  type BufferGeometry,
  type Camera,
  InstancedMesh,
  type Intersection,
  type Material,
  Matrix4,
  type Mesh,
  type Raycaster,
  type Skeleton,
  type Sphere,
} from "three";

import type { Batch } from "./batch.js";
import { FIRST_BONE, TINT } from "./glsl.js";

/** What a crowd's meshes ask of it. */
export interface MeshOwner {
  readonly skeleton: Skeleton;
  /** Whether `WebGPURenderer` draws it, and if so whether it can yet. */
  readonly nodes: "unused" | "loading" | "ready";
  onRenderer(renderer: object): void;
  onShadow(camera: Camera): void;
  materialFor(material: Material): Material;
  boxOf(mesh: CrowdMesh): Box3;
  sphere(): Sphere;
  raycast(mesh: CrowdMesh, raycaster: Raycaster, hits: Intersection[]): void;
}

/**
 * One of a character's meshes, drawn for the members at one level of detail. `WebGLRenderer` sees it as
 * both skinned and instanced. The mesh in full has the others as its children, and answers for them.
 */
export class CrowdMesh extends InstancedMesh {
  isSkinnedMesh = true;
  readonly bindMatrix = new Matrix4();
  readonly bindMatrixInverse = new Matrix4();
  readonly skeleton: Skeleton;
  readonly simpler: CrowdMesh[] = [];
  readonly #owner: MeshOwner;
  readonly #batch: Batch;
  #given: Material | Material[] | undefined;

  constructor(like: Mesh, geometry: BufferGeometry, batch: Batch, owner: MeshOwner) {
    super(geometry, like.material, 0);
    this.#owner = owner;
    this.#batch = batch;
    this.skeleton = owner.skeleton;
    this.name = like.name;
    this.#copyLook(like);
    this.morphTargetInfluences = like.morphTargetInfluences?.slice();
    this.morphTargetDictionary = like.morphTargetDictionary;
    // Members are culled one by one.
    this.frustumCulled = false;
    const full = like instanceof CrowdMesh ? like : this;
    const live = { configurable: true, set: (): void => {} };
    Object.defineProperties(this, {
      boundingBox: { ...live, get: () => owner.boxOf(full) },
      boundingSphere: { ...live, get: () => owner.sphere() },
    });
    this.takeBuffers();
  }

  /** After the batch has made new ones. */
  takeBuffers(): void {
    const { firstBones, tints, identities } = this.#batch;
    // Which frees the old ones. The rest are sent again.
    this.geometry.dispose();
    this.geometry.setAttribute(FIRST_BONE, firstBones).setAttribute(TINT, tints);
    const usesNodes = this.#owner.nodes !== "unused";
    Object.assign(this, {
      instanceColor: tints,
      // Nodes skin and place it themselves, which leaves room for more vertex buffers.
      instanceMatrix: usesNodes ? this.#batch.noMatrices : identities,
      isSkinnedMesh: !usesNodes,
    });
    this.#given = undefined;
  }

  /** After each update. */
  refresh(): void {
    if (this.material !== this.#given) this.#takeMaterial();
    this.#draw(this.#batch.seen);
    for (let i = 0; i < this.simpler.length; i++) {
      const mesh = this.simpler[i];
      mesh.#copyLook(this);
      mesh.#draw(mesh.#batch.seen);
      mesh.visible = mesh.#batch.drawn > 0;
    }
  }

  override onBeforeRender(renderer: object): void {
    this.#owner.onRenderer(renderer);
  }

  override onBeforeShadow(renderer: object, _: unknown, __: Camera, shadowCamera: Camera): void {
    this.#owner.onRenderer(renderer);
    this.#owner.onShadow(shadowCamera);
    this.#draw(this.#batch.drawn);
  }

  override onAfterShadow(): void {
    this.#draw(this.#batch.seen);
  }

  override computeBoundingBox(): void {}
  override computeBoundingSphere(): void {}

  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    if (!(this.parent instanceof CrowdMesh)) this.#owner.raycast(this, raycaster, hits);
  }

  #takeMaterial(): void {
    const { material } = this;
    const own = (each: Material): Material => this.#owner.materialFor(each);
    this.material = this.#given = Array.isArray(material) ? material.map(own) : own(material);
  }

  #draw(count: number): void {
    this.count = this.#owner.nodes === "loading" ? 0 : count;
  }

  #copyLook(like: Mesh): void {
    this.material = like.material;
    this.castShadow = like.castShadow;
    this.receiveShadow = like.receiveShadow;
    this.renderOrder = like.renderOrder;
    if (!(like instanceof CrowdMesh)) return;
    this.layers.mask = like.layers.mask;
    this.customDepthMaterial = like.customDepthMaterial;
    this.customDistanceMaterial = like.customDistanceMaterial;
    this.morphTargetInfluences = like.morphTargetInfluences;
  }
}
