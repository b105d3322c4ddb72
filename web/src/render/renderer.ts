import { parseSceneBox } from "../core/boxes.js";
import { type Camera, flatMatrix } from "../core/camera.js";
import { toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import type { Character, MeshPart } from "../core/model.js";
import { known } from "../core/options.js";
import { analyseTarget } from "../core/retarget.js";
import type { BoneMap } from "../core/roles.js";
import type { SceneBox } from "../core/types.js";
import { checkedPixels, type Image, type Rgb } from "./images.js";
import { render } from "./native.js";
import { BODY_PARTS, partsOfBones, TORSO } from "./parts.js";

const PICTURES = ["shaded", "skin", "plate", "normal", "mask", "parts", "depth"] as const;
export type Picture = (typeof PICTURES)[number];

const SKY: Rgb = [238, 244, 243];
const PALETTE = /* @__PURE__ */ BODY_PARTS.flatMap(({ colour }) => colour);
// CozyClay's clay, and the darker shade that it gives Mixamo's joint shells.
const CLAY = [231, 227, 220, 186, 183, 177];

/** A mesh that `setPositions` moves. */
export interface RenderMesh {
  /** vertices × 3. A vertex with a NaN hides its faces. */
  positions: ArrayLike<number>;
  /** triangles × 3. Both sides are drawn. */
  faces: ArrayLike<number>;
  /** Smooth ones are made by default. */
  normals?: ArrayLike<number> | undefined;
  /** vertices × 3 sRGB bytes, for `shaded`. By default each vertex has its part's colour. */
  colours?: ArrayLike<number> | undefined;
  /** A label from 1 to 255 for each vertex. */
  parts?: ArrayLike<number> | undefined;
}

export interface RendererOptions {
  /** A floor at y = 0, which takes the shadow and hides what is under it. True by default. */
  floor?: boolean | undefined;
  sceneBox?: SceneBox | undefined;
  background?: Rgb | undefined;
  /** What is nearer than this is cut away: 0.1 by default. */
  near?: number | undefined;
  /** A character's roles, which give its parts, where detection is wrong. */
  boneMap?: BoneMap | undefined;
}

/** What drawing needs of a `Camera`. */
export type RenderCamera = Pick<
  Camera,
  "width" | "height" | "fx" | "fy" | "cx" | "cy" | "worldToCameraCv"
>;

function lookOf(vertexCount: number, pieces: MeshPart[]): object {
  const clayTones = new Uint8Array(vertexCount).fill(1);
  for (const { name, firstVertex, vertexCount: count } of pieces) {
    if (/_Joints$/i.test(name)) clayTones.fill(2, firstVertex, firstVertex + count);
  }
  return { palette: PALETTE, clay: CLAY, clayTones };
}

function createForCharacter(character: Character, setting: RendererOptions): number {
  const raw = toRawCharacter(character);
  const { humanoid } = analyseTarget({ ...character, boneMap: setting.boneMap });
  const look = lookOf(raw.mesh.positions.length / 3, raw.parts);
  const parts = partsOfBones(raw.boneParents, humanoid);
  return render.api.createCharacterRenderer(raw, { ...look, parts }, setting);
}

function createForMesh(mesh: RenderMesh, setting: RendererOptions): number {
  const { positions, faces, normals, colours } = mesh;
  const count = check.rows(positions, "mesh.positions", 3);
  check.rows(faces, "mesh.faces", 3);
  if (normals !== undefined) check.numbers(normals, "mesh.normals", count * 3);
  if (colours !== undefined) check.numbers(colours, "mesh.colours", count * 3);
  const parts = check.numbers(mesh.parts ?? new Uint8Array(count).fill(TORSO), "mesh.parts", count);
  const look = { ...lookOf(count, []), parts, colours };
  return render.api.createMeshRenderer({ positions, faces, normals }, look, setting);
}

function cameraNumbers(camera: RenderCamera): number[] {
  const { worldToCameraCv } = check.object(camera, "camera");
  const matrix = flatMatrix(worldToCameraCv, "camera.worldToCameraCv").slice(0, 12);
  return [
    ...matrix.map((value) => check.finite(value, "each of camera.worldToCameraCv")),
    check.positive(camera.fx, "camera.fx"),
    check.positive(camera.fy, "camera.fy"),
    check.finite(camera.cx, "camera.cx"),
    check.finite(camera.cy, "camera.cy"),
    check.integer(camera.width, "camera.width", 1),
    check.integer(camera.height, "camera.height", 1),
  ];
}

/** Points the renderer through a camera, and returns its address. */
export let lookThrough: (renderer: Renderer, camera: RenderCamera) => number;

/** Draws one character or mesh with no GPU. It keeps its own copy of the data. */
export class Renderer extends Handle {
  readonly vertexCount: number;
  readonly #boneCount: number;
  readonly #near: number;
  #camera: number[] = [];

  static {
    lookThrough = (renderer, camera) => {
      const address = addressOf(renderer);
      const numbers = cameraNumbers(camera);
      if (numbers.some((value, i) => value !== renderer.#camera[i])) {
        render.api.lookThrough(address, [...numbers, renderer.#near]);
        renderer.#camera = numbers;
      }
      return address;
    };
  }

  constructor(subject: Character | RenderMesh, options: RendererOptions = {}) {
    const {
      floor = true,
      sceneBox,
      boneMap,
    } = known(options, { floor: 1, sceneBox: 1, background: 1, near: 1, boneMap: 1 });
    const near = check.within(options.near ?? 0.1, "near", 1e-9, 1e9);
    const setting = {
      floor: Boolean(floor),
      sceneBox: sceneBox === undefined ? undefined : parseSceneBox(sceneBox),
      background: check.numbers(options.background ?? SKY, "background", 3),
      boneMap,
    };
    check.object(subject, "the character or mesh");
    const isCharacter = "mesh" in subject;
    super(
      render.api,
      isCharacter ? createForCharacter(subject, setting) : createForMesh(subject, setting),
    );
    this.vertexCount = (isCharacter ? subject.mesh : subject).positions.length / 3;
    this.#boneCount = isCharacter ? subject.boneParents.length : 0;
    this.#near = near;
  }

  /** Moves a character. `bones` holds each bone's world matrix, as `Rig.pose` gives them. */
  pose(bones: ArrayLike<number>): void {
    const address = addressOf(this);
    if (this.#boneCount === 0) {
      throw new MarrowError("bad-argument", "a mesh has no bones. Move it with setPositions().");
    }
    render.api.setBones(address, check.numbers(bones, "bones", this.#boneCount * 16));
  }

  /** Moves a mesh. Without `normals`, smooth ones are made. */
  setPositions(positions: ArrayLike<number>, normals?: ArrayLike<number>): void {
    const address = addressOf(this);
    if (this.#boneCount > 0) {
      throw new MarrowError("bad-argument", "a character is moved by its bones. Call pose().");
    }
    check.numbers(positions, "positions", this.vertexCount * 3);
    if (normals !== undefined) check.numbers(normals, "normals", this.vertexCount * 3);
    render.api.setVertices(address, positions, normals);
  }

  /** One picture of the current pose. Pictures of one pose and camera share most of their work. */
  draw(camera: RenderCamera, picture: "depth", out?: Float32Array): Image<Float32Array>;
  draw(camera: RenderCamera, picture?: Exclude<Picture, "depth">, out?: Uint8Array): Image;
  draw(
    camera: RenderCamera,
    picture: Picture,
    out?: Uint8Array | Float32Array,
  ): Image<Uint8Array | Float32Array>;
  draw(
    camera: RenderCamera,
    picture: Picture = "shaded",
    out?: Uint8Array | Float32Array,
  ): Image<Uint8Array | Float32Array> {
    const index = check.choice(picture, "picture", PICTURES);
    const address = lookThrough(this, camera);
    const [width, height] = this.#camera.slice(-2);
    const channels = index < PICTURES.indexOf("mask") ? 3 : 1;
    const Pixels = picture === "depth" ? Float32Array : Uint8Array;
    const length = width * height * channels;
    const data = checkedPixels(out ?? new Pixels(length), "out", Pixels.name, length);
    render.api.drawPicture(address, index, data);
    return { width, height, channels, data };
  }
}
