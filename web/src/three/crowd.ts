import {
  type Color,
  DataTexture,
  FloatType,
  Group,
  InstancedBufferAttribute,
  Matrix4,
  type Object3D,
  RGBAFormat,
  Skeleton,
} from "three";

import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import { ClipLibrary } from "../play/clip-library.js";
import { Layer } from "../play/layer.js";
import { lastingView, play, stepNumbers } from "../play/native.js";
import { bindPlayable, type Playable } from "./bind-clip.js";
import { CrowdBones } from "./crowd-bones.js";
import { CrowdMesh } from "./crowd-mesh.js";
import { enableInstancedSkinning } from "./crowd-shader.js";
import { checkObject3D, indexOfEach, withAncestors } from "./hierarchy.js";
import { drawnMeshes, isDrawn } from "./meshes.js";
import { NodeNames } from "./node-names.js";
import { skeletonOfNodes } from "./skeleton.js";

/** A skeleton with no bones: the renderer reads its texture, and its own update never writes it. */
function textureSkeleton(matrices: number): Skeleton & { boneTexture: DataTexture } {
  const width = 4 * Math.ceil(Math.sqrt(matrices / 4));
  const height = Math.ceil((matrices * 4) / width);
  const data = new Float32Array(width * height * 4);
  const boneTexture = new DataTexture(data, width, height, RGBAFormat, FloatType);
  return Object.assign(new Skeleton(), { boneTexture, update: () => {} });
}

function checkedMatrix(matrix: Matrix4, name: string): Matrix4 {
  return matrix?.isMatrix4 ? matrix : check.refuse(name, "a THREE.Matrix4", matrix);
}

/**
 * Copies of one character, each with its own clip, time and placement, drawn as instances. The
 * character itself is only read; its own position is left out, and its rotation and scale are kept.
 */
export class Crowd extends Handle {
  /** Add this to the scene. It holds one instanced mesh for each of the character's meshes. */
  readonly object = new Group();
  /** What each member plays. */
  readonly members: readonly Layer<Playable>[];

  readonly #meshes: CrowdMesh[];
  readonly #bones: CrowdBones;
  readonly #bindPoses: Matrix4[];
  readonly #names: NodeNames;
  readonly #library: ClipLibrary<Playable>;
  readonly #texture: DataTexture;
  readonly #placements = lastingView(() => play.api.placementsView(addressOf(this)));
  readonly #matrices = lastingView(() => play.api.paletteView(addressOf(this)));
  #count: number;

  constructor(character: Object3D, size: number) {
    checkObject3D(character, "character");
    check.integer(size, "size", 1);
    const nodes: Object3D[] = [];
    character.traverse((node) => nodes.push(node));
    const sources = [...(isDrawn(character) ? [character] : []), ...drawnMeshes(character)];
    const bones = new CrowdBones(nodes);
    const places = sources.map((mesh) => bones.add(mesh));
    if (bones.nodes.length === 0) {
      throw new MarrowError("bad-rig", "there is no visible mesh. Pass the character's root.");
    }
    const posed = withAncestors(nodes, bones.nodes);
    const index = indexOfEach(posed);
    const hierarchy = skeletonOfNodes(posed);
    hierarchy.offsets.fill(0, 0, 3);
    const rawBones = {
      nodes: bones.nodes.map((node) => index.get(node) ?? 0),
      bindInverses: bones.bindInverses.flatMap((matrix) => matrix.elements),
    };
    super(play.api, play.api.createAnimator(hierarchy, rawBones, size));

    this.#count = size;
    this.#bones = bones;
    this.#bindPoses = bones.bindInverses.map((matrix) => matrix.clone().invert());
    this.#names = new NodeNames(nodes);
    this.#library = new ClipLibrary(this, (clip: Playable) =>
      bindPlayable(clip, this.#names, posed),
    );
    this.members = Array.from({ length: size }, () => new Layer(this.#library));

    enableInstancedSkinning();
    const skeleton = textureSkeleton(size * bones.nodes.length);
    const starts = Float32Array.from(this.members, (_, i) => i * bones.nodes.length);
    const firstBones = new InstancedBufferAttribute(starts, 1);
    this.#texture = skeleton.boneTexture;
    this.#meshes = sources.map((mesh, i) => new CrowdMesh(mesh, places[i], skeleton, firstBones));
    this.object.add(...this.#meshes);
    this.update(0);
  }

  /** How many members, from the first, are played and drawn. */
  get count(): number {
    return this.#count;
  }

  set count(count: number) {
    this.#count = check.integer(count, "count", 0, this.members.length);
    for (const mesh of this.#meshes) mesh.count = count;
  }

  /** Places a member in the space of `object`, from the next update. */
  setMatrixAt(member: number, matrix: Matrix4): void {
    const at = this.#checked(member) * 16;
    checkedMatrix(matrix, "matrix").toArray(this.#placements(), at);
  }

  /** A member's placement, with the root motion that it has made. */
  getMatrixAt(member: number, target = new Matrix4()): Matrix4 {
    const at = this.#checked(member) * 16;
    return checkedMatrix(target, "target").fromArray(this.#placements(), at);
  }

  /** Tints a member: its materials' colours are multiplied by this. */
  setColorAt(member: number, color: Color): void {
    this.#checked(member);
    if (!color?.isColor) check.refuse("color", "a THREE.Color", color);
    for (const mesh of this.#meshes) {
      mesh.setColorAt(member, color);
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  /** Where a member's bone was at the last update, in the space of `object`. */
  getBoneMatrixAt(member: number, bone: string | Object3D, target = new Matrix4()): Matrix4 {
    const { nodes } = this.#bones;
    const place = nodes.indexOf((typeof bone === "string" ? this.#names.first(bone) : bone)!);
    if (place < 0) check.refuse("bone", "one of the character's skinning bones", bone);
    const at = (this.#checked(member) * nodes.length + place) * 16;
    return checkedMatrix(target, "target")
      .fromArray(this.#texture.image.data as Float32Array, at)
      .multiply(this.#bindPoses[place]);
  }

  /** Stops a clip and frees the copy that was made when it was first played. */
  forget(clip: Playable): void {
    this.#library.forget(clip);
  }

  /** Advances and poses every member, and fills the bone texture. */
  update(seconds: number): void {
    const address = addressOf(this);
    stepNumbers()[0] = check.finite(seconds, "seconds");
    play.api.updateMembers(address, this.#count);
    (this.#texture.image.data as Float32Array).set(this.#matrices());
    this.#texture.needsUpdate = true;
  }

  /** Also takes `object` out of the scene, and frees what it holds on the GPU but its materials. */
  override dispose(): void {
    super.dispose();
    this.object.removeFromParent();
    this.#texture.dispose();
    for (const mesh of this.#meshes) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
  }

  #checked(member: number): number {
    addressOf(this);
    return check.integer(member, "member", 0, this.members.length - 1);
  }
}
