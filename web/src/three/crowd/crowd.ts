import { Box3, type Camera, Color, Group, Matrix4, type Object3D, Vector3 } from "three";

import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { addressOf } from "../../core/handle.js";
import { LayerOwner } from "../../play/layer-owner.js";
import { type CrowdViews, onCore } from "../native.js";
import { NodeAdapter } from "../adapter.js";
import type { Playable } from "../fit-clip.js";
import { animatableNodes, checkObject3D, withAncestors } from "../hierarchy.js";
import { drawnMeshes, isDrawn } from "../meshes.js";
import { CrowdBones } from "./bones.js";
import { CrowdDrawing } from "./drawing.js";
import { crowdGeometry, rawSkin } from "./geometry.js";
import { Member, resetMember } from "./member.js";
import { CrowdQueries } from "./queries.js";
import { CrowdView } from "./view.js";

// How far each simpler mesh may be from the full one, as a share of the character's size.
const LEVEL_ERRORS = [0.002, 0.006, 0.02];
// A level is used once its error is this share of the view's height: a pixel in a thousand.
const UNSEEN_ERROR = 0.001;

function checkedMatrix(matrix: Matrix4, name: string): Matrix4 {
  return matrix?.isMatrix4 ? matrix : check.refuse(name, "a THREE.Matrix4", matrix);
}

function checkedColour(colour: Color, name: string): Color {
  return colour?.isColor ? colour : check.refuse(name, "a THREE.Color", colour);
}

/**
 * Copies of one character, each with its own layers and placement, drawn as instances. The
 * character itself is only read; its own position is left out, and its rotation and scale are kept.
 */
export class Crowd extends LayerOwner<Playable, Object3D> {
  /** Add this to the scene. It holds one instanced mesh for each of the character's meshes. */
  readonly object = new Group();

  readonly #members: Member[] = [];
  readonly #vacant: number[] = [];
  readonly #bones: CrowdBones;
  readonly #adapter: NodeAdapter;
  readonly #view = new CrowdView(this.object);
  readonly #queries: CrowdQueries;
  readonly #drawing: CrowdDrawing;
  readonly #levelErrors: number[];
  #lastViews: CrowdViews | undefined;
  #count = 0;
  #detail = 1;
  /** The batches lack a change that was made since the last update. */
  #isStale = false;

