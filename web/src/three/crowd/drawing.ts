import {
  type Box3,
  type BufferGeometry,
  type Camera,
  DataTexture,
  FloatType,
  type Intersection,
  type Material,
  type Mesh,
  type Raycaster,
  RGBAFormat,
  Skeleton,
  type Sphere,
} from "three";

import { MarrowError, messageOf } from "../../core/error.js";
import type { CrowdViews } from "../native.js";
import { Batch, identityMatrices } from "./batch.js";
import { enableInstancedSkinning } from "./glsl.js";
import { originalOf, positioned, tintable } from "./materials.js";
import { CrowdMesh, type MeshOwner } from "./mesh.js";
import type { CrowdQueries } from "./queries.js";
import type { SkinningNodes } from "./tsl.js";
import type { CrowdView } from "./view.js";

/** One of a character's meshes. `scale` is the size of its geometry's unit, in the crowd's. */
export interface Part {
  source: Mesh;
  geometry: BufferGeometry;
  scale: number;
}

function textureFor(matrices: number): DataTexture {
  const width = 4 * Math.ceil(Math.sqrt(matrices / 4));
  const height = Math.ceil((matrices * 4) / width);
  return new DataTexture(
    new Float32Array(width * height * 4),
    width,
    height,
    RGBAFormat,
    FloatType,
  );
}

/** A crowd's meshes, and what they are drawn from, for either renderer. */
export class CrowdDrawing implements MeshOwner {
  /** It has no bones: `WebGLRenderer` reads its texture, and its own update never writes that. */
  readonly skeleton = Object.assign(new Skeleton(), {
    boneTexture: textureFor(1),
    update: () => {},
  });
  readonly meshes: CrowdMesh[];
  nodes: MeshOwner["nodes"] = "unused";
  hasLevels = false;

  readonly #batches: Batch[];
  readonly #materials = new Map<Material, Material>();
  #matrixCount = 0;
  #skinning: SkinningNodes | undefined;
  #loadingNodes: Promise<void> | undefined;
  #loadingLevels: Promise<void> | undefined;
  #failure: MarrowError | undefined;
  #isDisposed = false;

  constructor(
    private readonly parts: Part[],
    levels: number,
    private readonly queries: CrowdQueries,
    private readonly view: CrowdView,
  ) {
    enableInstancedSkinning();
    this.#batches = Array.from({ length: levels }, () => new Batch());
    this.#resizeBatches(1);
    this.meshes = parts.map(
      ({ source, geometry }) => new CrowdMesh(source, geometry, this.#batches[0], this),
    );
  }

  get castsShadows(): boolean {
    for (let i = 0; i < this.meshes.length; i++) if (this.meshes[i].castShadow) return true;
    return false;
  }

  /** Copies what an update has made. It throws, once, if something that was needed did not load. */
  take(views: CrowdViews): void {
    const { matrices, batches } = views;
    if (matrices.length !== this.#matrixCount * 16) this.#resizeTexture(matrices.length / 16);
    const slots = batches[0].instances.length / 4;
    if (slots > this.#batches[0].identities.count) {
      this.#resizeBatches(Math.max(slots, 2 * this.#batches[0].identities.count));
      for (const mesh of this.#all()) mesh.takeBuffers();
    }
    const texture = this.skeleton.boneTexture;
    (texture.image.data as Float32Array).set(matrices);
    texture.needsUpdate = true;
    this.takeBatches(views);
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  takeBatches({ batches }: CrowdViews): void {
    for (let i = 0; i < batches.length; i++) this.#batches[i].take(batches[i]);
    for (let i = 0; i < this.meshes.length; i++) this.meshes[i].refresh();
  }

  /** Makes the simpler meshes. `errors` are in the crowd's units. */
  loadLevels(errors: number[]): Promise<void> {
    return (this.#loadingLevels ??= this.#loading("meshoptimizer/simplifier", async () => {
      const { ready, simplified } = await import("./simplify.js");
      await ready;
      if (this.#isDisposed) return;
      this.parts.forEach(({ geometry, scale }, i) => {
        const full = this.meshes[i];
        const made = simplified(
          geometry,
          errors.map((error) => error / scale),
        );
        full.simpler.push(
          ...made.map((each, level) => new CrowdMesh(full, each, this.#batches[level + 1], this)),
        );
        full.add(...full.simpler).refresh();
      });
      this.hasLevels = true;
    }));
  }

  /** Gets ready for a renderer. Nothing needs loading for `WebGLRenderer`. */
  loadFor(renderer: object): Promise<void> | undefined {
    if (!("isWebGPURenderer" in renderer) || this.#loadingNodes) return this.#loadingNodes;
    this.#useNodes("loading");
    return (this.#loadingNodes = this.#loading("three/tsl", async () => {
      const { skinningNodes } = await import("./tsl.js");
      if (this.#isDisposed) return;
      this.#skinning = skinningNodes(this.skeleton.boneTexture);
      this.#materials.clear();
      this.#useNodes("ready");
    }));
  }

  onRenderer(renderer: object): void {
    void this.loadFor(renderer);
  }

  onShadow(camera: Camera): void {
    this.view.noteShadow(camera);
  }

  materialFor(given: Material): Material {
    const material = originalOf(given);
    const skinning = this.#skinning;
    if (!this.#materials.has(material))
      this.#materials.set(
        material,
        skinning ? positioned(material, skinning.skinned) : tintable(material),
      );
    return this.#materials.get(material)!;
  }

  boxOf(mesh: CrowdMesh): Box3 {
    return this.queries.boxOf(mesh);
  }

  sphere(): Sphere {
    return this.queries.sphere();
  }

  raycast(mesh: CrowdMesh, raycaster: Raycaster, hits: Intersection[]): void {
    this.queries.raycast(mesh, raycaster, hits);
  }

  dispose(): void {
    this.#isDisposed = true;
    this.skeleton.boneTexture.dispose();
    for (const mesh of this.#all()) {
      mesh.geometry.dispose();
      // Its colours are the geometry's, and interleaved ones cannot be disposed of alone.
      mesh.instanceColor = null;
      mesh.dispose();
    }
  }

  #all(): CrowdMesh[] {
    return this.meshes.flatMap((mesh) => [mesh, ...mesh.simpler]);
  }

  #loading(what: string, load: () => Promise<void>): Promise<void> {
    const loaded = load().catch((cause: unknown) => {
      const message = `a crowd could not use ${what}: ${messageOf(cause)}. With an import map, add it there.`;
      throw (this.#failure = new MarrowError("init-failed", message, { cause }));
    });
    // Whoever does not wait for it hears from the next update.
    loaded.catch(() => {});
    return loaded;
  }

  #useNodes(state: MeshOwner["nodes"]): void {
    this.nodes = state;
    for (const mesh of this.#all()) mesh.takeBuffers();
    for (const mesh of this.meshes) mesh.refresh();
  }

  #resizeBatches(count: number): void {
    const identities = identityMatrices(count);
    for (const batch of this.#batches) batch.resize(identities);
  }

  #resizeTexture(matrices: number): void {
    this.#matrixCount = matrices;
    this.skeleton.boneTexture.dispose();
    this.skeleton.boneTexture = textureFor(matrices);
    if (this.#skinning) this.#skinning.bones.value = this.skeleton.boneTexture;
  }
}