  constructor(character: Object3D, size: number) {
    checkObject3D(character, "character");
    check.integer(size, "size", 0);
    const nodes = animatableNodes(character);
    const sources = [...(isDrawn(character) ? [character] : []), ...drawnMeshes(character)];
    const bones = new CrowdBones(nodes);
    const places = sources.map((mesh) => bones.add(mesh));
    if (bones.nodes.length === 0) {
      throw new MarrowError("bad-rig", "there is no visible mesh. Pass the character's root.");
    }
    const geometries = sources.map((mesh, i) => crowdGeometry(mesh, places[i]));
    const adapter = new NodeAdapter(
      nodes,
      withAncestors(nodes, [character, ...bones.nodes]),
      "crowd",
    );
    super(adapter, (armature) =>
      onCore.api.createCrowd(armature, bones.paletteOn(adapter.index), geometries.map(rawSkin)),
    );

    this.#bones = bones;
    this.#adapter = adapter;
    this.#queries = new CrowdQueries({
      address: () => addressOf(this),
      views: () => this.#views(),
      count: () => this.#count,
      boneCount: bones.nodes.length,
    });
    const rest = onCore.api.restOfCrowd(addressOf(this));
    const parts = sources.map((source, i) => ({
      source,
      geometry: geometries[i],
      scale: new Matrix4().fromArray(rest.matrices, places[i][0] * 16).getMaxScaleOnAxis() || 1,
    }));
    const extent = Math.max(...new Box3().setFromArray(rest.box).getSize(new Vector3()));
    this.#levelErrors = LEVEL_ERRORS.map((share) => share * extent);
    this.#drawing = new CrowdDrawing(
      parts,
      this.#views().batches.length,
      this.#queries,
      this.#view,
    );
    this.object.add(...this.#drawing.meshes);
    // The renderer calls this before it reads any buffer.
    this.object.updateMatrixWorld = (force) => {
      if (this.#isStale) this.#redraw();
      Group.prototype.updateMatrixWorld.call(this.object, force);
    };
    try {
      this.#append(size);
      this.update(0);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** By index, which a member keeps. Those that were removed are among them. */
  get members(): readonly Member[] {
    return this.#members;
  }

  /** How many members, from the first, are played and drawn. */
  get count(): number {
    return this.#count;
  }

  set count(count: number) {
    this.#count = check.integer(count, "count", 0, this.#members.length);
    this.#redraw();
  }

  /** Above 1, the full mesh is kept further from the camera. `Infinity` always draws it. */
  get detail(): number {
    return this.#detail;
  }

  set detail(detail: number) {
    this.#detail = detail === Infinity ? detail : check.positive(detail, "detail");
  }

  /** A new member, white and at rest, in the place of a removed one if there is any. */
  add(matrix?: Matrix4): Member {
    if (matrix !== undefined) checkedMatrix(matrix, "matrix");
    const index = this.#vacant.pop() ?? this.#members.length;
    if (index === this.#members.length) {
      this.#append(1);
    } else {
      onCore.api.setMembers(addressOf(this), index, 1, true);
      resetMember(this.#members[index], false);
      this.#count = Math.max(this.#count, index + 1);
    }
    if (matrix) this.setMatrixAt(index, matrix);
    return this.#members[index];
  }

  /** Stops playing and drawing a member. The others keep their indices. */
  remove(member: Member | number): void {
    const index = this.#checked(member);
    if (this.#members[index].removed) return;
    resetMember(this.#members[index], true);
    onCore.api.setMembers(addressOf(this), index, 1, false);
    this.#vacant.push(index);
    this.#isStale = true;
    this.#queries.invalidate();
  }

  /** Places a member in the space of `object`, from the next update. */
  setMatrixAt(member: Member | number, matrix: Matrix4): void {
    const at = this.#checked(member) * 16;
    checkedMatrix(matrix, "matrix").toArray(this.#views().placements, at);
  }

  /** A member's placement, with the root motion that it has made. */
  getMatrixAt(member: Member | number, target = new Matrix4()): Matrix4 {
    const at = this.#checked(member) * 16;
    return checkedMatrix(target, "target").fromArray(this.#views().placements, at);
  }

  /** Tints a member: its materials' colours are multiplied by this. */
  setColorAt(member: Member | number, color: Color): void {
    const at = this.#checked(member) * 4;
    checkedColour(color, "color").toArray(this.#views().colours, at);
    this.#isStale = true;
  }

  getColorAt(member: Member | number, target = new Color()): Color {
    const at = this.#checked(member) * 4;
    return checkedColour(target, "target").fromArray(this.#views().colours, at);
  }

  /** Where a member's bone was at the last update, in the space of `object`. */
  getBoneMatrixAt(
    member: Member | number,
    bone: string | Object3D,
    target = new Matrix4(),
  ): Matrix4 {
    const { nodes, bindInverses } = this.#bones;
    const place = nodes.indexOf(
      (typeof bone === "string" ? this.#adapter.names.first(bone) : bone)!,
    );
    if (place < 0) check.refuse("bone", "one of the character's skinning bones", bone);
    const matrices = onCore.api.memberMatrices(addressOf(this), this.#checked(member));
    return checkedMatrix(target, "target")
      .fromArray(matrices, place * 16)
      .multiply(bindInverses[place].clone().invert());
  }

  /**
   * Loads now what is otherwise loaded on first use, a few frames late: the levels of detail, and the
   * shader for a `WebGPURenderer`.
   */
  async prepare(renderer: object = {}): Promise<void> {
    addressOf(this);
    await Promise.all([
      this.#drawing.loadFor(check.object(renderer, "renderer")),
      this.#drawing.loadLevels(this.#levelErrors),
    ]);
  }

  /**
   * Advances every member. With a camera, only those that it sees or whose shadows it may see are posed
   * and drawn, and the far ones more simply and less often.
   */
  update(seconds: number, camera?: Camera): void {
    if (camera !== undefined && !camera?.isCamera) check.refuse("camera", "a THREE.Camera", camera);
    this.beginUpdate(seconds);
    const volumes = camera ? this.#lookThrough(camera) : 0;
    const matrices = onCore.api.updateCrowd(addressOf(this), this.#count, volumes);
    if (matrices * 16 !== this.#lastViews?.matrices.length) this.#lastViews = undefined;
    this.#queries.invalidate();
    this.#isStale = false;
    this.#drawing.take(this.#views());
    if (onCore.api.hasEvents(addressOf(this))) this.host.afterUpdate();
  }

  /** Takes `object` out of the scene, and frees what it holds on the GPU but its materials. */
  protected override onDispose(): void {
    this.#isStale = false;
    this.object.removeFromParent();
    this.#drawing.dispose();
    this.#queries.dispose();
  }

  #views(): CrowdViews {
    const address = addressOf(this);
    return this.#lastViews?.box.length
      ? this.#lastViews
      : (this.#lastViews = onCore.api.crowdViews(address));
  }

  #append(count: number): void {
    const first = this.#members.length;
    this.#lastViews = undefined;
    onCore.api.setMembers(addressOf(this), first, count, true);
    for (let i = 0; i < count; i++) this.#members.push(new Member(this.host, first + i));
    this.#count = this.#members.length;
  }

  #redraw(): void {
    this.#isStale = false;
    onCore.api.refillBatches(addressOf(this), this.#count);
    this.#drawing.takeBatches(this.#views());
  }

  #lookThrough(camera: Camera): number {
    const drawing = this.#drawing;
    const views = this.#views();
    if (this.#detail < Infinity && !drawing.hasLevels) void drawing.loadLevels(this.#levelErrors);
    for (let i = 0; i < LEVEL_ERRORS.length; i++) {
      views.levelHeights[i] = drawing.hasLevels
        ? (this.#levelErrors[i] * this.#detail) / UNSEEN_ERROR
        : Infinity;
    }
    return this.#view.write(camera, drawing.castsShadows, views);
  }

  #checked(member: Member | number): number {
    addressOf(this);
    if (member instanceof Member && this.#members[member.index] === member) return member.index;
    return check.integer(member, "member", 0, this.#members.length - 1);
  }
}
